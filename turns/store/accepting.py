"""Starts conversations, and stores each input before any work is done on it."""

from datetime import datetime

from django.db import transaction

from turns.contracts.events import AdoptPlaybook
from turns.contracts.inputs import CustomerMessage, Payload
from turns.contracts.state import State
from turns.engine.merge import fold
from turns.store import playbooks
from turns.store.models import Conversation, Input, Job, Message, Version
from turns.store.models.conversation import new_id
from turns.store.models.history import EVENTS
from turns.store.scheduling import schedule


def start_conversation(playbook: str, now: datetime, conversation_id: str | None = None) -> Conversation:
    conversation_id = conversation_id or new_id("cnv")
    events = (AdoptPlaybook(playbook=playbooks.active_id(playbook)),)
    state_json = fold(State(conversation=conversation_id), events).model_dump_json()
    with transaction.atomic():
        conversation = Conversation.objects.create(
            id=conversation_id, playbook=playbook, created_at=now, updated_at=now, state_json=state_json
        )
        Version.objects.create(
            conversation=conversation,
            number=0,
            events_json=EVENTS.dump_json(events).decode(),
            state_json=state_json,
            created_at=now,
        )
    return conversation


def accept(
    conversation: Conversation, payload: Payload, now: datetime, turn: str | None
) -> tuple[Input, list[str]]:
    """Number and store an input, under the conversation's lock. Returns it, and the jobs to wake."""
    idle = conversation.worked == conversation.accepted
    conversation.accepted += 1
    conversation.updated_at = now
    if isinstance(payload, CustomerMessage):
        payload = payload.replace(seen=conversation.handed)
    stored = Input.objects.create(
        conversation=conversation,
        number=conversation.accepted,
        turn=turn or new_id("trn"),
        kind=payload.kind,
        payload_json=payload.model_dump_json(),
        accepted_at=now,
    )
    if isinstance(payload, CustomerMessage):
        add_message(conversation, stored, Message.Role.CUSTOMER, payload.text, now)
    conversation.save(update_fields=["accepted", "updated_at", "message_count"])
    # While inputs wait, their job exists: the commit that uses up the last of them removes it.
    return stored, schedule(conversation.id, Job.Kind.WORK, conversation.id, now, now) if idle else []


def add_message(
    conversation: Conversation, cause: Input, role: Message.Role, text: str, now: datetime, **rest: str
) -> Message:
    conversation.message_count += 1
    return Message.objects.create(
        id=new_id("msg"),
        conversation=conversation,
        number=conversation.message_count,
        role=role,
        text=text,
        turn=cause.turn,
        input=cause.number,
        created_at=now,
        **rest,
    )
