"""Who did what. An entry holds ids and codes, never a customer's values, so it can outlive an erasure."""

from django.utils import timezone
from pydantic import ValidationError

from turns.core.contracts.inputs import Decision, Operator, Payload, Refusal
from turns.core.contracts.trace import Result
from turns.core.reasons.audit import AuditReason
from turns.store.models import AuditEntry, Input

COMMAND_LINE = Operator(id="", name="(command line)")


def audit(
    by: Operator, act: AuditEntry.Act, subject: object = "", conversation: str = "", detail: str = ""
) -> None:
    AuditEntry.objects.create(
        at=timezone.now(),
        actor=by.name,
        actor_id=by.id,
        act=act,
        subject=str(subject),
        conversation=conversation,
        detail=detail,
    )


def audit_input(stored: Input, result: Result, refusal: Refusal | None) -> None:
    """Log an input from staff when it is committed, since only then is it known whether it took effect."""
    try:
        payload = stored.arrival.payload
    except ValidationError:
        return  # it was parked for being unreadable
    if by := getattr(payload, "by", None):
        act, detail = AuditEntry.Act(payload.kind), _detail(payload)
        if refusal or result is Result.PARKED:
            refused = AuditReason.REFUSED(kind=payload.kind, code=refusal.code if refusal else "PARKED")
            act, detail = AuditEntry.Act.REFUSED, refused
        audit(by, act, stored.turn, stored.conversation_id, detail)


def _detail(payload: Payload) -> str:
    if isinstance(payload, Decision):
        if payload.approve:
            return AuditReason.APPROVED(approval=payload.approval)
        return AuditReason.REJECTED(approval=payload.approval)
    return getattr(payload, "approval", None) or getattr(payload, "key", "")
