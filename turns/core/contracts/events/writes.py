"""Events for confirmations, approvals and writes."""

from datetime import datetime
from typing import Literal

from turns.core.contracts.base import Record
from turns.core.contracts.events.base import RequestEvent
from turns.core.contracts.state import Amendment, Approval, Attempt, Confirmation, Settled, Vote
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus


class Confirm(RequestEvent):
    type: Literal["confirm"] = "confirm"
    confirmation: Confirmation


class Deny(RequestEvent):
    type: Literal["deny"] = "deny"
    basis: str
    evidence: str


class CancelConfirmation(RequestEvent):
    type: Literal["lapse_confirmation"] = "lapse_confirmation"
    reason: str


class Propose(RequestEvent):
    type: Literal["propose"] = "propose"
    approval: Approval


class CastVote(RequestEvent):
    type: Literal["vote"] = "vote"
    approval: str
    vote: Vote


class RemoveVote(RequestEvent):
    type: Literal["remove_vote"] = "remove_vote"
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
    input: int = 0


class CreateIntent(RequestEvent):
    type: Literal["intend"] = "intend"
    attempt: Attempt


class AttemptEvent(RequestEvent):
    key: str


class WithdrawIntent(AttemptEvent):
    type: Literal["withdraw_intent"] = "withdraw_intent"
    reason: str


class DelayAttempt(AttemptEvent):
    type: Literal["hold_up"] = "hold_up"
    reason: str


class StartAttempt(AttemptEvent):
    type: Literal["start_attempt"] = "start_attempt"


class CancelRetry(AttemptEvent):
    """Consent was revoked too late to stop this send. If it applies nothing, it is not repeated."""

    type: Literal["cancel_retry"] = "cancel_retry"
    reason: str


class DeferAttempt(AttemptEvent):
    """The remote system applied nothing, so the write becomes an intent again and keeps its consent."""

    type: Literal["defer_attempt"] = "defer_attempt"
    evidence: str
    until: datetime
    confirmation: Confirmation
    approval: Approval | None = None


class MarkOutcomeUnknown(AttemptEvent):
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
