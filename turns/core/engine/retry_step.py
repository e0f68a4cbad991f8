"""Staff reset a stopped step to pending."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.inputs import RetryStep
from turns.core.contracts.state import Request, State, step_of
from turns.core.contracts.statuses import AttemptStatus, Lifecycle, StepStatus
from turns.core.engine import control, state_machine
from turns.core.engine.corrections import too_many_requests
from turns.core.engine.moves import InputEvents, refuse
from turns.core.reasons.inputs import InputReason

_STOPPED = (Lifecycle.REFUSED, Lifecycle.REJECTED, Lifecycle.EXPIRED, Lifecycle.FAILED)


def can_retry(state: State, request: Request, ran_under: str | None) -> bool:
    """`ran_under` is the playbook version under which the request closed. Its steps fit no other."""
    is_open = request.lifecycle is Lifecycle.OPEN
    return _has_stopped_step(state, request) and (is_open or ran_under == state.playbook)


def _has_stopped_step(state: State, request: Request) -> bool:
    if request.lifecycle is Lifecycle.OPEN:
        return state_machine.is_halted(request)
    if request.scope in state.retried or _happened_after_all(state, request):
        return False
    if request.repairs is None:
        return request.lifecycle in _STOPPED
    # A compensation that did nothing is proposed again by a supervisor. One that did part must be finished.
    return request.floor > 0 and request.lifecycle in (*_STOPPED, Lifecycle.WITHDRAWN)


def _happened_after_all(state: State, request: Request) -> bool:
    """The write was settled as a failure, but a late response has shown that it succeeded."""
    attempt = request.attempt
    if attempt is None or attempt.status is not AttemptStatus.FAILURE:
        return False
    if attempt.key in state.disproved:
        return True
    # Release 0.1.0 did not store `disproved`. A settlement by staff leaves no entry in `readings`.
    reading = request.readings.get(attempt.write.step)
    return (
        not (reading and reading.evidence == attempt.outcome) and attempt.key not in state.settled_by_person
    )


def retry(state: State, act: RetryStep, evidence: str) -> InputEvents:
    closed = act.closed and Request.model_validate(act.closed)
    request = state.request(act.scope) or closed
    if not request or not _has_stopped_step(state, request):
        return refuse("NOTHING_TO_RETRY", InputReason.NOTHING_TO_RETRY())
    if not can_retry(state, request, act.playbook):
        return refuse("PLAYBOOK_CHANGED", InputReason.PLAYBOOK_CHANGED())
    if request.lifecycle is Lifecycle.OPEN:
        event: e.Event = e.Resume(scope=request.scope)
    elif refusal := too_many_requests(state):
        return InputEvents(refusal=refusal)
    else:
        event = e.Reopen(request=_successor(state, request, act, evidence))
    # Handing back would also retry the stopped steps of other requests.
    back = [each for each in control.resume_assistant(state, evidence) if not isinstance(each, e.Resume)]
    return InputEvents([*back, event], [InputEvidence(kind="retry_step", id=evidence)])


def _successor(state: State, closed: Request, act: RetryStep, evidence: str) -> Request:
    """A new request with the closed one's values and finished steps, but without its consent."""
    floor = closed.floor
    return Request(
        scope=state.next_scope,
        task=closed.task,
        steps=(StepStatus.DONE,) * floor + (StepStatus.PENDING,) * (len(closed.steps) - floor),
        evidence=evidence,
        repairs=closed.repairs,
        retries=closed.scope,
        rejected_before=closed.rejected_before or closed.lifecycle is Lifecycle.REJECTED,
        floor=floor,
        slots=state.with_corrections(closed).slots,
        readings={key: reading for key, reading in closed.readings.items() if step_of(key) < floor},
        menus=closed.menus,
        call=closed.call and closed.call.replace(reasons=(), failed=False),
        outputs={step: output for step, output in closed.outputs.items() if step < floor},
        shaped_by=tuple(sorted({*closed.shaped_by, act.by.id})),
    )
