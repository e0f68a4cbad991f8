"""What the assistant is kept from telling the customer while a person has the conversation."""

from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ApprovalStatus, ControlMode


def untold_scopes(state: State) -> set[str]:
    """Requests with an outcome or a change still to report, or an approval that waits for the hand-back."""
    if state.control is not ControlMode.PERSON:
        return set()
    owed = {
        part.scope
        for part in state.owed
        if part.scope and (part.purpose is not Purpose.ACKNOWLEDGE or state.request(part.scope))
    }
    return owed | {
        request.scope
        for request in state.requests
        if request.approval and request.approval.status is ApprovalStatus.APPROVED and not request.attempt
    }
