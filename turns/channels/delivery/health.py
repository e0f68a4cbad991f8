"""Destination health. All conversations share the backoff of a destination that is unavailable."""

from datetime import datetime, timedelta

from django.db import transaction

from turns.channels.interface import DeliveryResult
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import Destination, DestinationHealth, Job

MIN_RETRY_DELAY = timedelta(seconds=1)
MAX_RETRY_DELAY = timedelta(minutes=5)
MAX_BACKOFF = timedelta(seconds=30)
# Failures shorter than this are about one event, and do not count as an outage.
OUTAGE = timedelta(seconds=10)


def retry_delay(waited: timedelta) -> timedelta:
    """Delays grow with the wait so far, so the end of a short outage is noticed soon."""
    return min(max(waited / 4, MIN_RETRY_DELAY), MAX_RETRY_DELAY)


def health_of(destination: Destination) -> DestinationHealth | None:
    return DestinationHealth.objects.filter(fingerprint=destination.fingerprint).first()


def record_result(destination: Destination, outcome: DeliveryResult, now: datetime) -> None:
    if outcome.status is AttemptStatus.SUCCESS:
        failing = health_of(destination)
        # A try that was already under way does not end a backoff that the destination has asked for.
        if failing and not failing.disabled and failing.resting_until <= now:
            failing.delete()
            if now - failing.since > OUTAGE:
                _retry_now(destination, now)
    elif not outcome.permanent:
        _record_failure(destination, outcome, now)


def end_backoff(destination: Destination, now: datetime) -> None:
    DestinationHealth.objects.filter(fingerprint=destination.fingerprint).update(resting_until=now)


def reset(destination: Destination, now: datetime) -> None:
    """Clear the destination's failures, and retry all its waiting deliveries now."""
    DestinationHealth.objects.filter(fingerprint=destination.fingerprint).delete()
    _retry_now(destination, now)


@transaction.atomic
def _record_failure(destination: Destination, outcome: DeliveryResult, now: datetime) -> None:
    failing, _ = DestinationHealth.objects.select_for_update().get_or_create(
        fingerprint=destination.fingerprint, defaults={"since": now, "resting_until": now}
    )
    backoff = min(retry_delay(now - failing.since), MAX_BACKOFF) if outcome.unavailable else timedelta()
    failing.resting_until = max(failing.resting_until, now + backoff, now + outcome.retry_after)
    if not failing.disabled:
        failing.answer, failing.disabled = outcome.answer, outcome.gone
    failing.save()


@transaction.atomic
def _retry_now(destination: Destination, now: datetime) -> None:
    later = Job.objects.filter(
        kind=Job.Kind.DELIVER, subject__startswith=f"{destination.id}/", due_at__gt=now
    )
    # Waiting for a row that a commit holds, while holding others, could deadlock.
    Job.objects.filter(key__in=later.select_for_update(skip_locked=True).values("key")).update(due_at=now)
