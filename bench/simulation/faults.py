"""The fake clock, and the seeded random numbers from which every fault is drawn."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from typing import TypeVar

_Option = TypeVar("_Option")

# By the name of a fault, or of an act in `People`: how many times as likely as usual it is.
Weights = Mapping[str, float]
OTHER_FAULTS = "other faults"
STEPS = 20  # with faults, for each conversation that a seed begins with


class WorkerDied(BaseException):
    """The worker's process is gone. No `except Exception` sees it, so nothing tidies up."""


class InjectedError(Exception):
    pass


class Faults:
    def __init__(self, seed: int, weights: Weights, meanwhile: Callable[[], None]) -> None:
        self.random = Random(seed)
        self.weights = weights
        self.enabled = True
        self.now = datetime(2026, 3, 2, 15, tzinfo=UTC)
        self.counts: Counter[str] = Counter()
        self.failed_tries: Counter[str] = Counter()  # by conversation: faults that cost a worker its try
        self.workers: list[str] = []  # the conversation of each worker in mid-job, innermost last
        self.in_worker = False
        self._meanwhile = meanwhile
        self._fault_weights = dict(weights)

    def pick(self, options: Sequence[_Option]) -> _Option:
        return self.random.choice(options)

    def occurs(self, fault: str, chance: float) -> bool:
        if fault not in self._fault_weights:
            # Each seed has its own mix, so that frequent faults don't always hide the rare ones.
            self._fault_weights[fault] = self.weights.get(OTHER_FAULTS, self.pick([0, 0.5, 1, 2]))
        occurred = self.enabled and self.random.random() < chance * self._fault_weights[fault]
        if occurred:
            self.count_fault(fault)
        return occurred

    def count_fault(self, fault: str) -> None:
        """For one that follows from another, or from how the seed is set up."""
        self.counts[f"faults: {fault}"] += 1

    def count_act(self, act: str) -> None:
        self.counts[f"people: {act}"] += 1

    def chance(self, name: str, usual: float) -> bool:
        """For what is no fault, so that it goes on when faults are turned off."""
        return self.random.random() < usual * self.weights.get(name, 1)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        enabled, self.enabled = self.enabled, False
        try:
            yield
        finally:
            self.enabled = enabled

    def pass_time(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def boundary(self, weight: float = 1, may_stall: bool = True) -> None:
        """A point at which the worker may die, or stall while other workers and people go on."""
        if not self.in_worker:
            return
        if self.occurs("worker died", 0.03 * weight):
            self.failed_tries[self.workers[-1]] += 1
            raise WorkerDied
        if may_stall and len(self.workers) < 3 and self.occurs("worker stalled", 0.06 * weight):
            self.stall()

    def stall(self) -> None:
        self.failed_tries[self.workers[-1]] += 1
        self.in_worker = False
        try:
            self._meanwhile()
        finally:
            self.in_worker = True
