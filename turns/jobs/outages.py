"""A database that is away is nobody's fault, and no reason to forget what a worker knows."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError

from turns.store.locking import release_connection

Result = TypeVar("Result")

DATABASE_AWAY = (InterfaceError, OperationalError)

_PAUSES = (0, 0.05, 0.1, 0.25, 0.5) + (1,) * 300


def outlast(step: Callable[[], Result]) -> Result:
    """Repeat a step until the database is back, for five minutes at least.

    A commit can succeed and still raise, so the step must be harmless when done twice.
    """
    for pause in _PAUSES:
        try:
            return step()
        except DATABASE_AWAY:
            release_connection()
            time.sleep(pause)
    return step()
