from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from turns.store.models import Input, Job

R = TypeVar("R")

_NOTHING = nullcontext()


class Tracer:
    """Marks what a monitoring system should time, beyond the calls to other ports. This one does nothing."""

    def input(self, stored: Input) -> AbstractContextManager[object]:
        return _NOTHING

    def stage(self, name: str) -> AbstractContextManager[object]:
        return _NOTHING

    def job(self, handler: Callable[[Job], R]) -> Callable[[Job], R]:
        return handler

    def shutdown(self) -> None:
        """Send what is still waiting."""
