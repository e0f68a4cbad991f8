"""Starts conversations, and stores each input before any work is done on it."""

from datetime import datetime

from django.db import transaction

from turns.core.contracts.events import AdoptPlaybook, Event, SetSalt, StartAgent
from turns.core.contracts.inputs import CustomerMessage, Payload
from turns.core.contracts.state import State
from turns.core.engine.merge import fold
from turns.store import codecs, hash_chain, playbooks, statements
from turns.store.identity_codes import take_code
from turns.store.jobs import schedule
from turns.store.keyed_digest import keyed_digest
from turns.store.late_replies import count_late_replies
from turns.store.models import Conversation, Input, Job, Message, Version
from turns.store.models.conversation import new_id


def start_conversation(
    playbook: str, now: datetime, conversation_id: str | None = None, *, agent: bool = False
) -> Conversation:
    conversation_id = conversation_id or new_id("cnv")
    events: tuple[Event, ...] = (
        AdoptPlaybook(playbook=playbooks.active_id(playbook)),
        # Not random: a conversation that a restore lost, and that starts again, must repeat its keys.
        SetSalt(salt=keyed_digest("salt", conversation_id)),
        *([StartAgent()] if agent else []),
    )
    state_json = codecs.STATE.encode(fold(State(conversation=conversation_id), events))
    conversation = Conversation(
        id=conversation_id, playbook=playbook, created_at=now, updated_at=now, state_json=state_json
    )
    first = Version(number=0, events_json=codecs.EVENTS.encode(events), state_json=state_json, created_at=now)
    with transaction.atomic():
        statements.insert(conversation)
        hash_chain.append(conversation, first)
        statements.update(conversation, *hash_chain.HEAD)
    return conversation


def accept(
    conversation: Conversation, payload: Payload, now: datetime, turn: str | None, seen: int | None = None
) -> tuple[Input, list[str]]:
    """Number and store an input, under the conversation's lock. Returns it, and the jobs to wake."""
    idle = conversation.worked == conversation.accepted
    conversation.accepted += 1
    conversation.updated_at = now
    if isinstance(payload, CustomerMessage) and payload.kind == "message":
        if payload.choice is None:
            payload = take_code(conversation, payload, now)
            payload = payload.replace(late_replies=count_late_replies(conversation))
        payload = payload.replace(seen=conversation.handed if seen is None else seen)
    stored = Input(
        number=conversation.accepted,
        turn=turn or new_id("trn"),
        kind=payload.kind,
        payload_json=codecs.PAYLOAD.encode(payload),
        accepted_at=now,
    )
    hash_chain.append(conversation, stored)
    if isinstance(payload, CustomerMessage) and payload.kind == "message":
        files = codecs.ATTACHMENTS.encode(payload.attachments) if payload.attachments else "[]"
        add_message(conversation, stored, Message.Role.CUSTOMER, payload.text, now, attachments_json=files)
    statements.update(conversation, "accepted", "updated_at", "message_count", "last_role", *hash_chain.HEAD)
    # While inputs wait, their job exists: the commit that processes the last of them removes it.
    return stored, schedule(conversation.id, Job.Kind.WORK, conversation.id, now, now) if idle else []


def accept_reread(conversation: Conversation, number: int, working: int, now: datetime) -> None:
    """Queue an unread message again, in its own turn, unless one is queued after the input in progress."""
    inputs = Input.objects.filter(conversation=conversation)
    if inputs.filter(kind="reread", number__gt=working).exists():
        return
    original = inputs.get(number=number)
    message = original.arrival.payload
    assert isinstance(message, CustomerMessage)
    replies = Message.objects.filter(conversation=conversation, role=Message.Role.OPERATOR, input__gt=number)
    # It was written to a person, so with `seen` at 0 a yes in it confirms nothing.
    accept(
        conversation, message.replace(kind="reread", seen=0, answered=replies.exists()), now, original.turn
    )


def add_message(
    conversation: Conversation, cause: Input, role: Message.Role, text: str, now: datetime, **rest: str
) -> Message:
    conversation.message_count += 1
    conversation.last_role = role
    message = Message(
        id=new_id("msg"),
        number=conversation.message_count,
        role=role,
        text=text,
        turn=cause.turn,
        input=cause.number,
        created_at=now,
        **rest,
    )
    hash_chain.append(conversation, message)
    return message
