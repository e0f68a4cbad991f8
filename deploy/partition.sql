-- Splits the four largest tables of history into 32 partitions each, by conversation.
-- Run it once, with Warrant stopped, and then run `warrant migrate`. See docs/guides/operations.md.
DO $$
DECLARE
    name text;
    remakes text[];
    remake text;
BEGIN
    FOREACH name IN ARRAY ARRAY['turns_version', 'turns_trace', 'turns_evidencerecord', 'turns_input'] LOOP
        IF EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = name::regclass) THEN
            RAISE EXCEPTION '% is partitioned already', name;
        END IF;
        remakes := ARRAY(
            SELECT format('ALTER TABLE %I ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(oid))
            FROM pg_constraint WHERE conrelid = name::regclass AND contype IN ('u', 'f')
            UNION ALL
            SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = name::regclass AND NOT indisunique
        );

        EXECUTE format('ALTER TABLE %I RENAME TO unpartitioned', name);
        EXECUTE format(
            'CREATE TABLE %I (LIKE unpartitioned INCLUDING IDENTITY INCLUDING CONSTRAINTS) '
            'PARTITION BY HASH (conversation_id)', name);
        FOR part IN 0..31 LOOP
            EXECUTE format(
                'CREATE TABLE %I PARTITION OF %I FOR VALUES WITH (MODULUS 32, REMAINDER %s)',
                name || '_' || part, name, part);
        END LOOP;
        EXECUTE format('INSERT INTO %I SELECT * FROM unpartitioned', name);
        PERFORM setval(pg_get_serial_sequence(name, 'id'), nextval(pg_get_serial_sequence('unpartitioned', 'id')));
        -- With it go foreign keys to its id alone, which a partitioned table cannot take.
        DROP TABLE unpartitioned CASCADE;

        -- A partitioned table's key must hold the column that it is split by.
        EXECUTE format('ALTER TABLE %I ADD PRIMARY KEY (id, conversation_id)', name);
        FOREACH remake IN ARRAY remakes LOOP
            EXECUTE remake;
        END LOOP;
        EXECUTE format('ANALYZE %I', name);
    END LOOP;
END
$$;
