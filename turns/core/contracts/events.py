"""Every change of state. Events hold resolved values, so folding them needs no playbook and no clock."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.base import Record, Value
from turns.core.contracts.identity import Challenge, Proof
from turns.core.contracts.menus import Description, Menu
from turns.core.contracts.replies import Part
from turns.core.contracts.state import (
    Amendment,
    Approval,
    Attempt,
    Confirmation,
    Customer,
    Output,
    Question,
    Reading,
    Repair,
    Request,
    ResourceLook,
    Settled,
    Vote,
)
from turns.core.contracts.statuses import (
    ApprovalStatus,
    AttemptStatus,
    ControlMode,
    Lifecycle,
    Phase,
    StepStatus,
)

# Stored with each version. Raise it when an event's shape or meaning changes, and upgrade on read.
FORMAT = 1


class RequestEvent(Record):
    scope: str


class SlotEvent(Record):
    slot: str
    scope: str | None = None  # None is the conversation


# What the customer or a supervisor said of a value


class Inform(SlotEvent):
    type: Literal["inform"] = "inform"
    value: Value
    evidence: tuple[str, ...]
    recall: bool = False  # a later "that one" may point back to it


class Hold(Record):
    """A value that no open request takes yet; without one, a request has now taken it."""

    type: Literal["hold"] = "hold"
    slot: str
    value: Value = None
    evidence: tuple[str, ...] = ()


class Decline(SlotEvent):
    type: Literal["decline"] = "decline"
    evidence: str


class UseShorthand(RequestEvent):
    type: Literal["shorthand"] = "shorthand"
    slot: str
    evidence: str


class Describe(RequestEvent):
    type: Literal["describe"] = "describe"
    description: Description


class Offer(RequestEvent):
    """A pick slot's options as they stand, after trying a description against them if `tried` names one."""

    type: Literal["offer"] = "offer"
    slot: str
    menus: tuple[Menu, ...]
    tried: str | None = None


class Identify(Record):
    """A lookup found the customer, so the conversation is theirs from here on."""

    type: Literal["identify"] = "identify"
    customer: Customer


class Permit(Record):
    type: Literal["permit"] = "permit"
    permission: str
    granted: bool
    evidence: str


class Correct(SlotEvent):
    type: Literal["correct"] = "correct"
    of: Literal["slot"] = "slot"
    value: Value
    evidence: str
    by: str
    declined: bool = False


class CorrectPermission(Record):
    type: Literal["correct"] = "correct"
    of: Literal["permission"] = "permission"
    permission: str
    granted: bool | None
    evidence: str
    by: str


class CorrectRequest(RequestEvent):
    """Says that a supervisor is behind the opening, closing or lapse beside it."""

    type: Literal["correct"] = "correct"
    of: Literal["request"] = "request"
    change: Literal["start", "close", "unconfirm"]
    evidence: str
    by: str


class Enter(SlotEvent):
    """A value that a person typed in, when editing an approval or starting a task."""

    type: Literal["enter"] = "enter"
    value: Value
    evidence: str
    by: str | None = None  # who may not approve what rests on it; an edit settles that by itself


class Vouch(SlotEvent):
    """The channel's word on an identity slot. With no value, what the customer had typed there goes."""

    type: Literal["vouch"] = "vouch"
    value: Value
    evidence: str


class RefuseValue(SlotEvent):
    type: Literal["refuse_value"] = "refuse_value"
    value: Value
    reason: str
    restore: bool = False


# Proving a typed identity


class RequestCode(Record):
    type: Literal["request_code"] = "request_code"
    challenge: Challenge


class ResendCode(Record):
    """The customer asked for another code."""

    type: Literal["resend_code"] = "resend_code"


class RejectCode(Record):
    type: Literal["reject_code"] = "reject_code"
    evidence: str


class Prove(Record):
    type: Literal["prove"] = "prove"
    proof: Proof


# A request's course


class Open(RequestEvent):
    type: Literal["open"] = "open"
    task: str
    steps: int
    evidence: str | None = None
    by: str | None = None  # the person who started it for the customer
    repairs: Repair | None = None


class Reopen(Record):
    """A person has a closed request tried again, under a new scope."""

    type: Literal["reopen"] = "reopen"
    request: Request


class Resume(RequestEvent):
    """The request becomes the one in hand, and whatever stopped it is tried afresh."""

    type: Literal["resume"] = "resume"


class Advance(RequestEvent):
    type: Literal["advance"] = "advance"
    step: int
    phase: Phase
    status: StepStatus = StepStatus.IN_PROGRESS
    stop: str | None = None


class PassStep(RequestEvent):
    """Something was said or done at this step, so nothing up to it is tried again."""

    type: Literal["pass_step"] = "pass_step"
    step: int


class Close(RequestEvent):
    type: Literal["close"] = "close"
    lifecycle: Lifecycle
    reason: str
    step: int
    status: StepStatus
    evidence: str | None = None


class Repeat(RequestEvent):
    """This step reads once for each entry of a list, so its readings are kept side by side."""

    type: Literal["repeat"] = "repeat"
    step: int


class Observe(RequestEvent):
    type: Literal["observe"] = "observe"
    step: int
    reading: Reading


