"""Copy every conversation many times in SQL, each copy with its own ids, order numbers and day.

A copy is as large as its original and can be listed and searched. Its seals no longer verify.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import DateTimeField, Field, ForeignKey, IntegerField, Model

from traces.models import Entry
from turns.store.models import AuditEntry, Conversation, HoldRecord, Job
from turns.store.models.conversation import OfConversation

DAYS = 365
ORIGINAL_IDS = 10_000  # no original row has a higher one
_IDS = {
    "id",
    "conversation_id",
    "turn",
    "conversation",
    "key",
    "message",
    "message_id",
    "customer",
    "account",
    "resource",
}
# Customers and their orders are numbered from 1000000, and the copy's number goes into the thousands.
_NUMBERED = {
    "terms": ("w1000", " 1000", "customer1000"),
    "text": ("W1000", "customer1000"),
    "payload_json": ("W1000", "customer1000"),
    "personal_json": ("customer1000",),
}
_INDEXES = """
    SELECT CASE WHEN held.oid IS NULL THEN format('DROP INDEX %%s', indexrelid::regclass)
                ELSE format('ALTER TABLE %%s DROP CONSTRAINT %%I', indrelid::regclass, conname) END,
           CASE WHEN held.oid IS NULL THEN pg_get_indexdef(indexrelid)
                ELSE format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
                            indrelid::regclass, conname, pg_get_constraintdef(held.oid)) END
    FROM pg_index LEFT JOIN pg_constraint AS held ON conindid = indexrelid AND contype <> 'f'
    WHERE indrelid::regclass::text = ANY(%s)
    AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype = 'f')
"""
_TOTALS = """
    INSERT INTO traces_total (day, tag, lane, turns, amount)
    SELECT day - back, tag, lane, turns * count(*), amount * count(*) FROM traces_total, copies
    GROUP BY day, back, tag, lane, turns, amount
"""


def multiply(turns: int) -> None:
    owned = (model for model in apps.get_models() if issubclass(model, OfConversation) and model is not Job)
    tables: list[type[Model]] = [Conversation, AuditEntry, HoldRecord, *owned]
    models = [model for model in tables if model._default_manager.exists()]
    copies = -(-turns // Entry.objects.count()) - 1
    _run("SET session_replication_role = replica")  # skips foreign key checks
    _run("SET maintenance_work_mem = '1GB'")
    # Oldest first, as they would have been written.
    _run(
        f"CREATE TEMPORARY TABLE copies AS SELECT n, 1 + ({copies} - n) * {DAYS} / {copies} AS back "
        f"FROM generate_series(1, {copies}) AS n"
    )
    with _without_indexes([model._meta.db_table for model in models]):
        for model in models:
            _copy(model)
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        _run(statement)
    _run(_TOTALS)
    _run("VACUUM ANALYZE")


@contextmanager
def _without_indexes(tables: list[str]) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(_INDEXES, [tables])
        indexes = cursor.fetchall()
    for drop, _ in indexes:
        _run(drop)
    yield
    for _, create in indexes:
        _run(create)


def _copy(model: type[Model]) -> None:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    # OFFSET keeps the planner from joining the other way round, which would scatter each copy.
    values = ", ".join(_copied(model, field) for field in fields)
    _run(
        f"WITH originals AS MATERIALIZED (SELECT * FROM {table}) INSERT INTO {table} ({columns}) "
        f"SELECT made.* FROM copies, LATERAL (SELECT {values} FROM originals OFFSET 0) AS made"
    )


def _copied(model: type[Model], field: "Field[Any, Any]") -> str:
    column = f'"{field.column}"'
    key = field.target_field if isinstance(field, ForeignKey) else field
    if key.primary_key and isinstance(key, IntegerField):
        return f"{column} + n * {ORIGINAL_IDS}"
    if isinstance(field, DateTimeField):
        return f"{column} - back * interval '1 day' + n * interval '1 millisecond'"
    if field.column in _IDS:
        return _new_id(column)
    if model is Conversation and field.column == "state_json":
        return f"replace({_renumbered(column, _NUMBERED['text'])}, id, {_new_id('id')})"
    return _renumbered(column, _NUMBERED.get(field.column or "", ()))


def _new_id(column: str) -> str:
    return f"CASE {column} WHEN '' THEN '' ELSE left({column}, 4) || left(md5({column} || n), 24) END"


def _renumbered(text: str, starts: tuple[str, ...]) -> str:
    for start in starts:
        text = f"replace({text}, '{start}', '{start.removesuffix('1000')}' || 1000 + n)"
    return text


def _run(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
