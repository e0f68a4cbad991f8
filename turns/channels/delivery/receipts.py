"""Records that the customer's channel has a message. Only then is it delivered, and can a yes answer it."""

import time
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.utils import timezone

from turns.store.locks import release_connection
from turns.store.models import Conversation, Delivery, Message
from turns.store.receipts import add_receipts, handed_marks, is_reply_in_flight

RECEIPT_SECONDS = 2.0
SHOWN_HEADER = "Warrant-Shown"  # with "no", a program says that it takes a message without showing it


def record_fetched(messages: Iterable[Message]) -> None:
    """Record that the customer's channel has fetched these messages of one conversation."""
    outgoing = [message for message in messages if message.role != Message.Role.CUSTOMER]
    if not outgoing:
        return
    # Polling channels ask often, and on SQLite even an UPDATE of no rows takes the write lock.
    marks = handed_marks(outgoing)
    if len(marks) < len(outgoing) or marks[0] < _last_reply(outgoing):
        add_receipts(outgoing, _last_reply(outgoing), "", timezone.now())


def record_delivered(delivery: Delivery, now: datetime) -> None:
    messages = [Message.objects.get(id=delivery.subject)]
    # Nobody answers in the conversation from their mailbox, so an e-mail makes no question answerable.
    answerable = _last_reply(messages) if delivery.topic == Delivery.Topic.MESSAGE else 0
    add_receipts(messages, answerable, delivery.id, now)


def await_receipt(conversation_id: str) -> None:
    """Call it before accepting a customer's message, and outside any transaction.

    A receiver shows a question and answers 2xx at about the same moment, so the customer's yes can arrive
    before that 2xx is recorded. While the open question is in flight, this waits briefly for the record.
    """
    deadline = time.monotonic() + RECEIPT_SECONDS
    while (
        is_reply_in_flight(conversation_id)
        and _has_unseen_question(conversation_id)
        and time.monotonic() < deadline
    ):
        release_connection()
        time.sleep(0.02)


def _has_unseen_question(conversation_id: str) -> bool:
    conversation = Conversation.objects.filter(id=conversation_id).first()
    if conversation is None or (asked := conversation.state.asked) is None:
        return False
    return asked.kind in ("confirm", "permission") and asked.since > conversation.handed


def _last_reply(messages: Sequence[Message]) -> int:
    return max((each.input for each in messages if each.role == Message.Role.ASSISTANT), default=0)
