"""Sends wake-ups to the broker from a thread of its own, so that no request ever waits for Redis."""

import logging
import queue
import threading
import time
from contextlib import suppress

from turns.pipeline.jobs.leases import WAKE_TIMEOUT

logger = logging.getLogger(__name__)

_MAX_WAITING = 10_000


class Publisher:
    """Any wake-up may be dropped: its job is a row, and a worker's sweep finds that."""

    def __init__(self, broker_url: str) -> None:
        self._waiting: queue.Queue[tuple[str, float]] = queue.Queue(_MAX_WAITING)
        threading.Thread(target=self._publish, args=(broker_url,), name="wake-ups", daemon=True).start()

    def wake(self, key: str) -> None:
        with suppress(queue.Full):
            self._waiting.put_nowait((key, time.monotonic() + WAKE_TIMEOUT.total_seconds()))

    def _publish(self, broker_url: str) -> None:
        # Celery is slow to import, which a deployment without a broker should not pay.
        from console.site.celery import TASK, celery_app

        app, reachable = celery_app(broker_url), True
        # One try each: Celery would otherwise wait for the broker with ever longer pauses.
        app.conf.broker_transport_options["max_retries"] = 0
        while True:
            key, swept_by = self._waiting.get()
            if time.monotonic() > swept_by:
                continue
            try:
                app.send_task(TASK, (key,), retry=False, ignore_result=True)
            except Exception:
                if reachable:
                    logger.warning("the broker is unreachable, so jobs wait for the sweep", exc_info=True)
                reachable = False
            else:
                if not reachable:
                    logger.info("the broker is reachable again")
                reachable = True
