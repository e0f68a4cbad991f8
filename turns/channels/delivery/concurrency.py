"""Keeps deliveries to a few threads, so that a slow receiver cannot hold up turns or writes."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime

from turns.pipeline.jobs.worker import Handler, Worker
from turns.store.models import Job

PER_DESTINATION = 4
MAX_TOTAL = 24


class ConcurrencyLimitedWorker(Worker):
    """A delivery with no thread to spare is not even claimed. Its row stays due, so nothing is lost."""

    def __init__(
        self, handlers: Mapping[str, Handler], now: Callable[[], datetime], wake: Callable[[str], None]
    ) -> None:
        super().__init__(handlers, now)
        self._wake = wake
        self._lock = threading.Lock()
        self._busy: Counter[str] = Counter()
        self._deferred: defaultdict[str, dict[str, None]] = defaultdict(dict)  # in order, each once

    def run(self, key: str) -> None:
        kind, _, queue = key.partition(":")
        destination = queue.partition("/")[0]
        if kind != Job.Kind.DELIVER:
            super().run(key)
        elif self._enter(destination, key):
            try:
                super().run(key)
            finally:
                # Sooner than the next sweep would.
                if following := self._leave(destination):
                    self._wake(following)

    def _enter(self, destination: str, key: str) -> bool:
        with self._lock:
            if self._busy[destination] >= PER_DESTINATION or self._busy.total() >= MAX_TOTAL:
                self._deferred[destination][key] = None
                return False
            self._deferred[destination].pop(key, None)
            self._busy[destination] += 1
            return True

    def _leave(self, destination: str) -> str | None:
        with self._lock:
            self._busy[destination] -= 1
            following = next(iter(self._deferred[destination]), None)
            if following:
                del self._deferred[destination][following]
            return following
