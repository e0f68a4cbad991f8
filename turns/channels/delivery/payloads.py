"""Builds a delivery's outbound message at the time of sending, unless it is no longer needed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_noop

from turns.channels.interface import OutboundMessage
from turns.store.models import Delivery, Destination, Handing
from turns.store.notifications import customer_mailbox


@dataclass(frozen=True)
class NoLongerNeeded:
    why: str


Composer = Callable[[Delivery, Destination, datetime], OutboundMessage | NoLongerNeeded]


def compose_event(
    delivery: Delivery, destination: Destination, now: datetime
) -> OutboundMessage | NoLongerNeeded:
    return OutboundMessage(delivery.id, destination.address, delivery.payload_json)


def compose_late_outcome(
    delivery: Delivery, destination: Destination, now: datetime
) -> OutboundMessage | NoLongerNeeded:
    """The text is the message that the validator passed, with nothing added."""
    mail = json.loads(delivery.payload_json)
    if Handing.objects.filter(message=delivery.subject).exists():
        return NoLongerNeeded(gettext_noop("The customer's channel has the message."))
    if delivery.conversation.state.unread:
        return NoLongerNeeded(gettext_noop("The customer has written since, and may have refused e-mail."))
    if customer_mailbox(delivery.conversation.state) != mail["to"]:
        return NoLongerNeeded(gettext_noop("The address was changed, or the customer has refused e-mail."))
    return OutboundMessage(delivery.id, mail["to"], mail["text"], mail["subject"])
