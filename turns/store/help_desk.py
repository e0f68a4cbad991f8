"""What a commit sends to the help desk that its conversation came from."""

from collections.abc import Iterator

from django.db.models import F

from turns.core.contracts import events as e
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.store.models import ChatwootConversation, Input, Message
from turns.store.notifications import Item, Notifications, Topic
from turns.store.receipts import add_receipts

OPERATOR_ID = "help_desk"  # of everyone who acts there, since they are not Warrant's users


def items_for(link: ChatwootConversation, commit: Notifications) -> Iterator[Item]:
    """The reply comes first and a change of status last, so that whoever takes over sees the rest."""
    for message in commit.messages:
        if message.role == Message.Role.OPERATOR and _began_in_help_desk(commit.turn):
            add_receipts([message], 0, "", commit.now)  # it was written there, so the customer has it
        else:
            yield Item(Topic.MESSAGE, message.id, {"text": message.text})
    yield from _notes(commit)
    for change in [event for event in commit.events if isinstance(event, e.ChangeControl)][-1:]:
        to_person = change.mode is ControlMode.PERSON
        began_there = _began_in_help_desk(commit.turn)
        if began_there and _is_waiting("hand_back" if to_person else "take_over", link, commit.turn):
            return  # a change of status now would undo what staff have done since
        if to_person:
            reason = (began_there and link.takeover_cause) or change.reason
            yield Item(Topic.PERSON_NEEDED, link.conversation_id, {"reason": reason})
        if not began_there or status_disagrees(link, to_person):
            yield status_item(link, to_person)


def status_disagrees(link: ChatwootConversation, is_with_person: bool) -> bool:
    return link.status == (link.PENDING if is_with_person else link.OPEN)


def status_item(link: ChatwootConversation, to_person: bool) -> Item:
    return Item(Topic.HANDED_OVER if to_person else Topic.HANDED_BACK, link.conversation_id)


def _notes(commit: Notifications) -> Iterator[Item]:
    # The assistant then reports no outcome, and staff would take "approved" for "done".
    is_with_person = commit.state.control is ControlMode.PERSON
    for event in commit.events:
        match event:
            case e.Propose():
                yield Item(Topic.APPROVAL_REQUESTED, event.approval.id)
            case e.EndApproval():
                yield Item(Topic.APPROVAL_ENDED, event.approval, {"status": event.status.value})
            case e.Settle() | e.Contradict() if is_with_person:
                yield Item(Topic.OUTCOME, event.key, {"status": event.status.value})
            case e.MarkOutcomeUnknown() if is_with_person:
                unknown = AttemptStatus.UNKNOWN.value
                yield Item(Topic.OUTCOME_UNKNOWN, event.key, {"status": unknown}, once=True)


def _is_waiting(kind: str, link: ChatwootConversation, turn: str) -> bool:
    waiting = Input.objects.filter(conversation_id=link.conversation_id, number__gt=F("conversation__worked"))
    return waiting.filter(kind=kind).exclude(turn=turn).exists()


def _began_in_help_desk(turn: str) -> bool:
    inputs = Input.objects.filter(turn=turn, kind__in=("take_over", "hand_back", "operator_reply"))
    operators = (getattr(each.arrival.payload, "by", None) for each in inputs)
    return any(by and by.id == OPERATOR_ID for by in operators)
