"""Turns Chatwoot's events into inputs, each once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Literal

from django.db import IntegrityError, transaction
from django.db.models import Max

from turns.channels.chatwoot.events import RemoteConversation, RemoteMessage
from turns.channels.delivery.receipts import await_receipt
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import (
    ControlChange,
    CustomerMessage,
    Identification,
    Operator,
    OperatorReply,
    Refusal,
)
from turns.core.contracts.statuses import ControlMode
from turns.core.engine.channel_identity import identity_values
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import MAX_TEXT, BadTextError, check_text, submit, wake_workers
from turns.store.choices import UnknownChoiceError
from turns.store.help_desk import OPERATOR_ID, status_disagrees, status_item
from turns.store.inputs import start_conversation
from turns.store.late_replies import note_arrived
from turns.store.locks import load_conversation, locked
from turns.store.models import (
    ChatwootConversation,
    ChatwootInbox,
    Conversation,
    DeliveryReceipt,
    Input,
    Message,
    RememberedRequest,
)
from turns.store.outbox import post_item
from turns.store.playbooks import playbook_of

logger = logging.getLogger(__name__)

Link = ChatwootConversation

CHATWOOT = Operator(id=OPERATOR_ID, name="Chatwoot")
OTHER_WRITER, UNREADABLE = "OTHER_WRITER", "UNREADABLE"
# A shorter delay cannot be measured, because a webhook's timestamp is in whole seconds.
NOTICEABLE_DELAY = timedelta(seconds=2)


def message_created(inbox: ChatwootInbox, message: RemoteMessage, delay: timedelta) -> None:
    if message.sent_as and (link := _find(inbox, message.conversation)):
        with locked(link.conversation_id) as conversation:
            note_arrived(conversation, *message.sent_as)
    is_customers = message.message_type == "incoming"
    if message.private or not (is_customers or message.is_reply_by("user")):
        return
    key, link = digest(inbox.pk, message.id), _find(inbox, message.conversation)
    if link is None and is_customers and message.conversation.status == Link.PENDING and _is_new(key):
        link = _start(inbox, message)
    if link is None:
        return
    await_receipt(link.conversation_id)
    with _locked(link):
        if _remember(key, link):
            _follow_status(link, message.conversation)
            if is_customers:
                _customer_wrote(link, message, delay)
            else:
                _staff_wrote(link, message)


def message_updated(inbox: ChatwootInbox, message: RemoteMessage) -> None:
    if (choice := message.pressed_choice) and (link := _find(inbox, message.conversation)):
        await_receipt(link.conversation_id)
        with suppress(UnknownChoiceError), _locked(link):
            # Every later update of the message, such as its being read, repeats the press.
            if _remember(digest(inbox.pk, message.id, choice), link):
                _follow_status(link, message.conversation)
                _check_identity(link, message.conversation)
                submit(link.conversation_id, CustomerMessage(text="", choice=choice), site_ports())


def status_changed(inbox: ChatwootInbox, remote: RemoteConversation) -> None:
    if link := _find(inbox, remote):
        with _locked(link):
            _follow_status(link, remote, is_announced=True)
            _correct_status(link, inbox)


def _find(inbox: ChatwootInbox, remote: RemoteConversation) -> Link | None:
    return Link.objects.filter(inbox=inbox, number=remote.id).first()


def _start(inbox: ChatwootInbox, message: RemoteMessage) -> Link:
    remote = message.conversation
    try:
        with transaction.atomic():
            conversation = start_conversation(inbox.playbook, site_ports().now())
            Conversation.objects.filter(id=conversation.id).update(has_own_channel=True)
            return Link.objects.create(
                conversation=conversation,
                inbox=inbox,
                account=message.account.id,
                number=remote.id,
                has_buttons=remote.channel == "Channel::WebWidget",
            )
    except IntegrityError:  # another of its first messages came at the same time
        return Link.objects.get(inbox=inbox, number=remote.id)


@contextmanager
def _locked(link: Link) -> Iterator[None]:
    with locked(link.conversation_id):
        link.refresh_from_db()
        yield
        link.save()


def _is_new(key: str) -> bool:
    return not RememberedRequest.objects.filter(key=key).exists()


def _remember(key: str, link: Link) -> bool:
    """False for a repeat."""
    fields = {"conversation_id": link.conversation_id, "created_at": site_ports().now()}
    return RememberedRequest.objects.get_or_create(key=key, defaults=fields)[1]


def _follow_status(link: Link, remote: RemoteConversation, is_announced: bool = False) -> None:
    """Only a change counts: until Warrant's own hand-over arrives there, messages still say "pending"."""
    if remote.updated_at <= link.status_at:
        return
    has_changed = is_announced or remote.status != link.status
    missed_a_change = is_announced and remote.status == link.status
    link.status, link.status_at = remote.status, remote.updated_at
    if not has_changed:
        return
    is_own_change, link.requested_status = remote.status == link.requested_status, ""
    if not is_own_change and remote.status != "resolved":
        if missed_a_change:
            # People had it while Warrant was unreachable, so a yes may answer a question of theirs.
            _change_control(link, "take_over")
        _change_control(link, "hand_back" if remote.status == Link.PENDING else "take_over")


