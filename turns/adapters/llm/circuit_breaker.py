from collections.abc import Callable
from threading import Lock
from time import monotonic

from turns.core.reasons.models import ModelReason

FAILURES = 2
COOLDOWN_SECONDS = 30.0


class CircuitBreaker:
    """Stops calls to a server that is down. After the cooldown, one call tries it again."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._lock = Lock()
        self._failures = 0
        self._resume_at = 0.0
        self._why = ""

    def open_reason(self, seconds: float) -> str | None:
        """Why a call that may take `seconds` should not be made now, if it should not."""
        with self._lock:
            if self._failures < FAILURES:
                return None
            if self._clock() < self._resume_at:
                return ModelReason.CIRCUIT_OPEN(why=self._why)
            self._resume_at = self._clock() + seconds
            return None

    def record_success(self) -> None:
        with self._lock:
            self._failures = 0

    def record_failure(self, why: str) -> None:
        with self._lock:
            self._failures += 1
            self._resume_at = self._clock() + COOLDOWN_SECONDS
            self._why = why
