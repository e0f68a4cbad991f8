"""The threads that run jobs in a long-lived process."""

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


def run_logging_errors(work: Callable[[], None]) -> None:
    """Log any error, such as a database outage, so that the thread survives it."""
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
        """Does not wait for a running call, which may be blocked on the database."""
        self._stopping.set()

    def _loop(self, seconds: float, work: Callable[[], None]) -> None:
        while not self._stopping.wait(seconds):
            run_logging_errors(work)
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
        # Under load the sweep reports the same queued job repeatedly.
        if key in self._queued:
            return
        self._queued.add(key)
        # After shutdown the pool refuses; the row stays for the next start.
        with suppress(RuntimeError):
            self._pool.submit(run_logging_errors, lambda: self._run(key))

    def stop_accepting(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._sweep.cancel()

    def stop(self) -> None:
        """Finish running jobs, and accept no more."""
        self.stop_accepting()
        self._pool.shutdown()
        self._heartbeat.cancel()

    def _wake_missed(self) -> None:
        for key in leases.missed(self._worker.now()):
            self.wake(key)

    def _run(self, key: str) -> None:
        self._queued.discard(key)
        self._worker.run(key)
