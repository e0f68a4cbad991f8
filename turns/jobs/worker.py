import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from turns.jobs import leases
from turns.store.models import Job

logger = logging.getLogger(__name__)

# A handler returns None when its job is done, or how long to wait before it runs again.
Handler = Callable[[Job], timedelta | None]

_LONGEST_BACKOFF = timedelta(minutes=5)


@dataclass
class Worker:
    """What Celery's task and the server's own threads both run."""

    handlers: Mapping[str, Handler]
    now: Callable[[], datetime]
    _running: set[tuple[str, str]] = field(default_factory=set)

    def run(self, key: str) -> None:
        """Do the job if it is due and free. A repeated or late wake-up finds nothing to claim."""
        job = leases.claim(key, self.now())
        if job is None:
            return
        self._running.add((job.key, job.lease))
        try:
            self._finish(job)
        finally:
            self._running.discard((job.key, job.lease))

    def extend_leases(self) -> None:
        if running := self._running.copy():
            leases.extend(running, self.now())

    def _finish(self, job: Job) -> None:
        try:
            delay = self.handlers[job.kind](job)
        except Exception as error:
            logger.exception("job failed", extra={"job": job.key, "conversation": job.conversation_id})
            backoff = min(timedelta(seconds=0.1) * 2 ** min(job.tries, 16), _LONGEST_BACKOFF)
            leases.put_back(job, self.now() + backoff, type(error).__name__)
            return
        if delay is None:
            leases.held(job).delete()
        else:
            leases.put_back(job, self.now() + delay)
