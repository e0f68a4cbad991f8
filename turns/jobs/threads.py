"""The threads that keep jobs moving in a long-lived process."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection

from turns.jobs import leases
from turns.jobs.worker import Worker
from turns.store.locking import release_connection

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.25
# Each thread mostly waits, for a model or a tool, and a slow one holds up only its own conversation.
THREADS = 64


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
        self._thread = threading.Thread(target=self._loop, args=(seconds, work), name=name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _loop(self, seconds: float, work: Callable[[], None]) -> None:
        while not self._stopping.wait(seconds):
            guarded(work)
        connection.close()


def start_sweep(worker: Worker, wake: Callable[[str], None]) -> Ticker:
    def sweep() -> None:
        for key in leases.missed(worker.now()):
            wake(key)

    return Ticker("sweep", SWEEP_SECONDS, sweep)


def start_heartbeat(worker: Worker) -> Ticker:
    return Ticker("heartbeat", leases.LEASE.total_seconds() / 4, worker.extend_leases)


class EmbeddedWorker:
    """Runs jobs inside the server when no broker is set."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="job")
        self._heartbeat = start_heartbeat(worker)
        self._sweep = start_sweep(worker, self.wake)

    def wake(self, key: str) -> None:
        # After shutdown the pool refuses; the row stays for the next start.
        with suppress(RuntimeError):
            self._pool.submit(guarded, lambda: self._worker.run(key))

    def stop(self) -> None:
        """Finish the jobs in hand, and take no more."""
        self._sweep.stop()
        self._pool.shutdown(cancel_futures=True)
        self._heartbeat.stop()
