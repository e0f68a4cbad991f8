"""Submits a vote as an input. The engine checks it again before it counts."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from approvals.claims import release
from approvals.limits import exceeds, limit_of
from turns.core.contracts.inputs import Decision, Refusal
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.reasons.inputs import InputReason
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import submit
from turns.store.models import ApprovalRecord, Input

MAX_COMMENT = 2000
OVER_LIMIT = "OVER_LIMIT"


class Reason(models.TextChoices):
    AGAINST_POLICY = "against_policy", _("Against policy")
    SUSPECTED_FRAUD = "suspected_fraud", _("Suspected fraud")
    WRONG_DETAILS = "wrong_details", _("Wrong details")
    DUPLICATE = "duplicate", _("Duplicate request")
    OTHER = "other", _("Other")


def submit_decision(record: ApprovalRecord, decision: Decision) -> Input | Refusal:
    if record.status != ApprovalStatus.PENDING:
        return Refusal(code="NOT_PENDING", why=InputReason.APPROVAL_ENDED(status=record.status))
    write, limit = record.approval.write, limit_of(decision.by.id)
    if decision.approve and exceeds(write, limit):
        return Refusal(code=OVER_LIMIT, why=InputReason.OVER_LIMIT(limit=limit))
    release(record, decision.by.id)
    return submit(
        record.conversation_id, decision.replace(limit=None if limit is None else str(limit)), site_ports()
    )
