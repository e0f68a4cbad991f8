"""The two upserts by which every turn updates the trace index. The ORM cannot add to a conflicting row.

The tables belong to the `traces` app, which passes its models in.
"""

from collections.abc import Mapping
from datetime import date, datetime

from django.db import connection
from django.db.models import Model

from turns.store import statements
from turns.store.models import Trace

# Appending, and reading back what is there, spares a query for the terms of the turn's earlier traces.
_APPEND = (
    "INSERT INTO {table} (id, conversation_id, turn, started_at, terms, amounts) "
    "VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (conversation_id, turn) DO UPDATE "
    "SET terms = {table}.terms || ' ' || excluded.terms, "
    "amounts = {table}.amounts || ' ' || excluded.amounts "
    "RETURNING started_at, terms"
)
# A total is split into shards, in the column `lane`, so that no transaction waits for another's row.
# This finds the lowest shard that no other transaction holds, and keeps it until this one ends. The series
# is lazy, so the search stops at the first free one. The first number only sets these locks apart.
_FREE_SHARD = (
    "SELECT lane FROM (SELECT generate_series(0, 32767) AS lane) AS lanes "
    "WHERE pg_try_advisory_xact_lock(1465012820, lane) LIMIT 1"
)
_ONLY_SHARD = "SELECT 0 AS lane"  # SQLite has one writer at a time
# Without a WHERE, SQLite would read ON CONFLICT as the start of a join's condition.
_ADD = (
    "WITH free AS MATERIALIZED ({shard}), added (tag, turns, amount) AS (VALUES {rows}) "
    "INSERT INTO {table} (day, tag, lane, turns, amount) "
    "SELECT %s, tag, lane, turns, amount FROM added, free WHERE true "
    "ON CONFLICT (day, tag, lane) DO UPDATE "
    "SET turns = {table}.turns + excluded.turns, amount = {table}.amount + excluded.amount"
)
# Numbers are sent as text: the driver would type each by its size, and prepare a statement for every mix.
_ROW = "(%s, CAST(%s AS bigint), CAST(%s AS bigint))"


def append_to_entry(
    model: type[Model], trace: Trace, at: datetime, terms: str, amounts: str
) -> tuple[datetime, str]:
    """Create or extend the entry of the trace's turn. Returns when the turn started, and all its terms."""
    entry = (trace.id, trace.conversation_id, trace.turn, at, terms, amounts)
    [(started_at, all_terms)] = statements.run(_APPEND.format(table=model._meta.db_table), *entry)
    return datetime.fromisoformat(str(started_at)), all_terms  # in UTC, which SQLite may give as text


def add_to_totals(model: type[Model], day: date, added: Mapping[str, tuple[int, int]]) -> None:
    """`added` gives the turns and the amount for each tag."""
    statement = _ADD.format(
        table=model._meta.db_table,
        shard=_FREE_SHARD if connection.vendor == "postgresql" else _ONLY_SHARD,
        rows=", ".join([_ROW] * len(added)),
    )
    values = [str(value) for tag, numbers in added.items() for value in (tag, *numbers)]
    statements.run(statement, *values, connection.ops.adapt_datefield_value(day))
