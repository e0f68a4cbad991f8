"""A worker process: Celery's threads run the jobs that the broker names, and the sweep's run the rest."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery.worker import state
from django.conf import settings

from console.site import home, logs, wiring
from console.site.celery import TASK, celery_app
from console.site.server import DRAIN_SECONDS
from turns.pipeline.jobs.threads import THREADS, EmbeddedWorker, Ticker, run_logging_errors
from turns.store.models import Job

logger = logging.getLogger(__name__)

ALIVE_FILE = "worker_alive"
ALIVE_SECONDS = 5


def work(ready: Callable[[], None]) -> None:
    """Work until SIGTERM or SIGINT, and call `ready` once the broker has answered."""
    logs.record_activity()
    worker = wiring.worker_on(wiring.ports())
    app = celery_app(settings.CELERY_BROKER_URL)

    @app.task(name=TASK)
    def run(key: str) -> None:
        run_logging_errors(lambda: worker.run(key))

    # The sweep bypasses the broker, so jobs keep moving while Redis is down.
    embedded = EmbeddedWorker(worker)
    Ticker("alive", ALIVE_SECONDS, _touch_alive_file)

    def drain(*_: object) -> None:
        # Celery's own flag for a warm shutdown, which holds the exit status.
        state.should_stop = 0  # type: ignore[assignment]
        embedded.stop_accepting()
        deadline = threading.Timer(DRAIN_SECONDS, _abandon)
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, drain)
    # Threads, because a job mostly waits for a model or a tool, and then holds up nothing but itself.
    # The bare controller leaves logging and signals to us.
    options: dict[str, Any] = {"pool_cls": "threads", "concurrency": THREADS}
    options |= {f"without_{feature}": True for feature in ("gossip", "mingle", "heartbeat")}
    controller = app.WorkController(ready_callback=lambda consumer: ready(), **options)
    try:
        controller.start()
    finally:
        embedded.stop()
    if controller.exitcode:
        raise SystemExit(controller.exitcode)


def _touch_alive_file() -> None:
    """A worker has no port to probe, so it touches a file for as long as it reaches the database."""
    Job.objects.exists()
    with suppress(OSError):
        home.create(settings.WARRANT_HOME)
        (settings.WARRANT_HOME / ALIVE_FILE).touch()


def _abandon() -> None:
    logger.error("jobs were still running at the end of the drain, and will be taken over")
    os._exit(1)
