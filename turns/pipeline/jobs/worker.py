import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from turns.pipeline.jobs import leases
from turns.pipeline.jobs.outages import is_outage, retry_during_outage
from turns.store.models import Job
from turns.store.models.personal import masked_by

logger = logging.getLogger(__name__)

# A handler returns None when its job is done, or how long to wait before it runs again.
Handler = Callable[[Job], timedelta | None]

_LONGEST_BACKOFF = timedelta(minutes=5)
_AFTER_OUTAGE = timedelta(seconds=0.1)


@dataclass
class Worker:
    """Runs jobs, for both the Celery task and the server's own threads."""

    handlers: Mapping[str, Handler]
    now: Callable[[], datetime]
    _running: set[tuple[str, str]] = field(default_factory=set)

    def run(self, key: str) -> None:
        """Do the job if it is due and free. A repeated or late wake-up finds nothing to claim."""
        job = leases.claim(key, self.now())
        if job is None:
            return
        self._running.add(held := (job.key, job.lease))
        try:
            # A job may run on a request thread that has masking on, and must never store masked data.
            with masked_by(None):
                self._finish(job)
        finally:
            self._running.discard(held)

    def extend_leases(self) -> None:
        if running := self._running.copy():
            leases.extend(running, self.now())

    def _finish(self, job: Job) -> None:
        ids = {"job": job.key, "conversation": job.conversation_id}
        try:
            delay = self.handlers[job.kind](job)
        except Exception as error:
            if is_outage(error):
                logger.warning("job hit a database outage", extra=ids, exc_info=True)
                retry_during_outage(lambda: leases.release_uncounted(job, self.now() + _AFTER_OUTAGE))
                return
            logger.exception("job failed", extra=ids)
            cause = type(error).__name__
            backoff = min(timedelta(seconds=0.1) * 2 ** min(job.tries, 16), _LONGEST_BACKOFF)
            retry_during_outage(lambda: leases.reschedule(job, self.now() + backoff, cause))
            return
        if delay is None:
            retry_during_outage(lambda: leases.finish(job))
        else:
            retry_during_outage(lambda: leases.reschedule(job, self.now() + delay))
