"""Moves a benchmark server's clock, for data that is dated in the past."""

import multiprocessing
import os
from datetime import UTC, datetime, timedelta

import django.utils.timezone

SHIFT = "BENCH_CLOCK_SHIFT"  # in seconds


def starting_at(moment: datetime) -> dict[str, str]:
    """The environment of a deployment whose clock runs on from this moment."""
    return {SHIFT: str((moment - datetime.now(UTC)).total_seconds())}


def shift() -> None:
    """Call it before Django is set up."""
    ahead = timedelta(seconds=float(os.environ[SHIFT]))
    django.utils.timezone.now = lambda: datetime.now(UTC) + ahead
    multiprocessing.set_start_method("fork")  # so that the serving process has the same clock
