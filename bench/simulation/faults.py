"""The clock, and the dice from which every fault is drawn."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from typing import TypeVar

_Option = TypeVar("_Option")


class Death(BaseException):
    """The worker's process is gone. No `except Exception` sees it, so nothing tidies up."""


class InjectedError(Exception):
    pass


class Faults:
    def __init__(self, seed: int, meanwhile: Callable[[], None]) -> None:
        self.dice = Random(seed)
        self.now = datetime(2026, 3, 2, 15, tzinfo=UTC)
        # Calm runs get far into a conversation; rough ones pile faults on each other.
        self.roughness = self.pick([0.3, 1.0, 2.0])
        self.counts: Counter[str] = Counter()
        self.suffered: Counter[str] = Counter()  # by conversation: faults that cost a worker its try
        self.workers: list[str] = []  # the conversation of each worker in mid-job, innermost last
        self.in_worker = False
        self._meanwhile = meanwhile

    def pick(self, options: Sequence[_Option]) -> _Option:
        return self.dice.choice(options)

    def strikes(self, fault: str, chance: float) -> bool:
        struck = self.dice.random() < chance * self.roughness
        self.counts[f"faults: {fault}"] += struck
        return struck

    def count(self, name: str) -> None:
        self.counts[name] += 1

    @contextmanager
    def suspended(self) -> Iterator[None]:
        roughness, self.roughness = self.roughness, 0
        try:
            yield
        finally:
            self.roughness = roughness

    def pass_time(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def boundary(self, weight: float = 1, may_stall: bool = True) -> None:
        """A point at which the worker may die, or stand still while the rest of the world goes on."""
        if not self.in_worker:
            return
        if self.strikes("worker died", 0.03 * weight):
            self.suffered[self.workers[-1]] += 1
            raise Death
        if may_stall and len(self.workers) < 3 and self.strikes("worker stalled", 0.06 * weight):
            self.stall()

    def stall(self) -> None:
        self.suffered[self.workers[-1]] += 1
        self.in_worker = False
        try:
            self._meanwhile()
        finally:
            self.in_worker = True
