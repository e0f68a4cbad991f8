"""What a commit sends to the help desk that its conversation came from."""

from collections.abc import Iterator

from turns.core.contracts import events as e
from turns.core.contracts.statuses import ControlMode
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
    for event in commit.events:
        if isinstance(event, e.Propose):
            yield Item(Topic.APPROVAL_REQUESTED, event.approval.id)
        elif isinstance(event, e.EndApproval):
            yield Item(Topic.APPROVAL_ENDED, event.approval, {"status": event.status.value})
    for change in [event for event in commit.events if isinstance(event, e.ChangeControl)][-1:]:
        to_person = change.mode is ControlMode.PERSON
        began_there = _began_in_help_desk(commit.turn)
        if to_person:
            reason = (began_there and link.takeover_cause) or change.reason
            yield Item(Topic.PERSON_NEEDED, link.conversation_id, {"reason": reason})
        if not began_there or (to_person and link.status == link.PENDING):
            yield Item(Topic.HANDED_OVER if to_person else Topic.HANDED_BACK, link.conversation_id)


def _began_in_help_desk(turn: str) -> bool:
    inputs = Input.objects.filter(turn=turn, kind__in=("take_over", "hand_back", "operator_reply"))
    operators = (getattr(each.arrival.payload, "by", None) for each in inputs)
    return any(by and by.id == OPERATOR_ID for by in operators)
