"""Wait for a turn to finish. The database decides that; an in-process signal only prompts a check."""

import threading
import time
from collections.abc import Callable
from weakref import WeakValueDictionary

from django.conf import settings

from turns.core.contracts.inputs import Refusal
from turns.core.contracts.trace import FINAL_RESULTS, Result
from turns.core.reasons.inputs import InputReason
from turns.store.locks import release_connection
from turns.store.models import Input, Trace
from turns.store.queries import is_turn_done

_commit_signals: WeakValueDictionary[str, threading.Event] = WeakValueDictionary()


def notify_waiters(conversation_id: str) -> None:
    if signal := _commit_signals.pop(conversation_id, None):
        signal.set()


def wait_for_turn(stored: Input, seconds: float) -> bool:
    """Wait for the input and everything it causes, including writes but not approvals."""
    return _wait(stored, seconds, lambda: is_turn_done(stored))


def wait_for_input(stored: Input, seconds: float) -> bool:
    return _wait(stored, seconds, lambda: trace_of(stored) is not None)


def trace_of(stored: Input) -> Trace | None:
    """The trace of the commit that consumed the input."""
    traces = Trace.objects.filter(conversation_id=stored.conversation_id, input=stored.number)
    return traces.filter(result__in=FINAL_RESULTS).first()


def refusal_of(trace: Trace) -> Refusal | None:
    if trace.result == Result.PARKED:
        return Refusal(code="INPUT_PARKED", why=InputReason.PARKED())
    return trace.stages.refusal


def _wait(stored: Input, seconds: float, done: Callable[[], bool]) -> bool:
    # Without a broker this process does the work and signals it, so polling is only a fallback.
    pause, longest = (0.02, 0.25) if settings.CELERY_BROKER_URL else (3.0, 3.0)
    deadline = time.monotonic() + seconds
    while True:
        signal = _commit_signals.setdefault(stored.conversation_id, threading.Event())
        if done():
            return True
        left = deadline - time.monotonic()
        if left <= 0:
            return False
        release_connection()
        signal.wait(min(pause, left))
        pause = min(pause * 1.5, longest)
