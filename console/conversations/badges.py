"""The word and colour for the status of a value, a step or a request."""

from django.utils.translation import gettext_lazy as _

from approvals.badges import ATTEMPT, Badge
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import AttemptStatus, Lifecycle, Phase, SlotStatus, StepStatus

SLOT = {
    SlotStatus.VALID: Badge(_("Valid"), "ok"),
    SlotStatus.DECLINED: Badge(_("Declined"), "warn"),
    SlotStatus.UNKNOWN: Badge(_("Unknown"), "neutral"),
}
PERMISSION = {
    True: Badge(_("Allowed"), "ok"),
    False: Badge(_("Forbidden"), "bad"),
    None: Badge(_("Not stated"), "neutral"),
}
STEP = {
    StepStatus.PENDING: Badge(_("Pending"), "neutral"),
    StepStatus.IN_PROGRESS: Badge(_("In progress"), "info"),
    StepStatus.DONE: Badge(_("Done"), "ok"),
    StepStatus.FAILED: Badge(_("Failed"), "bad"),
    StepStatus.OFF_TOPIC: Badge(_("Off topic"), "bad"),
    StepStatus.REJECTED: Badge(_("Rejected"), "bad"),
}
_WHILE_OPEN = {
    Phase.COLLECTING: Badge(_("Collecting details"), "info"),
    Phase.CHECKING: Badge(_("Checking"), "info"),
    Phase.CONFIRMING: Badge(_("Awaiting confirmation"), "info"),
    Phase.AWAITING_APPROVAL: Badge(_("Awaiting approval"), "warn"),
    Phase.EXECUTING: Badge(_("Being carried out"), "info"),
    Phase.STOPPED: Badge(_("Stopped"), "bad"),
}
_ONCE_CLOSED = {
    Lifecycle.COMPLETED: Badge(_("Completed"), "ok"),
    Lifecycle.REFUSED: Badge(_("Refused"), "neutral"),
    Lifecycle.REJECTED: Badge(_("Rejected"), "bad"),
    Lifecycle.EXPIRED: Badge(_("Expired"), "neutral"),
    Lifecycle.FAILED: Badge(_("Failed"), "bad"),
    Lifecycle.WITHDRAWN: Badge(_("Withdrawn"), "neutral"),
    Lifecycle.HANDLED_ELSEWHERE: Badge(_("Handled elsewhere"), "neutral"),
}


def request_badge(request: Request) -> Badge:
    if request.lifecycle is not Lifecycle.OPEN:
        return _ONCE_CLOSED[request.lifecycle]
    if request.attempt and request.attempt.status is AttemptStatus.UNKNOWN:
        return ATTEMPT[AttemptStatus.UNKNOWN]
    return _WHILE_OPEN[request.phase]