def _correct_status(link: Link, inbox: ChatwootInbox) -> None:
    """Changes on the two sides can cross, and leave the conversation where nobody answers it."""
    is_with_person, ports = _will_be_with_person(link), site_ports()
    if status_disagrees(link, is_with_person):
        item = status_item(link, is_with_person)
        due = post_item(item, inbox.destination, link.conversation_id, ports.now())
        transaction.on_commit(partial(wake_workers, due, ports))


def _change_control(
    link: Link, kind: Literal["take_over", "hand_back"], by: Operator = CHATWOOT, cause: str = ""
) -> None:
    if _will_be_with_person(link) != (kind == "take_over"):
        link.takeover_cause = cause
        submit(link.conversation_id, ControlChange(kind=kind, by=by), site_ports())


def _will_be_with_person(link: Link) -> bool:
    """Once its waiting inputs are processed."""
    conversation = load_conversation(link.conversation_id)
    waiting = Input.objects.filter(
        conversation=conversation, number__gt=conversation.worked, kind__in=("take_over", "hand_back")
    )
    last = waiting.order_by("number").last()
    return last.kind == "take_over" if last else conversation.control == ControlMode.PERSON


def _customer_wrote(link: Link, message: RemoteMessage, delay: timedelta) -> None:
    _check_identity(link, message.conversation)
    text, files = _storable(message.content), message.files
    if message.sender and message.sender.id != message.conversation.meta.sender.id:
        _change_control(link, "take_over", cause=OTHER_WRITER)  # such as someone on copy, who cannot consent
    elif not (text or files) or len(message.content or "") > MAX_TEXT:
        _change_control(link, "take_over", cause=UNREADABLE)  # it may be an objection
    if text or files:
        seen = _seen_before(link, delay) if delay >= NOTICEABLE_DELAY else None
        submit(link.conversation_id, CustomerMessage(text=text, attachments=files), site_ports(), seen=seen)


def _staff_wrote(link: Link, message: RemoteMessage) -> None:
    """It takes over, or a yes to this person's question could confirm the assistant's summary."""
    assert message.sender
    by = Operator(id=OPERATOR_ID, name=f"{_storable(message.sender.name)[:100]} (Chatwoot)".strip())
    _change_control(link, "take_over", by)
    if text := _storable(message.content):
        submit(link.conversation_id, OperatorReply(text=text, by=by), site_ports())


def _check_identity(link: Link, remote: RemoteConversation) -> None:
    slot, identifier, ports = link.inbox.identity_slot, remote.verified_identifier, site_ports()
    identity = digest(link.conversation_id, identifier)
    if link.identity and link.identity != identity:
        _change_control(link, "take_over", cause=OTHER_WRITER)
    elif slot and identifier and not link.identity:
        playbook = playbook_of(load_conversation(link.conversation_id).state.playbook)
        values = identity_values(playbook, {slot: identifier}, ports.now().date())
        if isinstance(values, Refusal):
            logger.warning("Chatwoot's identifier is no valid %s", slot, extra={"inbox": link.inbox_id})
            return
        link.identity = identity
        submit(link.conversation_id, Identification(values=values, voucher=CHATWOOT.name), ports)


def _seen_before(link: Link, delay: timedelta) -> int:
    """A yes that waited in Chatwoot's queue must not confirm a summary that was sent meanwhile."""
    own = {"conversation_id": link.conversation_id}
    receipts = DeliveryReceipt.objects.filter(**own, at__lte=site_ports().now() - delay)
    shown = Message.objects.filter(
        **own, role=Message.Role.ASSISTANT, id__in=receipts.values("message")
    ).aggregate(last=Max("input"))
    return min(int(shown["last"] or 0), load_conversation(link.conversation_id).handed)


def _storable(content: str | None) -> str:
    text = (content or "").replace("\0", "\N{REPLACEMENT CHARACTER}")
    try:
        return check_text(text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…")
    except BadTextError:
        return ""
