"""Sending to and polling a widget session's conversation."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q

from console.site.rate_limits.rates import Limit
from console.widget import ratings
from console.widget.errors import RefusedError
from console.widget.models import Site
from console.widget.sessions import Session
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import CustomerMessage, Identification
from turns.core.contracts.statuses import ControlMode
from turns.core.values.numbering import count_listed, without_listed_choices
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import submit
from turns.store.inputs import start_conversation
from turns.store.locks import locked
from turns.store.models import Conversation, Input, Message, Tombstone

PAGE_SIZE = 200
SEEN_AT_ONCE = 50  # so that a message costs the same however long the conversation is
KEPT_OPEN = timedelta(days=30)
# Nobody signs out of a chat that a code verified, and the computer may be shared.
VERIFIED_FOR = timedelta(minutes=30)

MESSAGES_PER_CONVERSATION = Limit("widget conversation", 20)
RATINGS_PER_CONVERSATION = Limit("widget ratings", 20)
MESSAGES_PER_ADDRESS = Limit("widget messages", 120)
STARTS_PER_ADDRESS = Limit("widget starts", 30, seconds=600)


def send(site: Site, session: Session, address: str, key: str, message: CustomerMessage, seen: int) -> None:
    """Store the message once per key. `seen` is the last message on screen when it was written."""
    conversation, turn = _conversation(session), _turn(session, key)
    stored = Input.objects.filter(turn=turn)
    if stored.exists():
        return
    MESSAGES_PER_CONVERSATION.spend(session.conversation_id)
    MESSAGES_PER_ADDRESS.spend(f"{site.id} {address}")
    if conversation:
        _mark_delivered(conversation, seen)
    elif message.choice:
        raise RefusedError(400, "choice", "This conversation has no messages yet.")
    else:
        STARTS_PER_ADDRESS.spend(f"{site.id} {address}")
        _start(site, session)
    with locked(session.conversation_id):
        if not stored.exists():
            submit(session.conversation_id, message, site_ports(), turn)


def poll(session: Session, after: int, seen: int, unsent: list[str]) -> dict[str, Any]:
    """The messages after `after`. Those that the browser lists as unsent include their key."""
    conversation = _conversation(session)
    if conversation is None:
        return {"messages": [], "more": False, "working": False}
    _mark_delivered(conversation, seen)
    keys = {_turn(session, key): key for key in unsent}
    rows = Message.objects.filter(conversation=conversation, number__gt=after).order_by("number")
    found = list(rows.defer("sentences_json")[:PAGE_SIZE]) if conversation.message_count > after else []
    rated = ratings.ratings_of(found)
    is_assistants = conversation.control == ControlMode.ASSISTANT
    return {
        "messages": [_shown(message, keys, rated) for message in found],
        "more": len(found) == PAGE_SIZE,
        "working": is_assistants and conversation.worked < conversation.accepted,
    }


def rate(session: Session, number: int, is_up: bool) -> None:
    if _conversation(session) is None:
        raise RefusedError(400, "number", "This conversation has no messages yet.")
    RATINGS_PER_CONVERSATION.spend(session.conversation_id)
    ratings.rate(session.conversation_id, number, is_up)


def _conversation(session: Session) -> Conversation | None:
    # This matches only the state's own key, because quotes in customer text are escaped.
    rows = Conversation.objects.annotate(is_verified=Q(state_json__contains='"proof":{'))
    conversation = rows.defer("state_json", "personal_json").filter(id=session.conversation_id).first()
    if conversation:
        is_over = conversation.updated_at < site_ports().now() - KEPT_OPEN or (
            conversation.is_verified and not session.identity and _is_abandoned(conversation, session)
        )
    else:
        is_over = Tombstone.objects.filter(conversation=session.conversation_id).exists()
    if is_over:
        raise RefusedError(410, "ended", "This conversation has ended.")
    return conversation


def _is_abandoned(conversation: Conversation, session: Session) -> bool:
    """Only a page that was already open may go on waiting for an outcome or a person's reply."""
    written = Message.objects.filter(conversation=conversation, role=Message.Role.CUSTOMER)
    deadline = written.values_list("created_at", flat=True).latest("number") + VERIFIED_FOR
    if session.began is None or session.began > deadline:
        return True
    if conversation.updated_at > site_ports().now() - VERIFIED_FOR:
        return False
    state = conversation.state
    is_waiting = any(request.approval or request.attempt for request in state.requests)
    return not (is_waiting or state.control is ControlMode.PERSON)


def _start(site: Site, session: Session) -> None:
    ports = site_ports()
    # Another tab, or a repeat of this request, may be starting it at this moment.
    with suppress(IntegrityError), transaction.atomic():
        start_conversation(site.playbook, ports.now(), session.conversation_id)
        Conversation.objects.filter(id=session.conversation_id).update(has_own_channel=True)
        if session.identity:
            submit(session.conversation_id, Identification(values=session.identity, voucher=site.name), ports)


def _mark_delivered(conversation: Conversation, seen: int) -> None:
    """Mark as delivered only what the browser reports showing, so a yes cannot confirm a lost reply."""
    if seen:
        shown = Message.objects.filter(conversation=conversation, number__range=(seen - SEEN_AT_ONCE, seen))
        record_fetched(shown.exclude(role=Message.Role.CUSTOMER).defer("text", "sentences_json"))


def _turn(session: Session, key: str) -> str:
    return f"trn_{digest(session.conversation_id, key)[:24]}"


def _shown(message: Message, keys: dict[str, str], rated: dict[str, str]) -> dict[str, Any]:
    text = without_listed_choices(message.text, message.choices)
    shown = {"number": message.number, "role": message.role, "text": text, "at": message.created_at}
    if message.choices:
        shown |= {
            "choices": [each.model_dump() for each in message.choices],
            "listed": count_listed(message.text, message.choices),
        }
    if links := [{"title": each.title, "url": each.url} for each in message.sources if each.url]:
        shown["sources"] = links
    if message.role == Message.Role.CUSTOMER and message.turn in keys:
        shown["key"] = keys[message.turn]
    if message.id in rated:
        shown["rating"] = rated[message.id]
    return shown
