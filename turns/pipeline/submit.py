"""The entry point for every input: check it, store it, and wake a worker."""

import logging
import unicodedata
from functools import partial

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, PermissionsMixin
from django.db import transaction

from turns.core.contracts.inputs import (
    AgentCall,
    AgentDraft,
    CustomerMessage,
    Operator,
    OperatorReply,
    Payload,
)
from turns.core.values.storable import UNSTORABLE
from turns.pipeline.ports import Ports
from turns.store.choices import label_of
from turns.store.inputs import accept
from turns.store.locks import locked
from turns.store.models import Conversation, Input

logger = logging.getLogger(__name__)

MAX_TEXT = 4000
MAX_WAITING = 50
# A write starts only when no message is waiting, so limit messages to keep it from starving.
MAX_AHEAD_OF_A_WRITE = 10


class BadTextError(ValueError):
    pass


class BacklogError(Exception):
    pass


def check_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise BadTextError(f"The text has {len(text):,} characters; the limit is {MAX_TEXT:,}.")
    if found := UNSTORABLE.search(text):
        what = "a NUL character" if found[0] == "\x00" else "half of a surrogate pair"
        raise BadTextError(f"The text contains {what} at position {found.start()}.")
    if all(
        unicodedata.category(character)[0] in "ZC" and unicodedata.category(character) != "Cn"
        for character in text
    ):
        raise BadTextError("The text is empty.")
    return text


def operator_of(user: AbstractBaseUser | AnonymousUser) -> Operator:
    supervises = isinstance(user, PermissionsMixin) and user.has_perm("turns.supervise")
    return Operator(id=str(user.pk), name=user.get_username(), supervises=supervises)


def submit(
    conversation_id: str, payload: Payload, ports: Ports, turn: str | None = None, seen: int | None = None
) -> Input:
    """Store an input. It begins a turn, unless `turn` names the one that it continues.

    For a message that was delayed, `seen` is the last input whose reply its writer could have read.
    A pressed choice that the conversation never offered raises `UnknownChoiceError`.
    """
    if isinstance(payload, CustomerMessage) and payload.choice is not None:
        payload = payload.replace(text=label_of(conversation_id, payload.choice))
    elif isinstance(payload, OperatorReply | AgentDraft) or (
        isinstance(payload, CustomerMessage) and (payload.text or not payload.attachments)
    ):
        check_text(payload.text)
    with locked(conversation_id) as conversation:
        if isinstance(payload, CustomerMessage | AgentCall | AgentDraft):
            _check_backlog(conversation)
        stored, due = accept(conversation, payload, ports.now(), turn, seen)
        transaction.on_commit(partial(wake_workers, due, ports))
    return stored


def _check_backlog(conversation: Conversation) -> None:
    if conversation.accepted - conversation.worked >= MAX_WAITING:
        raise BacklogError(f"{MAX_WAITING} messages of this conversation are waiting already.")
    for request in conversation.state.requests:
        attempt, look = request.attempt, request.look
        is_ready = attempt is not None and not attempt.started and not attempt.held_up
        if is_ready and look and conversation.accepted - look.input >= MAX_AHEAD_OF_A_WRITE:
            raise BacklogError("A write is waiting for this conversation's messages to be read.")


def wake_workers(keys: list[str], ports: Ports) -> None:
    for key in keys:
        try:
            ports.wake(key)
        except Exception:
            # Nothing is lost: the job's row is committed, and the sweep finds it.
            logger.exception("wake-up failed", extra={"job": key})
