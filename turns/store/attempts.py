"""Reads and changes one write's row. Every write does both, so this is SQL: see `statements`."""

from turns.store import statements
from turns.store.models import AttemptRecord


def pending_attempt(key: str) -> AttemptRecord | None:
    return next(iter(statements.select(AttemptRecord, "key = %s AND status = 'pending'", key)), None)


def update_attempt(key: str, **changes: object) -> None:
    statements.update(AttemptRecord(key=key, **changes), *changes)
