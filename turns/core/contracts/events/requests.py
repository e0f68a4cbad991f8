"""Events that open, advance and close a request."""

from datetime import datetime
from typing import Literal

from turns.core.contracts.base import Record
from turns.core.contracts.events.base import RequestEvent
from turns.core.contracts.state import ObservationRef, Output, Repair, Request, ResourceState, Shared
from turns.core.contracts.statuses import Lifecycle, Phase, StepStatus


class Open(RequestEvent):
    type: Literal["open"] = "open"
    task: str
    steps: int
    evidence: str | None = None
    by: str | None = None  # the person who started it for the customer
    repairs: Repair | None = None


class Reopen(Record):
    """Staff retry a closed request, under a new scope."""

    type: Literal["reopen"] = "reopen"
    request: Request


class Resume(RequestEvent):
    """Make this the current request, and retry whatever stopped it."""

    type: Literal["resume"] = "resume"


class Advance(RequestEvent):
    type: Literal["advance"] = "advance"
    step: int
    phase: Phase
    status: StepStatus = StepStatus.IN_PROGRESS
    stop: str | None = None


class PassStep(RequestEvent):
    """Something was said or done at this step, so no step up to it runs again."""

    type: Literal["pass_step"] = "pass_step"
    step: int


class Close(RequestEvent):
    type: Literal["close"] = "close"
    lifecycle: Lifecycle
    reason: str
    step: int
    status: StepStatus
    evidence: str | None = None
    shared: Shared | None = None


class RepeatLookup(RequestEvent):
    """This step makes one lookup for each list entry, so its results are stored by entry."""

    type: Literal["repeat"] = "repeat"
    step: int


class Observe(RequestEvent):
    type: Literal["observe"] = "observe"
    step: int
    reading: ObservationRef


class RecordOutput(RequestEvent):
    type: Literal["produce"] = "produce"
    step: int
    output: Output


class RecordResourceState(RequestEvent):
    type: Literal["look"] = "look"
    look: ResourceState
    stale: tuple[int, ...] = ()


class ScheduleRetry(RequestEvent):
    type: Literal["schedule_retry"] = "schedule_retry"
    step: int
    at: datetime


class CountRefusal(RequestEvent):
    type: Literal["count_refusal"] = "count_refusal"
    kept_earlier_at: int | None = None


class Remind(RequestEvent):
    type: Literal["remind"] = "remind"


class HoldForMessage(RequestEvent):
    """An approver must read this message before the request's write can start."""

    type: Literal["hold_for_message"] = "hold_for_message"
    message: int
