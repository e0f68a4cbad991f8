"""Percentiles of waits, from totals. A wait is counted under its value as the overview would show it."""

import math
from collections.abc import Mapping
from itertools import accumulate

# Below each limit, a wait is rounded to this many seconds.
_STEPS = {60: 1, 600: 6, 3600: 60, 36_000: 360, math.inf: 3600}


def rounded_wait(seconds: int) -> int:
    step = next(step for limit, step in _STEPS.items() if seconds < limit)
    return round(seconds / step) * step


def percentile(counts: Mapping[int, int], percent: int) -> int | None:
    """By nearest rank: the least value that at least this share of the waits do not exceed."""
    values, total = sorted(value for value, count in counts.items() if count), sum(counts.values())
    running = zip(values, accumulate(counts[value] for value in values), strict=True)
    return next((value for value, count in running if count * 100 >= total * percent), None)
