"""How a destination is doing. One that is away is left in peace by all conversations alike."""

from datetime import datetime, timedelta

from django.db import transaction

from turns.channels.interface import DeliveryResult
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import Destination, Job, Trouble

SHORTEST_PAUSE = timedelta(seconds=1)
LONGEST_PAUSE = timedelta(minutes=5)
LONGEST_REST = timedelta(seconds=30)
# A destination that fails for one event and takes the next was never away.
OUTAGE = timedelta(seconds=10)


def pause_after(waited: timedelta) -> timedelta:
    """Pauses grow with the wait so far, so the end of a short outage is noticed soon."""
    return min(max(waited / 4, SHORTEST_PAUSE), LONGEST_PAUSE)


def trouble_of(destination: Destination) -> Trouble | None:
    return Trouble.objects.filter(fingerprint=destination.fingerprint).first()


def note(destination: Destination, outcome: DeliveryResult, now: datetime) -> None:
    if outcome.status is AttemptStatus.SUCCESS:
        trouble = trouble_of(destination)
        # A try that was already under way does not end a rest that the destination has asked for.
        if trouble and not trouble.disabled and trouble.resting_until <= now:
            trouble.delete()
            if now - trouble.since > OUTAGE:
                _hasten(destination, now)
    elif not outcome.hopeless:
        _note_failure(destination, outcome, now)


def end_rest(destination: Destination, now: datetime) -> None:
    Trouble.objects.filter(fingerprint=destination.fingerprint).update(resting_until=now)


def revive(destination: Destination, now: datetime) -> None:
    """A person says that it works again: all that waits for it is tried at once."""
    Trouble.objects.filter(fingerprint=destination.fingerprint).delete()
    _hasten(destination, now)


@transaction.atomic
def _note_failure(destination: Destination, outcome: DeliveryResult, now: datetime) -> None:
    trouble, _ = Trouble.objects.select_for_update().get_or_create(
        fingerprint=destination.fingerprint, defaults={"since": now, "resting_until": now}
    )
    rest = min(pause_after(now - trouble.since), LONGEST_REST) if outcome.unavailable else timedelta()
    trouble.resting_until = max(trouble.resting_until, now + rest, now + outcome.retry_after)
    if not trouble.disabled:
        trouble.answer, trouble.disabled = outcome.answer, outcome.gone
    trouble.save()


@transaction.atomic
def _hasten(destination: Destination, now: datetime) -> None:
    later = Job.objects.filter(
        kind=Job.Kind.DELIVER, subject__startswith=f"{destination.id}/", due_at__gt=now
    )
    # Waiting for a row that a commit holds, while holding others, could deadlock.
    Job.objects.filter(key__in=later.select_for_update(skip_locked=True).values("key")).update(due_at=now)
