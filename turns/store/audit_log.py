"""Who did what. An entry holds ids and codes, never a customer's values, so it can outlive an erasure."""

from django.utils import timezone

from turns.core.contracts.inputs import Operator
from turns.store.models import AuditEntry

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
