"""A request's phase transitions, and the consent that they revoke."""

from turns.core.contracts import events as e
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, Lifecycle, Phase, StepStatus

_ANY_TIME = frozenset({Phase.COLLECTING, Phase.CHECKING, Phase.CONFIRMING, Phase.STOPPED})

# An approval or a write may start only right after its lookups have been repeated.
TRANSITIONS: dict[Phase, frozenset[Phase]] = {
    Phase.COLLECTING: _ANY_TIME,
    Phase.CONFIRMING: _ANY_TIME,
    Phase.STOPPED: _ANY_TIME,
    Phase.CHECKING: _ANY_TIME | {Phase.AWAITING_APPROVAL, Phase.EXECUTING},
    Phase.AWAITING_APPROVAL: _ANY_TIME | {Phase.AWAITING_APPROVAL},
    Phase.EXECUTING: _ANY_TIME | {Phase.EXECUTING},
    Phase.CLOSED: frozenset(),
}

_LAST_STEP = {
    Lifecycle.COMPLETED: StepStatus.DONE,
    Lifecycle.REJECTED: StepStatus.REJECTED,
    Lifecycle.WITHDRAWN: StepStatus.PENDING,
    Lifecycle.HANDLED_ELSEWHERE: StepStatus.PENDING,
}


class IllegalTransitionError(Exception):
    pass


def advance(
    request: Request,
    step: int,
    phase: Phase,
    stop: str | None = None,
    status: StepStatus = StepStatus.IN_PROGRESS,
) -> list[e.Event]:
    if phase not in TRANSITIONS[request.phase]:
        raise IllegalTransitionError(f"request {request.scope} cannot go from {request.phase} to {phase}")
    if (request.phase, request.steps[step], request.stop and request.stop.reason) == (phase, status, stop):
        return []
    return [e.Advance(scope=request.scope, step=step, phase=phase, status=status, stop=stop)]


def revoke_consent(request: Request, reason: str) -> list[e.Event]:
    """Cancel the request's confirmation, approval and intent. Of a started write, only its retry."""
    events: list[e.Event] = []
    scope, attempt, approval = request.scope, request.attempt, request.approval
    if attempt and not attempt.started:
        events.append(e.WithdrawIntent(scope=scope, key=attempt.key, reason=reason))
    elif attempt and attempt.status is AttemptStatus.PENDING and not attempt.retry_cancelled:
        events.append(e.CancelRetry(scope=scope, key=attempt.key, reason=reason))
    if approval and approval.status in (ApprovalStatus.PENDING, ApprovalStatus.APPROVED):
        events.append(
            e.EndApproval(scope=scope, approval=approval.id, status=ApprovalStatus.SUPERSEDED, reason=reason)
        )
    if request.confirmation:
        events.append(e.CancelConfirmation(scope=scope, reason=reason))
    return events


def close(
    request: Request, lifecycle: Lifecycle, reason: str, step: int | None = None, evidence: str | None = None
) -> list[e.Event]:
    step = current_step(request) if step is None else step
    status = _LAST_STEP.get(lifecycle, StepStatus.FAILED)
    ended = e.Close(
        scope=request.scope, lifecycle=lifecycle, reason=reason, step=step, status=status, evidence=evidence
    )
    return [*revoke_consent(request, reason), ended]


def current_step(request: Request) -> int:
    unsettled = (index for index, status in enumerate(request.steps) if status is not StepStatus.DONE)
    return next(unsettled, len(request.steps) - 1)


def is_halted(request: Request) -> bool:
    """A step failed or went off topic, and stays stopped until staff retry it."""
    return any(status.halts for status in set(request.steps))


def is_sent(request: Request) -> bool:
    return request.attempt is not None and request.attempt.started


def is_asking(request: Request) -> bool:
    return request.phase in (Phase.COLLECTING, Phase.CONFIRMING)
