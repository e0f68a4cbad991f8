"""The label and colour of each status badge."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from turns.core.contracts.state import Request
from turns.core.contracts.statuses import (
    ApprovalStatus,
    AttemptStatus,
    Lifecycle,
    Phase,
    SlotStatus,
    StepStatus,
)


class Badge(NamedTuple):
    word: str | Promise
    tone: str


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
APPROVAL = {
    ApprovalStatus.PENDING: Badge(_("Pending"), "warn"),
    ApprovalStatus.APPROVED: Badge(_("Approved"), "ok"),
    ApprovalStatus.REJECTED: Badge(_("Rejected"), "bad"),
    ApprovalStatus.EXPIRED: Badge(_("Expired"), "neutral"),
    ApprovalStatus.SUPERSEDED: Badge(_("Superseded"), "neutral"),
}
ATTEMPT = {
    AttemptStatus.PENDING: Badge(_("Pending"), "info"),
    AttemptStatus.SUCCESS: Badge(_("Succeeded"), "ok"),
    AttemptStatus.FAILURE: Badge(_("Failed"), "bad"),
    AttemptStatus.UNKNOWN: Badge(_("Outcome unknown"), "warn"),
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
