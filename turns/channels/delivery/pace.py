"""Spaces out the deliveries to a destination that limits its rate."""

from datetime import datetime, timedelta

from turns.store.models import Delivery, DestinationPace


def reserve_send(delivery: Delivery, interval: timedelta, now: datetime) -> timedelta | None:
    """None if it may be sent now, which starts the next interval. Otherwise how long it should wait."""
    if not interval:
        return None
    DestinationPace.objects.get_or_create(destination=delivery.destination, defaults={"next_at": now})
    free = DestinationPace.objects.filter(destination=delivery.destination, next_at__lte=now)
    if free.update(next_at=now + interval):
        return None
    # Each waits for its place in the line, or a backlog would all wake at every interval.
    due = Delivery.objects.filter(status=Delivery.Status.WAITING, dismissed=False, due_at__lte=now)
    return interval * (1 + due.filter(destination=delivery.destination, number__lt=delivery.number).count())
