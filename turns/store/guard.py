"""Triggers by which the database itself refuses to update or delete history."""

from django.db.backends.base.base import BaseDatabaseWrapper

from turns.store.models import (
    ClosedRequest,
    EvidenceRecord,
    Input,
    Message,
    PlaybookVersion,
    Prompt,
    Trace,
    Version,
)

GUARDED = (Input, Version, EvidenceRecord, Trace, Message, ClosedRequest, PlaybookVersion, Prompt)
_REFUSAL = "history is never edited"


def install_guard(connection: BaseDatabaseWrapper) -> None:
    """Safe to repeat, and repeated after every migration: SQLite drops a trigger when it remakes a table."""
    existing = set(connection.introspection.table_names())
    tables = [model._meta.db_table for model in GUARDED if model._meta.db_table in existing]
    statements = _postgresql(tables) if connection.vendor == "postgresql" else _sqlite(tables)
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _sqlite(tables: list[str]) -> list[str]:
    return [
        f"CREATE TRIGGER IF NOT EXISTS {table}_no_{verb} BEFORE {verb} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        for table in tables
        for verb in ("update", "delete")
    ]


def _postgresql(tables: list[str]) -> list[str]:
    function = (
        "CREATE OR REPLACE FUNCTION turns_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE EXCEPTION '{_REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END $$"
    )
    return [function] + [
        f"CREATE OR REPLACE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table} "
        f"FOR EACH {each} EXECUTE FUNCTION turns_refuse()"
        for table in tables
        for verb, each in (("update", "ROW"), ("delete", "ROW"), ("truncate", "STATEMENT"))
    ]
