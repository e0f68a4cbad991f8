"""Holds on resources, with the details that the approval pages show."""

from dataclasses import dataclass

from django.db.models import QuerySet

from approvals.decision_result import CastVote, last_votes
from turns.core.contracts.statuses import ApprovalStatus
from turns.store.lost_writes import key_of
from turns.store.models import ApprovalRecord, AttemptRecord, HoldRecord
from turns.store.models.personal import is_masked


@dataclass(frozen=True)
class HoldDetails:
    """All but `hold` are None once the conversation is erased, or a restore has lost the hold's cause."""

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
        if self._description:
            return self._description.partition("\n")[0]
        tool = self.hold.tool.replace("_", " ")
        return f"{tool} ({self.hold.amount})" if self.hold.amount else tool

    @property
    def is_lost_write(self) -> bool:
        return self.hold.cause in HoldRecord.LOST

    @property
    def lost_key(self) -> str:
        return key_of(self.hold)

    @property
    def lost_arguments(self) -> str:
        return self._description.partition("\n")[2]

    @property
    def _description(self) -> str:
        """The conversation's personal values are lost too, so a masked reader gets none of it."""
        return "" if is_masked(self.hold.conversation_id) else self.hold.description


def in_force() -> QuerySet[HoldRecord]:
    return HoldRecord.objects.filter(lifted_at=None).order_by("-created_at", "id")


def details_of(holds: list[HoldRecord]) -> list[HoldDetails]:
    ids = [hold.id for hold in holds]
    approvals = ApprovalRecord.objects.filter(status=ApprovalStatus.REJECTED).in_bulk(ids)
    attempts = AttemptRecord.objects.filter(contradicted=True).in_bulk(ids)
    votes = last_votes(approvals.values())
    return [
        HoldDetails(hold, approvals.get(hold.id), attempts.get(hold.id), votes.get(hold.id)) for hold in holds
    ]


def shown_on(record: ApprovalRecord) -> list[HoldDetails]:
    """The holds that apply to this approval, and the one that its own rejection placed."""
    return details_of(list(in_force().filter(id__in=(record.id, *record.approval.holds))))
