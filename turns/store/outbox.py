"""Writes what a commit owes to the channels, in the commit's own transaction."""

from collections.abc import Sequence
from datetime import datetime

from turns.contracts.events import Event
from turns.contracts.state import State
from turns.store.models import Message


def post(
    state: State, turn: str, events: Sequence[Event], messages: Sequence[Message], now: datetime
) -> list[str]:
    """Returns the jobs that are due at once."""
    return []
