"""Adds to the totals, in one statement that never waits for another conversation's transaction."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from django.db import connection

from traces.tags import HOUR, tag, tags_in
from turns.store import statements

# The lowest lane that no other transaction holds, kept until this one ends. The series is made lazily, so
# the search stops at the first free lane. The first number is arbitrary, and sets these locks apart.
_FREE_LANE = (
    "SELECT lane FROM (SELECT generate_series(0, 32767) AS lane) AS lanes "
    "WHERE pg_try_advisory_xact_lock(1465012820, lane) LIMIT 1"
)
_ONLY_LANE = "SELECT 0 AS lane"  # SQLite has one writer at a time
# Without a WHERE, SQLite would read ON CONFLICT as the start of a join's condition.
_ADD = (
    "WITH free AS MATERIALIZED ({lane}), added (tag, turns, amount) AS (VALUES {rows}) "
    "INSERT INTO traces_total (day, tag, lane, turns, amount) "
    "SELECT %s, tag, lane, turns, amount FROM added, free WHERE true "
    "ON CONFLICT (day, tag, lane) DO UPDATE "
    "SET turns = traces_total.turns + excluded.turns, amount = traces_total.amount + excluded.amount"
)
# Numbers travel as text: the driver would type each by its size, and prepare a statement for every mix.
_ROW = "(%s, CAST(%s AS bigint), CAST(%s AS bigint))"


@dataclass
class Tally:
    """Turns and amounts by tag, to be added to one day's totals."""

    turns: Counter[str] = field(default_factory=Counter)
    amounts: Counter[str] = field(default_factory=Counter)

    def count_entry(self, started_at: datetime, terms: str, amounts: str, sign: int = 1) -> None:
        for name in (hour_tag(started_at), *tags_in(terms)):
            self.turns[name] += sign
        for name, _, number in (pair.partition("=") for pair in amounts.split()):
            self.amounts[name] += sign * int(number)

    def add_to(self, day: date) -> None:
        names = [name for name in {*self.turns, *self.amounts} if self.turns[name] or self.amounts[name]]
        if not names:
            return
        statement = _ADD.format(
            lane=_FREE_LANE if connection.vendor == "postgresql" else _ONLY_LANE,
            rows=", ".join([_ROW] * len(names)),
        )
        values = [str(value) for name in names for value in (name, self.turns[name], self.amounts[name])]
        statements.run(statement, *values, connection.ops.adapt_datefield_value(day))


def hour_tag(started_at: datetime) -> str:
    """Every turn has exactly one, so these also count the turns."""
    return tag(HOUR, f"{started_at.hour:02}")
