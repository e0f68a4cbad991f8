"""The customer's recent messages and other actions, shown on an approval's card."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from approvals.available_actions import status_of
from approvals.display import consequence_of
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.statuses import ApprovalStatus, ControlMode
from turns.privacy.customer_search import of_same_customer
from turns.store.models import ApprovalRecord, AttemptRecord, Message
from turns.store.playbooks import playbook_of

RECENT_MESSAGES = 8
EARLIER_ACTIONS = 8


@dataclass(frozen=True)
class Action:
    what: str
    status: str  # the write's status, or the approval's if it led to no write
    is_write: bool
    at: datetime
    conversation_id: str


def recent_messages(conversation_id: str) -> list[Message]:
    newest = Message.objects.filter(conversation_id=conversation_id).order_by("-number")
    return list(newest[:RECENT_MESSAGES])[::-1]


def earlier_messages_with_attachments(conversation_id: str) -> list[Message]:
    """A photo of the damage is often sent long before the confirmation."""
    own = Message.objects.filter(conversation_id=conversation_id)
    recent = own.order_by("-number").values("number")[:RECENT_MESSAGES]
    return list(own.exclude(attachments_json="[]").exclude(number__in=recent).order_by("number"))


@dataclass(frozen=True)
class LaterMessages:
    """What the customer has written since confirming, with what staff replied."""

    messages: list[Message]
    unread: list[Message]  # not read by the assistant, so an approver must read them


def since_confirming(record: ApprovalRecord) -> LaterMessages | None:
    state = record.conversation.state
    request = state.request(record.scope)
    if not (request and request.confirmation and request.approval and request.approval.id == record.id):
        return None
    later = Message.objects.filter(
        conversation_id=record.conversation_id, input__gt=input_number_of(request.confirmation.evidence)
    )
    messages = list(later.exclude(role=Message.Role.ASSISTANT).order_by("number"))
    theirs = [each for each in messages if each.role == Message.Role.CUSTOMER]
    with_person = state.control is ControlMode.PERSON
    held = (*state.unread, *request.unread)
    unread = [m for m in theirs if m.input in held or (with_person and m.input > state.last_message)]
    return LaterMessages(messages, unread) if theirs else None


def other_actions(record: ApprovalRecord, now: datetime) -> list[Action]:
    """Newest first, across conversations. Returns one extra row to signal that there are more."""
    theirs = Q(conversation__in=of_same_customer(record.conversation))
    own_write = Q(conversation_id=record.conversation_id, scope=record.scope, tool=record.tool)
    writes = AttemptRecord.objects.filter(theirs).exclude(own_write, intended_at__gte=record.created_at)
    asked = (
        ApprovalRecord.objects.filter(theirs).exclude(id=record.id).exclude(status=ApprovalStatus.APPROVED)
    )
    actions = [
        Action(
            consequence_of(each.write, playbook_of(each.playbook_id)),
            each.status,
            True,
            each.intended_at,
            each.conversation_id,
        )
        for each in writes.order_by("-intended_at")[: EARLIER_ACTIONS + 1]
    ] + [
        Action(
            consequence_of(each.approval.write, playbook_of(each.playbook_id)),
            status_of(each, now),
            False,
            each.created_at,
            each.conversation_id,
        )
        for each in asked.order_by("-created_at")[: EARLIER_ACTIONS + 1]
    ]
    return sorted(actions, key=lambda action: action.at, reverse=True)[: EARLIER_ACTIONS + 1]
