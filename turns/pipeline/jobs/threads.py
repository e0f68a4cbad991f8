"""The threads that keep jobs moving in a long-lived process."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection

from turns.pipeline.jobs import leases
from turns.pipeline.jobs.worker import Worker
from turns.store.locks import release_connection

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.25
# Each thread mostly waits, for a model or a tool, and a slow one holds up only its own conversation.
THREADS = 128


def guarded(work: Callable[[], None]) -> None:
    """A database that is away fails this round, not the thread."""
    try:
        work()
    except Exception:
        logger.exception("background work failed")
        connection.close()
    release_connection()


class Ticker:
    def __init__(self, name: str, seconds: float, work: Callable[[], None]) -> None:
        self._stopping = threading.Event()
        threading.Thread(target=self._loop, args=(seconds, work), name=name, daemon=True).start()

    def cancel(self) -> None:
        """It does not wait for a round under way, which may itself be waiting for the database."""
        self._stopping.set()

    def _loop(self, seconds: float, work: Callable[[], None]) -> None:
        while not self._stopping.wait(seconds):
            guarded(work)
        connection.close()


class EmbeddedWorker:
    """The sweep, the heartbeat, and threads for the jobs that the sweep finds or `wake` names."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._queued: set[str] = set()
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="job")
        self._heartbeat = Ticker("heartbeat", leases.LEASE.total_seconds() / 4, worker.extend_leases)
        self._sweep = Ticker("sweep", SWEEP_SECONDS, self._wake_missed)

    def wake(self, key: str) -> None:
        # Under load the sweep names a waiting job again and again.
        if key in self._queued:
            return
        self._queued.add(key)
        # After shutdown the pool refuses; the row stays for the next start.
        with suppress(RuntimeError):
            self._pool.submit(guarded, lambda: self._run(key))

    def take_no_more(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._sweep.cancel()

    def stop(self) -> None:
        """Finish the jobs in hand, and take no more."""
        self.take_no_more()
        self._pool.shutdown()
        self._heartbeat.cancel()

    def _wake_missed(self) -> None:
        for key in leases.missed(self._worker.now()):
            self.wake(key)

    def _run(self, key: str) -> None:
        self._queued.discard(key)
        self._worker.run(key)
