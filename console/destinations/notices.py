"""Staff notices by e-mail and chat. Each says what is waiting, with a link and no customer data."""

from datetime import datetime
from math import ceil

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from approvals import queue
from console.site.origin import link_for
from turns.channels.delivery.payloads import NoLongerNeeded
from turns.channels.interface import OutboundMessage
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import ApprovalRecord, AttemptRecord, Delivery, Destination, Input
from turns.store.models.conversation import new_id

Topic = Delivery.Topic

_PAGES = {
    Topic.APPROVAL_WAITS: "approvals:detail",
    Topic.DEADLINE_NEARS: "approvals:detail",
    Topic.PERSON_NEEDED: "conversations:detail",
    Topic.OUTCOME_UNKNOWN: "approvals:write",
    Topic.SETTLING_NEEDED: "approvals:write",
}


def compose_notice(
    delivery: Delivery, destination: Destination, now: datetime
) -> OutboundMessage | NoLongerNeeded:
    if is_stale(delivery, now):
        return NoLongerNeeded(DeliveryReason.NOTICE_OUTDATED())
    topic = Topic(delivery.topic)
    with translation.override(destination.language):
        path = reverse(_PAGES[topic], args=[delivery.subject])
        return _message(delivery.id, destination, str(topic.label), _sentence(delivery, now), path)


def sample_notice(destination: Destination) -> OutboundMessage:
    with translation.override(destination.language):
        sentence = _("This is a test. Notices from Warrant will arrive here.")
        return _message(
            new_id("dlv"), destination, _("A test notice"), sentence, reverse("approvals:attention")
        )


def _message(id: str, destination: Destination, title: str, sentence: str, path: str) -> OutboundMessage:
    link = link_for(destination, path)
    return OutboundMessage(id, destination.address, f"{sentence}\n{link}", f"[Warrant] {title}")


def _sentence(delivery: Delivery, now: datetime) -> str:
    match delivery.topic:
        case Topic.APPROVAL_WAITS:
            return _("An approval is waiting for a decision.")
        case Topic.DEADLINE_NEARS:
            left = ApprovalRecord.objects.get(id=delivery.subject).expires_at - now
            minutes = ceil(left.total_seconds() / 60)
            return ngettext(
                "An approval expires in %(minutes)d minute unless someone decides.",
                "An approval expires in %(minutes)d minutes unless someone decides.",
                minutes,
            ) % {"minutes": minutes}
        case Topic.PERSON_NEEDED:
            return _("A conversation was handed over, and the customer is waiting for a person.")
        case Topic.OUTCOME_UNKNOWN:
            return _("A write got no answer, and Warrant is still checking. Do not repeat it by hand.")
        case _:
            return _("Warrant cannot learn whether a write happened. Someone must look and settle it.")


def is_stale(notice: Delivery, now: datetime) -> bool:
    """Whether the notice's subject no longer needs anyone to act."""
    if notice.topic in (Topic.APPROVAL_WAITS, Topic.DEADLINE_NEARS):
        return not queue.waiting(now).filter(id=notice.subject).exists()
    if notice.topic == Topic.PERSON_NEEDED:
        since = Input.objects.filter(conversation_id=notice.subject, accepted_at__gt=notice.created_at)
        is_attended = since.filter(kind__in=("take_over", "operator_reply", "hand_back")).exists()
        return is_attended or notice.conversation.control != ControlMode.PERSON
    unknown = AttemptRecord.objects.filter(key=notice.subject, status=AttemptStatus.UNKNOWN)
    # Once a write needs a person, that notice replaces the earlier one that says to wait.
    return not unknown.filter(needs_person=notice.topic == Topic.SETTLING_NEEDED).exists()
