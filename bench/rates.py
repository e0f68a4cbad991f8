"""Rates with confidence intervals, and the split into tuning and held-out rows."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bench.data_files import Json, rows_in

Z_95 = 1.959964
HELD_OUT_PERCENT = 40


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int

    @classmethod
    def of(cls, marks: Iterable[bool]) -> "Rate":
        counted = list(marks)
        return cls(sum(counted), len(counted))

    @property
    def share(self) -> float:
        return self.hits / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays accurate near 0% and 100%."""
        if not self.total:
            return 0.0, 1.0
        correction = Z_95**2 / self.total
        centre = (self.share + correction / 2) / (1 + correction)
        margin = (
            Z_95 * math.sqrt((self.share * (1 - self.share) + correction / 4) / self.total) / (1 + correction)
        )
        return max(0.0, centre - margin), min(1.0, centre + margin)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.share:.1%} ({self.hits}/{self.total}, 95% interval {low:.1%} to {high:.1%})"


def held_out(row_id: str) -> bool:
    """Whether a row is kept for measuring. A dialogue's turns and its translation fall on the same side."""
    dialogue = row_id.split("/")[-2] if "/" in row_id else row_id
    return int(hashlib.sha256(dialogue.encode()).hexdigest(), 16) % 100 < HELD_OUT_PERCENT


def read_part(data: Path, name: str, *, tuning: bool) -> list[Json]:
    """One side of a set: the rows that may be studied, or those kept for measuring."""
    return [row for row in rows_in(data, name) if held_out(row["id"]) != tuning]
