from datetime import datetime
from math import ceil

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from console.destinations.notices.staleness import is_stale
from turns.channels.delivery.payloads import NoLongerNeeded
from turns.channels.interface import OutboundMessage
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import ApprovalRecord, Delivery, Destination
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


def trial_notice(destination: Destination) -> OutboundMessage:
    with translation.override(destination.language):
        sentence = _("This is a test. Notices from Warrant will arrive here.")
        return _message(
            new_id("dlv"), destination, _("A test notice"), sentence, reverse("approvals:attention")
        )


def _message(id: str, destination: Destination, title: str, sentence: str, path: str) -> OutboundMessage:
    link = f"{settings.WARRANT_PUBLIC_URL or destination.origin}{path}"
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
