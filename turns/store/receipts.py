"""Delivery receipts. Every turn over the API reads and writes them, so this is SQL: see `statements`."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from turns.store import statements
from turns.store.models import Delivery, DeliveryReceipt, Message

_HANDED = (
    "SELECT handed FROM turns_handing JOIN turns_conversation ON id = conversation_id WHERE message IN ({})"
)
_IN_FLIGHT = (
    "SELECT 1 FROM turns_delivery "
    "WHERE conversation_id = %s AND status = %s AND topic = %s AND reaches_customer"
)
_ADVANCE = (
    "UPDATE turns_conversation SET handed = CASE WHEN handed < %s THEN %s ELSE handed END "
    "WHERE id = %s RETURNING id"
)


def handed_marks(messages: Sequence[Message]) -> list[int]:
    """`Conversation.handed`, once for each of these messages that has a receipt."""
    ids = [message.id for message in messages]
    return [handed for (handed,) in statements.run(_HANDED.format(statements.marks(ids)), *ids)]


def is_reply_in_flight(conversation_id: str) -> bool:
    return bool(statements.run(_IN_FLIGHT, conversation_id, Delivery.Status.SENDING, Delivery.Topic.MESSAGE))


@transaction.atomic
def add_receipts(messages: Sequence[Message], answerable: int, delivery: str, now: datetime) -> None:
    """`answerable` is the last input whose reply the customer can now answer."""
    own = messages[0].conversation_id
    # This takes the conversation's lock, and finds no row once it has been erased.
    if statements.run(_ADVANCE, answerable, answerable, own):
        rows = [
            DeliveryReceipt(conversation_id=own, message=each.id, delivery=delivery, at=now)
            for each in messages
        ]
        statements.insert(*rows, on_conflict="DO NOTHING")
