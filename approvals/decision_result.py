"""The votes on an approval and their result. Approved does not mean that the write succeeded."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from approvals.available_actions import status_of
from approvals.votes import Reason
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import Decision, Edit
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.core.engine.unread import blocks_write
from turns.core.engine.untold import untold_scopes
from turns.store.models import ApprovalRecord, AttemptRecord, Input

_TONES = {
    "done": "success",
    "pending": "info",
    "rejected": "info",
    "under_way": "info",
    "failed": "error",
}


@dataclass(frozen=True)
class CastVote:
    decision: Decision
    at: datetime
    turn: str

    @property
    def reason(self) -> str:
        return str(dict(Reason.choices).get(self.decision.reason, self.decision.reason))


@dataclass(frozen=True)
class DecisionResult:
    kind: str  # the approval's status or, once approved, its write's status
    missing: int  # approvers still needed
    reason: str
    attempt: AttemptRecord | None = None
    is_untold: bool = False  # a takeover keeps the assistant from telling the customer

    @property
    def tone(self) -> str:
        tone = _TONES.get(self.kind, "warning")
        return "warning" if self.is_untold and tone != "error" else tone


def votes_on(record: ApprovalRecord) -> list[CastVote]:
    numbers = [input_number_of(vote.evidence) for vote in record.approval.votes]
    inputs = Input.objects.filter(conversation_id=record.conversation_id, number__in=numbers)
    votes = []
    for stored in inputs.order_by("number"):
        payload = stored.arrival.payload
        if isinstance(payload, Edit):  # lowering the amount counts as approving
            payload = Decision(approval=record.id, approve=True, by=payload.by, comment=payload.comment)
        if isinstance(payload, Decision):
            votes.append(CastVote(payload, stored.accepted_at, stored.turn))
    return votes


def last_votes(records: Iterable[ApprovalRecord]) -> dict[str, CastVote]:
    """By approval, in one query. The last vote on a rejected approval is the rejection."""
    wanted = {
        (record.conversation_id, input_number_of(vote.evidence)): record.id
        for record in records
        for vote in record.approval.votes[-1:]
    }
    conversations, numbers = {each for each, _ in wanted}, {number for _, number in wanted}
    return {
        id: CastVote(payload, stored.accepted_at, stored.turn)
        for stored in Input.objects.filter(conversation_id__in=conversations, number__in=numbers)
        if (id := wanted.get((stored.conversation_id, stored.number)))
        and isinstance(payload := stored.arrival.payload, Decision)
    }


def decision_result_of(record: ApprovalRecord, now: datetime) -> DecisionResult:
    status, approval, state = status_of(record, now), record.approval, record.conversation.state
    untold = status is not ApprovalStatus.PENDING and record.scope in untold_scopes(state)
    if status is not ApprovalStatus.APPROVED:
        return DecisionResult(status, approval.needed - len(approval.votes), record.reason, None, untold)
    attempt = _attempt_of(record)
    request = state.request(record.scope)
    if request and request.approval and request.approval.id == record.id and blocks_write(state, request):
        return DecisionResult("unread", 0, record.reason)
    return DecisionResult(_write_status(attempt), 0, record.reason, attempt, untold)


def _attempt_of(record: ApprovalRecord) -> AttemptRecord | None:
    write = record.approval.write
    attempts = AttemptRecord.objects.filter(
        conversation_id=record.conversation_id, scope=record.scope, intended_at__gte=record.created_at
    )
    return next((a for a in attempts if (a.write.step, a.write.values) == (write.step, write.values)), None)


def _write_status(attempt: AttemptRecord | None) -> str:
    if attempt is None:
        return "not_sent"
    if attempt.status == AttemptStatus.PENDING:
        return "held_up" if attempt.held_up and not attempt.started_at else "under_way"
    if attempt.status == AttemptStatus.UNKNOWN:
        return "needs_settling" if attempt.needs_person else "being_confirmed"
    return "done" if attempt.status == AttemptStatus.SUCCESS else "failed"
