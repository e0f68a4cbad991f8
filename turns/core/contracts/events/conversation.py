"""Events for messages, replies and control of the conversation."""

from typing import Literal

from turns.core.contracts.base import Record
from turns.core.contracts.replies import Part
from turns.core.contracts.state import Question
from turns.core.contracts.statuses import ControlMode


class ReceiveMessage(Record):
    type: Literal["hear"] = "hear"
    input: int
    misses: int = 0  # consecutive messages that made no progress
    saw_question: bool = False  # it was written after the open question had been delivered
    doubted: int = 0  # the open question's new count of doubted yeses


class DeferMessage(Record):
    """Leave this message unread until the assistant is in control again."""

    type: Literal["defer_message"] = "defer_message"
    message: int


class MarkRead(Record):
    type: Literal["mark_read"] = "mark_read"
    message: int
    input: int  # the input that read it or gave up on it


class QueuePart(Record):
    type: Literal["owe"] = "owe"
    part: Part


class SendReply(Record):
    type: Literal["tell"] = "tell"
    question: Question | None = None
    standings: dict[str, str] = {}


class DropDraft(Record):
    type: Literal["drop_draft"] = "drop_draft"


class WithholdReply(Record):
    """The queued parts failed validation and are discarded."""

    type: Literal["withhold"] = "withhold"


class ChangeControl(Record):
    type: Literal["change_control"] = "change_control"
    mode: ControlMode
    reason: str
    evidence: str | None = None


class AdoptPlaybook(Record):
    type: Literal["adopt_playbook"] = "adopt_playbook"
    playbook: str
    forget: tuple[str, ...] = ()  # slots that the new version removes or redefines


class SetSalt(Record):
    type: Literal["set_salt"] = "set_salt"
    salt: str
