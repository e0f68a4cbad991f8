"""Adds up the seeds of a run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench.simulation.kinds import KINDS

# A few seeds in a hundred draw the rarest kind, so one that this many never draw has become unreachable.
LARGE_RUN = 500
PROGRESS_EVERY = 100
INPUTS = "totals: inputs by people"


@dataclass(frozen=True)
class SeedResult:
    seed: int
    cpu_seconds: float
    counts: Counter[str] = field(default_factory=Counter)
    broken: str = ""


class Report:
    def __init__(self, planned: int) -> None:
        self._planned = planned
        self._done = 0
        self._cpu_seconds = 0.0
        self._failed: list[int] = []
        self._times = Counter(dict.fromkeys(KINDS, 0))
        self._seeds: Counter[str] = Counter()

    @property
    def passed(self) -> bool:
        return self._done == self._planned and not (self._failed or self._never_drawn())

    def add(self, result: SeedResult) -> list[str]:
        """Returns what to print at once."""
        self._done += 1
        self._cpu_seconds += result.cpu_seconds
        self._times.update(result.counts)
        self._seeds.update((+result.counts).keys())
        lines = []
        if result.broken:
            self._failed.append(result.seed)
            lines.append(result.broken)
        if self._done % PROGRESS_EVERY == 0:
            lines.append(f"{self._done:,} of {self._planned:,} seeds run, {len(self._failed):,} failed")
        return lines

    def summary(self) -> Iterator[str]:
        yield f"{'times':>9}  {'seeds':>7}"
        for name, times in sorted(self._times.items()):
            yield f"{times:>9,}  {self._seeds[name]:>7,}  {name}"
        inputs = self._times[INPUTS] / max(1, self._done - len(self._failed))
        seconds = self._cpu_seconds / max(1, self._done)
        yield f"{seconds:.2f} s of CPU and {inputs:.0f} inputs by people a seed"
        if never := self._never_drawn():
            yield f"Never drawn: {'; '.join(never)}"
        if self._done < self._planned:
            yield f"Stopped after {self._done:,} of {self._planned:,} seeds"
        if self._failed:
            yield f"Failing seeds: {', '.join(map(str, sorted(self._failed)))}"
        yield f"{len(self._failed):,} of {self._done:,} seeds broke a promise (target: 0)"

    def _never_drawn(self) -> list[str]:
        return [kind for kind in KINDS if not self._times[kind]] if self._done >= LARGE_RUN else []
