"""Inputs: everything that can change a conversation."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.attachments import Attachment
from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.identity import CodeEntry
from turns.core.reasons.field import ReasonText


class Operator(Record):
    """A signed-in person, named as they were at the time."""

    id: str
    name: str
    supervises: bool = False


class CustomerMessage(Record):
    """A `reread` repeats a message that arrived while staff were in control."""

    kind: Literal["message", "reread"] = "message"
    text: str
    # The last input whose reply had been delivered to the customer when this was accepted.
    seen: int = 0
    late_replies: int = 0  # other messages that may have reached them after the open question
    code: CodeEntry | None = None  # set when it is accepted, as a code is taken out of the text
    answered: bool = False  # of a reread: staff have replied to it
    choice: str | None = None  # the id of a pressed choice; `submit` sets the text to its label
    attachments: tuple[Attachment, ...] = ()  # with these, the text may be empty


class Decision(Record):
    kind: Literal["decision"] = "decision"
    approval: str
    approve: bool
    by: Operator
    reason: str = ""
    comment: str = ""
    read_through: int = 0  # they have read the customer's messages up to this input
    limit: str | None = None  # the highest running total that they may approve


class WithdrawVote(Record):
    """An approver takes their vote back, while the approval still waits for another."""

    kind: Literal["withdraw_vote"] = "withdraw_vote"
    approval: str
    by: Operator


class Edit(Record):
    """An approver's new values for the editable slots of a pending approval."""

    kind: Literal["edit"] = "edit"
    approval: str
    values: dict[str, Value]
    by: Operator
    comment: str = ""
    limit: str | None = None


class Change(Record):
    slot: str
    value: Value
    scope: str | None = None
    declined: bool = False  # with no value


class Correction(Record):
    kind: Literal["correction"] = "correction"
    base_version: int
    reason: str
    changes: tuple[Change, ...]
    by: Operator
    permissions: dict[str, bool | None] = {}
    unconfirm: tuple[str, ...] = ()  # scopes whose confirmation is withdrawn
    close: tuple[str, ...] = ()  # scopes of requests that were misread
    start: str | None = None  # the task that was meant


class CarriedValue(Record):
    slot: str
    value: Value
    evidence: tuple[str, ...]


class Compensation(Record):
    """Start the task that compensates a write. Carries the write's data that has left the state."""

    kind: Literal["compensation"] = "compensation"
    key: str
    tool: str
    receipt: str
    values: tuple[CarriedValue, ...]
    by: Operator
    # As in `Repair`.
    scope: str | None = None
    sent: dict[str, Value] = {}
    outdated: tuple[str, ...] = ()


class Retraction(Record):
    """Asks for a message that corrects an earlier one about a slot."""

    kind: Literal["retraction"] = "retraction"
    message: str
    scope: str | None
    slot: str
    by: Operator
    values: tuple[CarriedValue, ...] = ()  # the corrected value, if its request has left the state
    after_write: bool = False  # a write used the wrong value, and has not been compensated


class WriteStart(Record):
    """The consent that starting a write consumed, kept so that an unapplied write can be retried."""

    deferrals: int
    confirmation: dict[str, Value]
    approval: dict[str, Value] | None


class WriteOutcome(Record):
    kind: Literal["outcome"] = "outcome"
    observation: Observation
    start: WriteStart | None = None  # with a first send that may be retried


class Settlement(Record):
    """A person's decision on a write whose outcome could not be looked up."""

    kind: Literal["settlement"] = "settlement"
    key: str
    happened: bool
    grounds: str
    by: Operator


class WriteDelay(Record):
    """Why an intent could not start: its resource is busy, its lookups are stale, or writes are paused."""

    kind: Literal["holdup"] = "holdup"
    key: str
    cause: Literal["busy", "stale", "paused"]


class Restored(Record):
    """The database was restored from a backup, so any open write may have been sent since."""

    kind: Literal["restored"] = "restored"


class Wake(Record):
    """A timer fired: an approval's deadline or a lookup retry."""

    kind: Literal["wake"] = "wake"


class ControlChange(Record):
    kind: Literal["take_over", "hand_back"]
    by: Operator
    # With a takeover: the active playbook version. Requests from other versions are handed over to staff.
    new_playbook: str | None = None


class OperatorReply(Record):
    kind: Literal["operator_reply"] = "operator_reply"
    text: str
    by: Operator
    approval: str | None = None  # set for an approver's question, which needs no takeover


class StartTask(Record):
    kind: Literal["start_task"] = "start_task"
    task: str
    values: dict[str, Value]
    by: Operator


class CloseRequest(Record):
    """A person has dealt with the request outside Warrant."""

    kind: Literal["close_request"] = "close_request"
    scope: str
    note: str
    by: Operator


class Identification(Record):
    """Who the channel says that the customer is: values for the playbook's identity slots."""

    kind: Literal["identification"] = "identification"
    values: dict[str, Value]
    voucher: str  # the name of the API key or site that vouches for them


class RetryStep(Record):
    """Reset a request's stopped step to pending. A closed request is included, as the state lacks it."""

    kind: Literal["retry_step"] = "retry_step"
    scope: str
    by: Operator
    closed: dict[str, Value] | None = None
    playbook: str | None = None  # the version that the closed request ran under


class AgentCall(Record):
    """A tool call that an outside agent proposes."""

    kind: Literal["call"] = "call"
    tool: str
    arguments: dict[str, Value] = {}
    agent: str = "unnamed"  # the name of its key


class AgentDraft(Record):
    """A reply that an outside agent proposes."""

    kind: Literal["draft"] = "draft"
    text: str
    agent: str = "unnamed"


Payload = Annotated[
    CustomerMessage
    | AgentCall
    | AgentDraft
    | Identification
    | Decision
    | WithdrawVote
    | Correction
    | WriteOutcome
    | Settlement
    | WriteDelay
    | Restored
    | Wake
    | ControlChange
    | OperatorReply
    | Compensation
    | Retraction
    | Edit
    | StartTask
    | RetryStep
    | CloseRequest,
    Field(discriminator="kind"),
]


class AcceptedInput(Record):
    """An input with its number and the time it was accepted."""

    number: int
    accepted_at: datetime
    payload: Payload


class Refusal(Record):
    """Why an input was not applied."""

    code: str
    why: ReasonText
