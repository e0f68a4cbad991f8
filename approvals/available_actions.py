"""What a person is offered on an approval. Pages show this, and work nothing out themselves."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from approvals.limits import exceeds
from turns.core.contracts.statuses import ApprovalStatus
from turns.store.models import ApprovalRecord

Obstacle = Literal["ended", "role", "supervisors_only", "already_voted", "own_correction", "over_limit"]


def status_of(record: ApprovalRecord, now: datetime) -> ApprovalStatus:
    """An approval is expired from its deadline on, even before a worker has recorded that."""
    status = ApprovalStatus(record.status)
    return ApprovalStatus.EXPIRED if status is ApprovalStatus.PENDING and now >= record.expires_at else status


@dataclass(frozen=True)
class Offer:
    obstacle: Obstacle | None = None

    @property
    def approve(self) -> bool:
        return self.obstacle is None

    @property
    def reject(self) -> bool:
        """Saying no moves no money, so neither a limit nor one's own correction stands in its way."""
        return self.obstacle in (None, "own_correction", "over_limit")

    @property
    def edit(self) -> bool:
        return self.reject or self.obstacle == "already_voted"

    @property
    def ask(self) -> bool:
        return self.obstacle not in ("ended", "role")


@dataclass(frozen=True)
class Viewer:
    id: str
    decides: bool
    limit: Decimal | None
    supervises: bool = False

    def offer(self, record: ApprovalRecord, now: datetime) -> Offer:
        approval = record.approval
        if status_of(record, now) is not ApprovalStatus.PENDING:
            return Offer("ended")
        if not self.decides:
            return Offer("role")
        if approval.supervisors_only and not self.supervises:
            return Offer("supervisors_only")
        if any(vote.by.id == self.id for vote in approval.votes):
            return Offer("already_voted")
        if self.id in approval.barred:
            return Offer("own_correction")
        return Offer("over_limit" if exceeds(approval.write, self.limit) else None)
