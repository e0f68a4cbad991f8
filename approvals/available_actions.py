"""Which actions a user may take on an approval. Templates only display the result."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from approvals.limits import exceeds
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.engine.voters import VoterObstacle, voter_obstacle
from turns.store.models import ApprovalRecord

Obstacle = Literal["ended", "role", "over_limit"] | VoterObstacle


def status_of(record: ApprovalRecord, now: datetime) -> ApprovalStatus:
    """An approval is expired from its deadline on, even before a worker has recorded that."""
    status = ApprovalStatus(record.status)
    return ApprovalStatus.EXPIRED if status is ApprovalStatus.PENDING and now >= record.expires_at else status


@dataclass(frozen=True)
class AvailableActions:
    obstacle: Obstacle | None = None

    @property
    def approve(self) -> bool:
        return self.obstacle is None

    @property
    def reject(self) -> bool:
        """Rejecting moves no money, so an amount limit or the user's own correction does not prevent it."""
        return self.obstacle in (None, "own_correction", "over_limit")

    @property
    def edit(self) -> bool:
        return self.reject or self.obstacle == "already_voted"

    @property
    def withdraw(self) -> bool:
        return self.obstacle == "already_voted"

    @property
    def ask(self) -> bool:
        return self.obstacle not in ("ended", "role")


@dataclass(frozen=True)
class Viewer:
    id: str
    decides: bool
    limit: Decimal | None
    supervises: bool = False

    def available(self, record: ApprovalRecord, now: datetime) -> AvailableActions:
        approval = record.approval
        if status_of(record, now) is not ApprovalStatus.PENDING:
            return AvailableActions("ended")
        if not self.decides:
            return AvailableActions("role")
        if obstacle := voter_obstacle(approval, self.id, self.supervises):
            return AvailableActions(obstacle)
        return AvailableActions("over_limit" if exceeds(approval.write, self.limit) else None)