class Produce(RequestEvent):
    type: Literal["produce"] = "produce"
    step: int
    output: Output


class Look(RequestEvent):
    type: Literal["look"] = "look"
    look: ResourceLook
    stale: tuple[int, ...] = ()


class ScheduleRetry(RequestEvent):
    type: Literal["schedule_retry"] = "schedule_retry"
    step: int
    at: datetime


class CountRefusal(RequestEvent):
    type: Literal["count_refusal"] = "count_refusal"
    kept_earlier_at: int | None = None


class Remind(RequestEvent):
    type: Literal["remind"] = "remind"


# Consent and writes


class Confirm(RequestEvent):
    type: Literal["confirm"] = "confirm"
    confirmation: Confirmation


class Deny(RequestEvent):
    type: Literal["deny"] = "deny"
    basis: str
    evidence: str


class LapseConfirmation(RequestEvent):
    type: Literal["lapse_confirmation"] = "lapse_confirmation"
    reason: str


class Propose(RequestEvent):
    type: Literal["propose"] = "propose"
    approval: Approval


class CastVote(RequestEvent):
    type: Literal["vote"] = "vote"
    approval: str
    vote: Vote


class EndApproval(RequestEvent):
    type: Literal["end_approval"] = "end_approval"
    approval: str
    status: ApprovalStatus
    reason: str


class Amend(RequestEvent):
    type: Literal["amend"] = "amend"
    amendment: Amendment
    bar: tuple[str, ...] = ()


class AskCustomer(RequestEvent):
    type: Literal["ask_customer"] = "ask_customer"


class Intend(RequestEvent):
    type: Literal["intend"] = "intend"
    attempt: Attempt


class AttemptEvent(RequestEvent):
    key: str


class WithdrawIntent(AttemptEvent):
    type: Literal["withdraw_intent"] = "withdraw_intent"
    reason: str


class HoldUp(AttemptEvent):
    type: Literal["hold_up"] = "hold_up"
    reason: str


class StartAttempt(AttemptEvent):
    type: Literal["start_attempt"] = "start_attempt"


class DeferAttempt(AttemptEvent):
    """The other side applied nothing, so the write is an intent again, with the consent that it had."""

    type: Literal["defer_attempt"] = "defer_attempt"
    evidence: str
    until: datetime
    confirmation: Confirmation
    approval: Approval | None = None


class LoseTrack(AttemptEvent):
    """A call, a resend or a lookup ended without an answer."""

    type: Literal["outcome_unknown"] = "outcome_unknown"
    evidence: str
    needs_person: bool = False
    next_try: datetime | None = None


class Settle(AttemptEvent):
    type: Literal["settle"] = "settle"
    status: AttemptStatus
    evidence: str
    by_person: bool = False
    disprovable: Settled | None = None


class Contradict(Record):
    type: Literal["contradict"] = "contradict"
    key: str
    status: AttemptStatus
    evidence: str


# The conversation


class Hear(Record):
    type: Literal["hear"] = "hear"
    input: int
    misses: int = 0  # messages in a row that got nowhere


class DeferMessage(Record):
    """The assistant leaves this message unread until it has the conversation again."""

    type: Literal["defer_message"] = "defer_message"
    message: int


class MarkRead(Record):
    type: Literal["mark_read"] = "mark_read"
    message: int
    input: int  # that read it, or gave up on it


class Owe(Record):
    type: Literal["owe"] = "owe"
    part: Part


class Tell(Record):
    type: Literal["tell"] = "tell"
    question: Question | None = None
    standings: dict[str, str] = {}


class DropDraft(Record):
    type: Literal["drop_draft"] = "drop_draft"


class Withhold(Record):
    """What was owed could not be worded past the validator, and is given up."""

    type: Literal["withhold"] = "withhold"


class ChangeControl(Record):
    type: Literal["change_control"] = "change_control"
    mode: ControlMode
    reason: str
    evidence: str | None = None


class AdoptPlaybook(Record):
    type: Literal["adopt_playbook"] = "adopt_playbook"
    playbook: str
    forget: tuple[str, ...] = ()  # slots that it lacks, or types differently


Event = Annotated[
    Inform
    | Hold
    | Decline
    | UseShorthand
    | Describe
    | Offer
    | Identify
    | Permit
    | Annotated[Correct | CorrectPermission | CorrectRequest, Field(discriminator="of")]
    | Enter
    | Vouch
    | RefuseValue
    | RequestCode
    | ResendCode
    | RejectCode
    | Prove
    | Open
    | Reopen
    | Resume
    | Advance
    | PassStep
    | Close
    | Repeat
    | Observe
    | Produce
    | Look
    | ScheduleRetry
    | CountRefusal
    | Remind
    | Confirm
    | Deny
    | LapseConfirmation
    | Propose
    | CastVote
    | EndApproval
    | Amend
    | AskCustomer
    | Intend
    | WithdrawIntent
    | HoldUp
    | StartAttempt
    | DeferAttempt
    | LoseTrack
    | Settle
    | Contradict
    | Hear
    | DeferMessage
    | MarkRead
    | Owe
    | Tell
    | DropDraft
    | Withhold
    | ChangeControl
    | AdoptPlaybook,
    Field(discriminator="type"),
]
