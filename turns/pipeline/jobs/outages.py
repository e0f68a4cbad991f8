"""Retry database calls during an outage."""

import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError

from turns.store.locks import release_connection

Result = TypeVar("Result")

RETRY_AFTER_SECONDS = 5  # for a request that an outage has failed
_PROGRAM_LIMIT_EXCEEDED = "54"  # a class of PostgreSQL's error codes
_PAUSES = (0, 0.05, 0.1, 0.25, 0.5) + (1,) * 300


def is_outage(error: BaseException) -> bool:
    """Both drivers also raise `OperationalError` for a statement over a limit, which no retry fixes."""
    cause = error.__cause__
    past_a_limit = (getattr(cause, "sqlstate", None) or "").startswith(_PROGRAM_LIMIT_EXCEEDED)
    refused = past_a_limit or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
    return isinstance(error, InterfaceError | OperationalError) and not refused


def retry_during_outage(step: Callable[[], Result]) -> Result:
    """Retry a step until the database is back, for at least five minutes.

    A commit can succeed and still raise, so the step must be idempotent.
    """
    for pause in _PAUSES:
        try:
            return step()
        except Exception as error:
            if not is_outage(error):
                raise
            release_connection()
            time.sleep(pause)
    return step()
