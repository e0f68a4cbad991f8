"""What keeps a person from voting on an approval. The engine enforces it, and pages show it."""

from typing import Literal

from turns.core.contracts.state import Approval

VoterObstacle = Literal["supervisors_only", "already_voted", "own_correction"]


def voter_obstacle(approval: Approval, user_id: str, supervises: bool) -> VoterObstacle | None:
    if approval.supervisors_only and not supervises:
        return "supervisors_only"
    if any(vote.by.id == user_id for vote in approval.votes):
        return "already_voted"
    return "own_correction" if user_id in approval.barred else None
