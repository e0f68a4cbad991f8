"""Triggers by which the database itself refuses to update or delete history."""

from collections.abc import Iterable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

from turns.store.hash_chain import HASHED_COLUMNS
from turns.store.models import (
    ArticleSet,
    ArticleVersion,
    AuditEntry,
    HelpCentreVersion,
    PlaybookVersion,
    Prompt,
    Tombstone,
)

# Named by a digest of their content, so storing one again, as two workers may at once, changes nothing.
_BY_DIGEST = (Prompt, ArticleVersion, ArticleSet)
GUARDED: tuple[type[Model], ...] = (
    *HASHED_COLUMNS,
    *_BY_DIGEST,
    PlaybookVersion,
    HelpCentreVersion,
    AuditEntry,
    Tombstone,
)
_ERASABLE = {model._meta.db_table for model in HASHED_COLUMNS}
_NOT_ERASED = (
    f"NOT EXISTS (SELECT 1 FROM {Tombstone._meta.db_table} WHERE conversation = OLD.conversation_id)"
)
_ERROR = "history is never edited"


def install_guard(connection: BaseDatabaseWrapper) -> None:
    """Safe to repeat, and repeated after every migration: SQLite drops a trigger when it rebuilds a table."""
    existing = set(connection.introspection.table_names())
    tables = [model._meta.db_table for model in GUARDED if model._meta.db_table in existing]
    statements = _postgresql(tables) if connection.vendor == "postgresql" else _sqlite(tables)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
            triggers = {name for (name,) in cursor.fetchall()}
            statements += [
                _no_replace(table, connection.introspection.get_constraints(cursor, table).values())
                for table in tables
                if f"{table}_no_replace" not in triggers  # reading a table's constraints is slow
            ]
        for statement in statements:
            cursor.execute(statement)


def _sqlite(tables: list[str]) -> list[str]:
    return [
        f"CREATE TRIGGER IF NOT EXISTS {table}_no_{verb} BEFORE {verb} ON {table} "
        f"WHEN {_NOT_ERASED if _is_erasure(table, verb) else 1} BEGIN SELECT RAISE(ABORT, '{_ERROR}'); END"
        for table in tables
        for verb in ("update", "delete")
    ]


def _no_replace(table: str, constraints: Iterable[dict[str, Any]]) -> str:
    """`REPLACE` deletes the rows in its way and fires no delete trigger, so refuse the collision."""
    keys = [each["columns"] for each in constraints if each["primary_key"] or each["unique"]]
    matches = (" AND ".join(f'"{column}" = NEW."{column}"' for column in key) for key in keys)
    collides = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE {match})" for match in matches)
    action = "IGNORE" if any(table == model._meta.db_table for model in _BY_DIGEST) else f"ABORT, '{_ERROR}'"
    return (
        f"CREATE TRIGGER IF NOT EXISTS {table}_no_replace BEFORE INSERT ON {table} "
        f"WHEN {collides} BEGIN SELECT RAISE({action}); END"
    )


def _postgresql(tables: list[str]) -> list[str]:
    functions = [
        f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF {when} THEN "
        f"RAISE EXCEPTION '{_ERROR}' USING ERRCODE = 'integrity_constraint_violation'; "
        "END IF; RETURN OLD; END $$"
        for name, when in (("turns_refuse", "true"), ("turns_refuse_unless_erased", _NOT_ERASED))
    ]
    return functions + [
        f"CREATE OR REPLACE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table} FOR EACH {each} "
        f"EXECUTE FUNCTION {'turns_refuse_unless_erased' if _is_erasure(table, verb) else 'turns_refuse'}()"
        for table in tables
        for verb, each in (("update", "ROW"), ("delete", "ROW"), ("truncate", "STATEMENT"))
    ]


def _is_erasure(table: str, verb: str) -> bool:
    return verb == "delete" and table in _ERASABLE
