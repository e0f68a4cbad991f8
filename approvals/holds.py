"""Holds on resources, with the details that the approval pages show."""

from dataclasses import dataclass

from django.db.models import QuerySet

from approvals.decision_result import CastVote, last_votes
from turns.store.models import ApprovalRecord, AttemptRecord, HoldRecord


@dataclass(frozen=True)
class HoldDetails:
    """All but `hold` are None once the conversation is erased."""

    hold: HoldRecord
    approval: ApprovalRecord | None
    attempt: AttemptRecord | None
    rejection: CastVote | None

    @property
    def pk(self) -> str:
        return self.hold.id

    @property
    def what(self) -> str:
        if self.approval:
            return self.approval.approval.write.what
        if self.attempt:
            return self.attempt.write.what
        tool = self.hold.tool.replace("_", " ")
        return f"{tool} ({self.hold.amount})" if self.hold.amount else tool


def in_force() -> QuerySet[HoldRecord]:
    return HoldRecord.objects.filter(lifted_at=None).order_by("-created_at", "id")


def details_of(holds: list[HoldRecord]) -> list[HoldDetails]:
    ids = [hold.id for hold in holds]
    approvals, attempts = ApprovalRecord.objects.in_bulk(ids), AttemptRecord.objects.in_bulk(ids)
    votes = last_votes(approvals.values())
    return [
        HoldDetails(hold, approvals.get(hold.id), attempts.get(hold.id), votes.get(hold.id)) for hold in holds
    ]


def shown_on(record: ApprovalRecord) -> list[HoldDetails]:
    """The holds that apply to this approval, and the one that its own rejection placed."""
    return details_of(list(in_force().filter(id__in=(record.id, *record.approval.holds))))
