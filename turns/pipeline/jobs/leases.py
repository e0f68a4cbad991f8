"""Job leases, claimed by a conditional UPDATE that works the same on both databases."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When

from turns.pipeline.jobs.outages import retry_during_outage
from turns.store.jobs import delete_leased, reset_tries, take_lease
from turns.store.models import Job
from turns.store.models.conversation import new_id

# Short, so that a dead worker's jobs are taken over soon. A live worker keeps extending its leases.
LEASE = timedelta(seconds=10)
# How long the sweep waits for a wake-up to arrive before sending another.
WAKE_TIMEOUT = timedelta(seconds=3)


def claim(key: str, now: datetime) -> Job | None:
    lease = new_id("lse")
    return retry_during_outage(lambda: take_lease(key, lease, now, now + LEASE))


def held(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has passed to another worker."""
    return Job.objects.filter(key=job.key, lease=job.lease)


def finish(job: Job) -> None:
    if job.lease:
        delete_leased(job)


def note_removed(job: Job) -> None:
    """A commit has removed the job's row, so there is nothing left to finish."""
    job.lease = ""


def note_progress(job: Job) -> bool:
    """False when the job is no longer this worker's."""
    job.tries = 1
    return reset_tries(job)


def extend(leases: Collection[tuple[str, str]], now: datetime) -> None:
    keys, tokens = [key for key, _ in leases], [token for _, token in leases]
    _set_times(Job.objects.filter(key__in=keys, lease__in=tokens), leased_until=now + LEASE)


def reschedule(job: Job, due_at: datetime, error: str = "") -> None:
    tries = job.tries if error else 0
    held(job).update(due_at=due_at, lease="", leased_until=None, woken_at=None, tries=tries, error=error)


def release_uncounted(job: Job, due_at: datetime) -> None:
    """Reschedule the job without counting this try, even if another worker has claimed it since."""
    with transaction.atomic():
        Job.objects.filter(key=job.key, tries__gt=0).update(tries=F("tries") - 1)
        held(job).update(due_at=due_at, lease="", leased_until=None, woken_at=None)


def missed(now: datetime, limit: int = 500) -> list[str]:
    """Jobs that are due, unclaimed and not recently woken. Marks them as woken."""
    waiting = _free(now).filter(Q(woken_at=None) | Q(woken_at__lte=now - WAKE_TIMEOUT))
    # Check first, because on SQLite a transaction takes the only write lock.
    if not waiting.exists():
        return []
    # A backlog behind a slow receiver must not crowd out deadlines and writes.
    in_order = waiting.order_by(Case(When(kind=Job.Kind.DELIVER, then=1), default=0), "due_at", "key")
    return _set_times(in_order[:limit], woken_at=now)


def _set_times(jobs: QuerySet[Job], **times: datetime) -> list[str]:
    """Skip rows locked by a commit: waiting for one while holding others could deadlock."""
    with transaction.atomic():
        keys = list(jobs.select_for_update(skip_locked=True).values_list("key", flat=True))
        Job.objects.filter(key__in=keys).update(**times)
    return keys


def _free(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), due_at__lte=now)
