"""Helpers for the speed benchmarks: CPU time as Linux counts it, and result tables."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path


def process_tree(pid: int) -> list[int]:
    """A process and all its descendants."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    tree = [pid]
    for member in tree:
        tree += [child for child, parent in parents.items() if parent == member]
    return tree


def cpu_seconds(pids: Iterable[int]) -> dict[int, float]:
    """By process, to the nanosecond, with threads that have ended. A process that has ended is left out."""
    seconds = {}
    for pid in pids:
        with suppress(OSError):
            seconds[pid] = time.clock_gettime(~pid << 3 | 2)  # the clock that clock_getcpuclockid(3) names
    return seconds


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def print_verdict(headline: str, met: bool) -> int:
    """Returns the exit status."""
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    print(f"{headline}: {'met' if met else 'MISSED'}")
    return int(not met)
