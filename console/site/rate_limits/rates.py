"""Limits that hold across processes, with no write for most requests.

A process takes a hundredth of the allowance from the database at a time and spends it from memory. So
a limit is never exceeded, and each other process can leave at most a hundredth of it unused.
"""

import math
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from time import time

from django.db import transaction
from django.db.models import F

from console.site.rate_limits.models import RateWindow
from turns.store.limit_key import limit_digest

SHARES = 100
MAX_CALLERS = 10_000


class OverLimitError(Exception):
    def __init__(self, wait: int) -> None:
        self.wait = wait


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    seconds: int = 60
    # Without this each process counts alone: for calls so cheap that a write would cost more than they do.
    shared: bool = True

    def spend(self, caller: str) -> None:
        """Count one call, or raise with the seconds until the window ends."""
        now = time()
        ends = (int(now) // self.seconds + 1) * self.seconds
        quota = _local_quota(self, caller)
        with quota.lock:
            if quota.ends < ends:
                quota.ends, quota.left, quota.is_last = ends, 0, False
            if not quota.left and not quota.is_last:
                quota.left, quota.is_last = self._take(caller, ends) if self.shared else (self.most, True)
            if not quota.left:
                raise OverLimitError(math.ceil(ends - now))
            quota.left -= 1

    def _take(self, caller: str, ends: int) -> tuple[int, bool]:
        """A share of the allowance, and whether nothing remains after it."""
        share = max(1, self.most // SHARES)
        name = limit_digest("rate", self.name, ends, caller)
        window = RateWindow.objects.filter(id=name)
        with transaction.atomic():
            RateWindow.objects.bulk_create([RateWindow(id=name, ends=ends)], ignore_conflicts=True)
            window.update(taken=F("taken") + share)
            taken = window.get().taken
            if taken == share:
                # A minute late, since another machine's clock may be behind.
                ended = RateWindow.objects.filter(ends__lt=time() - 60).select_for_update(skip_locked=True)
                RateWindow.objects.filter(id__in=ended.values("id")).delete()
        return max(0, min(share, self.most - (taken - share))), taken >= self.most


@dataclass
class _LocalQuota:
    ends: int = 0
    left: int = 0
    is_last: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(MAX_CALLERS)
def _local_quota(limit: Limit, caller: str) -> _LocalQuota:
    return _LocalQuota()
