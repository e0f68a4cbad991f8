"""Status enums. They are separate types so that similar statuses cannot be mixed up."""

from enum import StrEnum


class SlotStatus(StrEnum):
    UNKNOWN = "unknown"
    VALID = "valid"
    DECLINED = "declined"


class Phase(StrEnum):
    """What a request is waiting for."""

    COLLECTING = "collecting"
    CHECKING = "checking"
    CONFIRMING = "confirming"
    AWAITING_APPROVAL = "awaiting_approval"
    EXECUTING = "executing"
    STOPPED = "stopped"
    CLOSED = "closed"


class ControlMode(StrEnum):
    ASSISTANT = "assistant"
    PERSON = "person"


class AttemptStatus(StrEnum):
    """The known outcome of one tool call."""

    PENDING = "pending"
    SUCCESS = "success"
    FAILURE = "failure"
    UNKNOWN = "unknown"


class Lifecycle(StrEnum):
    """The overall status of a request."""

    OPEN = "open"
    COMPLETED = "completed"
    REFUSED = "refused"
    REJECTED = "rejected"
    EXPIRED = "expired"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"
    HANDLED_ELSEWHERE = "handled_elsewhere"


class StepStatus(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    DONE = "done"
    FAILED = "failed"
    OFF_TOPIC = "off_topic"
    REJECTED = "rejected"

    @property
    def halts(self) -> bool:
        return self in (StepStatus.FAILED, StepStatus.OFF_TOPIC)


class ApprovalStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
