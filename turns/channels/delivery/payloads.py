"""Builds a delivery's outbound message at the time of sending, unless it is no longer needed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from turns.channels.interface import OutboundMessage
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Delivery, DeliveryReceipt, Destination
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
    """The text is the message that the validator passed, and the link of any article that it quotes."""
    mail = json.loads(delivery.payload_json)
    if DeliveryReceipt.objects.filter(message=delivery.subject).exists():
        return NoLongerNeeded(DeliveryReason.ALREADY_DELIVERED())
    if delivery.conversation.state.unread:
        return NoLongerNeeded(DeliveryReason.CUSTOMER_WROTE_SINCE())
    if customer_mailbox(delivery.conversation.state) != mail["to"]:
        return NoLongerNeeded(DeliveryReason.ADDRESS_CHANGED())
    return OutboundMessage(delivery.id, mail["to"], mail["text"], mail["subject"])
