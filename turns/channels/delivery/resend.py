"""Operator actions on a delivery: resend and dismiss."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from turns.channels.delivery import health
from turns.channels.registry import CHANNELS
from turns.core.contracts.inputs import Operator
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.audit_log import audit
from turns.store.destinations import find_destination
from turns.store.jobs import ensure, job_key
from turns.store.locks import locked
from turns.store.models import AuditEntry, Conversation, Delivery, Destination, Job

Status = Delivery.Status

OVERDUE = timedelta(minutes=5)


def needing_attention(now: datetime) -> QuerySet[Delivery]:
    """Those that were given up, and those that have long been failing or waiting behind one that is."""
    overdue = Q(status__in=Delivery.UNFINISHED, due_at__lte=now - OVERDUE)
    return Delivery.objects.filter(Q(status__in=Delivery.UNDELIVERED) | overdue, dismissed=False)


def may_resend(delivery: Delivery, destination: Destination | None) -> bool:
    if destination is None or delivery.status in (Status.SENDING, Status.SKIPPED):
        return False
    if delivery.status == Status.WAITING:
        return bool(delivery.answer)  # otherwise its time has not come
    return delivery.status != Status.DELIVERED or CHANNELS[destination.channel].deduplicates


def resend(chosen: Delivery, by: Operator, now: datetime) -> bool:
    """It keeps its id and its place in its queue. Returns whether the sweep will try it."""
    try:
        with locked(chosen.conversation_id):
            delivery, destination = Delivery.objects.get(pk=chosen.pk), find_destination(chosen.destination)
            # If two people resend from the same page state, only one succeeds.
            if delivery.tries != chosen.tries or not may_resend(delivery, destination):
                return False
            if delivery.status != Status.WAITING:
                Delivery.objects.filter(pk=chosen.pk).update(
                    status=Status.WAITING, due_at=now, dismissed=False
                )
            _wake_queue(delivery, now)
            audit(by, AuditEntry.Act.RESEND, delivery.id, delivery.conversation_id, delivery.topic)
    except (Conversation.DoesNotExist, Delivery.DoesNotExist):
        return False
    if destination:
        health.end_backoff(destination, now)
    return True


def dismiss(chosen: Delivery, by: Operator, now: datetime) -> bool:
    """Takes it off the list. One that is still being tried is given up, so that those behind it can go."""
    try:
        with locked(chosen.conversation_id):
            delivery = Delivery.objects.get(pk=chosen.pk)
            if not may_dismiss(delivery):
                return False
            if delivery.status == Status.WAITING:
                delivery.status = Status.UNKNOWN if delivery.in_doubt else Status.FAILED
                delivery.answer = DeliveryReason.STOPPED_BY_PERSON()
                _wake_queue(delivery, now)
            delivery.dismissed = True
            delivery.save(update_fields=["status", "answer", "dismissed"])
            audit(by, AuditEntry.Act.DISMISSAL, delivery.id, delivery.conversation_id, "delivery")
    except (Conversation.DoesNotExist, Delivery.DoesNotExist):
        return False
    return True


def may_dismiss(delivery: Delivery) -> bool:
    if delivery.status == Status.WAITING:
        return bool(delivery.answer)
    return delivery.status in Delivery.UNDELIVERED and not delivery.dismissed


def _wake_queue(delivery: Delivery, now: datetime) -> None:
    # A worker that holds the queue keeps it: a second one could send out of order.
    ensure(delivery.conversation_id, Job.Kind.DELIVER, {delivery.lane: now}, now)
    Job.objects.filter(key=job_key(Job.Kind.DELIVER, delivery.lane)).update(due_at=now, woken_at=None)
