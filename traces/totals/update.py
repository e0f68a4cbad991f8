"""Adds to the totals, in one statement that never waits for another conversation's transaction."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from traces.index.outcomes import ConversationOutcome
from traces.models import Total
from traces.tags import CONVERSATIONS, HOUR, amounts_in, tag, tags_in
from turns.store.index_upserts import add_to_totals

# Holds the totals of erased turns. No period of the overview reaches back to it.
ERASED_DAY = date(1970, 1, 1)


@dataclass
class TotalsDelta:
    """Turns and amounts by tag, to be added to one day's totals."""

    turns: Counter[str] = field(default_factory=Counter)
    amounts: Counter[str] = field(default_factory=Counter)

    def count_entry(self, started_at: datetime, terms: str, amounts: str, sign: int = 1) -> None:
        for name in (hour_tag(started_at), *tags_in(terms)):
            self.turns[name] += sign
        for name, number in amounts_in(amounts).items():
            self.amounts[name] += sign * number

    def count_conversation(self, outcome: ConversationOutcome, count: int) -> None:
        if outcome.is_counted:
            self.turns[tag(CONVERSATIONS, outcome)] += count

    def add_to(self, day: date) -> None:
        names = [name for name in {*self.turns, *self.amounts} if self.turns[name] or self.amounts[name]]
        if names:
            add_to_totals(Total, day, {name: (self.turns[name], self.amounts[name]) for name in names})


def hour_tag(started_at: datetime) -> str:
    """Every turn has exactly one, so these also count the turns."""
    return tag(HOUR, f"{started_at.hour:02}")
