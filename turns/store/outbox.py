"""The transactional outbox: writes a commit's deliveries in the commit's own transaction."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.db import transaction

from turns.core.contracts.base import digest
from turns.core.contracts.events import EndApproval, Event
from turns.core.contracts.state import State
from turns.core.reasons.deliveries import DeliveryReason
from turns.store import help_desk
from turns.store.destinations import all_destinations
from turns.store.jobs import ensure
from turns.store.models import ChatwootConversation, Conversation, Delivery, Destination, Job, Message
from turns.store.models.conversation import new_id
from turns.store.notifications import Item, Notifications

Audience = Destination.Audience

_ITEMS_BY_AUDIENCE = {
    Audience.PROGRAM: Notifications.for_programs,
    Audience.STAFF: Notifications.for_staff,
    Audience.CUSTOMER: Notifications.for_customer,
}
_muted: ContextVar[bool] = ContextVar("muted", default=False)


@contextmanager
def muted() -> Iterator[None]:
    """Create no deliveries. For simulated conversations, such as drills and samples."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


def post(
    state: State, turn: str, events: Sequence[Event], messages: Sequence[Message], now: datetime
) -> list[str]:
    """Returns the jobs that are due at once. With no destination it costs one query."""
    if _muted.get() or not (events or messages):
        return []
    if not (destinations := all_destinations()):
        return []
    notifications, deliveries = Notifications(state, turn, events, messages, now), []
    for audience, items_of in _ITEMS_BY_AUDIENCE.items():
        if recipients := [each for each in destinations if each.audience == audience]:
            deliveries += [
                _delivery(item, each, state.conversation, now)
                for item in items_of(notifications)
                for each in recipients
            ]
    if desks := {each.id: each for each in destinations if each.audience == Audience.HELP_DESK}:
        for link in ChatwootConversation.objects.filter(conversation_id=state.conversation, inbox__in=desks):
            items = help_desk.items_for(link, notifications)
            deliveries += [_delivery(item, desks[link.inbox_id], state.conversation, now) for item in items]
    relayed = [each for each in deliveries if each.reaches_customer and each.audience == Audience.PROGRAM]
    if relayed and Conversation.objects.filter(id=state.conversation, has_own_channel=True).exists():
        for each in relayed:
            each.reaches_customer = False
    due = _enqueue(deliveries, state.conversation, now)
    if any(each.audience == Audience.STAFF for each in destinations):
        _withdraw_reminders(notifications)
    return due


def post_item(item: Item, destination: Destination, conversation: str, now: datetime) -> list[str]:
    """A delivery that no commit causes. The caller holds the conversation's lock."""
    return _enqueue([_delivery(item, destination, conversation, now)], conversation, now)


@transaction.atomic
def hold_after_restore() -> None:
    """What a backup shows as unsent may have gone out since, so none of it goes again by itself."""
    unsent = Delivery.objects.filter(status__in=Delivery.UNFINISHED)
    why = DeliveryReason.DATABASE_RESTORED()
    unsent.filter(audience=Audience.STAFF).update(status=Delivery.Status.SKIPPED, answer=why)
    unsent.update(status=Delivery.Status.UNKNOWN, in_doubt=True, answer=why)
    Job.objects.filter(kind=Job.Kind.DELIVER).delete()


def _enqueue(deliveries: list[Delivery], conversation: str, now: datetime) -> list[str]:
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)
    return ensure(conversation, Job.Kind.DELIVER, {each.lane: each.due_at for each in deliveries}, now)


def _delivery(item: Item, destination: Destination, conversation: str, now: datetime) -> Delivery:
    id = f"dlv_{digest(destination.id, item.topic, item.subject)[:24]}" if item.once else new_id("dlv")
    # Notices and mail keep no order. A reminder that is due in hours must not hold up the next notice.
    queue = conversation if destination.audience in (Audience.PROGRAM, Audience.HELP_DESK) else id
    is_message = item.topic in (Delivery.Topic.MESSAGE, Delivery.Topic.LATE_OUTCOME)
    return Delivery(
        id=id,
        conversation_id=conversation,
        destination=destination.id,
        audience=destination.audience,
        reaches_customer=destination.reaches_customers and is_message,
        lane=f"{destination.id}/{queue}",
        topic=item.topic,
        subject=item.subject,
        payload_json=json.dumps(item.payload, ensure_ascii=False, separators=(",", ":")),
        created_at=now,
        due_at=now + item.delay,
    )


def _withdraw_reminders(notifications: Notifications) -> None:
    if ended := [event.approval for event in notifications.events if isinstance(event, EndApproval)]:
        own = {"conversation_id": notifications.state.conversation}
        reminders = Delivery.objects.filter(
            **own, topic=Delivery.Topic.DEADLINE_NEARS, subject__in=ended, tries=0
        )
        Job.objects.filter(**own, kind=Job.Kind.DELIVER, subject__in=reminders.values("lane")).delete()
        reminders.delete()
