"""Claims by conditional UPDATE, which works alike on both databases."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet

from turns.store.models import Job
from turns.store.models.conversation import new_id

# Short, so that a dead worker's jobs are taken over soon. A live worker keeps extending its leases.
LEASE = timedelta(seconds=10)
# How long the sweep trusts that a wake-up is still on its way.
PATIENCE = timedelta(seconds=3)


def claim(key: str, now: datetime) -> Job | None:
    lease = new_id("lse")
    _free(now).filter(key=key).update(lease=lease, leased_until=now + LEASE, tries=F("tries") + 1)
    return Job.objects.filter(key=key, lease=lease).first()


def held(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has passed to another worker."""
    return Job.objects.filter(key=job.key, lease=job.lease)


def note_progress(job: Job) -> bool:
    """False when the job is no longer this worker's."""
    job.tries = 1
    return bool(held(job).update(tries=1))


def extend(leases: Collection[tuple[str, str]], now: datetime) -> None:
    keys, tokens = [key for key, _ in leases], [token for _, token in leases]
    Job.objects.filter(key__in=keys, lease__in=tokens).update(leased_until=now + LEASE)


def put_back(job: Job, due_at: datetime, error: str = "") -> None:
    tries = job.tries if error else 0
    held(job).update(due_at=due_at, lease="", leased_until=None, woken_at=None, tries=tries, error=error)


def missed(now: datetime, limit: int = 500) -> list[str]:
    """Jobs that are due, unclaimed and not just woken. They count as woken from here on."""
    waiting = _free(now).filter(Q(woken_at=None) | Q(woken_at__lte=now - PATIENCE))
    keys = list(waiting.order_by("due_at", "key").values_list("key", flat=True)[:limit])
    if keys:
        Job.objects.filter(key__in=keys).update(woken_at=now)
    return keys


def _free(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), due_at__lte=now)
