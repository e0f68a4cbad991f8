"""Apply events to one request."""

from turns.core.contracts import events as e
from turns.core.contracts.menus import Description
from turns.core.contracts.state import Approval, ObservationRef, Request, State, Stop, entry_key, step_of
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, Phase, StepStatus

MAX_DESCRIPTIONS = 6
MAX_UNREAD = 20


def open_request(state: State, scope: str) -> Request:
    request = state.request(scope)
    if request is None:
        raise ValueError(f"an event names request {scope}, which is not open")
    return request


def with_request(state: State, changed: Request) -> State:
    requests = tuple(changed if request.scope == changed.scope else request for request in state.requests)
    return state.replace(requests=requests)


def apply_to_request(request: Request, event: e.RequestEvent, state: State) -> Request:  # noqa: C901 (one flat case an event)
    match event:
        case e.AttemptEvent():
            return _apply_to_attempt(request, event, state)
        case e.CastVote() | e.RemoveVote() | e.EndApproval():
            return _apply_to_approval(request, event)
        case e.Advance():
            stop = Stop(step=event.step, reason=event.stop) if event.stop else None
            steps = _steps(request, event.step, event.status)
            # After a different summary is shown, the denied one may be offered again.
            denied = None if event.phase is Phase.CONFIRMING else request.denied
            return request.replace(steps=steps, phase=event.phase, stop=stop, denied=denied)
        case e.Close():
            stop = None if event.status is StepStatus.DONE else Stop(step=event.step, reason=event.reason)
            steps = _steps(request, event.step, event.status)
            return request.replace(
                steps=steps, phase=Phase.CLOSED, lifecycle=event.lifecycle, stop=stop, shared=event.shared
            )
        case e.Resume():
            retried = {"refusals": 0, "outages": 0} if any(s.halts for s in request.steps) else {}
            steps = tuple(StepStatus.PENDING if s.halts else s for s in request.steps)
            outputs = {step: output for step, output in request.outputs.items() if output.values is not None}
            return request.replace(steps=steps, stop=None, denied=None, outputs=outputs, **retried)
        case e.HoldForMessage():
            return request.replace(unread=(*request.unread, event.message)[-MAX_UNREAD:])
        case e.PassStep():
            return request.replace(floor=event.step + 1, attempt=None, look=None)
        case e.UseShorthand():
            slots = {name: slot for name, slot in request.slots.items() if name != event.slot}
            return request.replace(slots=slots, shorthand={**request.shorthand, event.slot: event.evidence})
        case e.Describe():
            # One with the same evidence and slot is replaced where it stands.
            said = {(each.evidence, each.slot): each for each in (*request.descriptions, event.description)}
            return request.replace(descriptions=tuple(said.values())[-MAX_DESCRIPTIONS:])
        case e.Offer():
            descriptions = tried(request.descriptions, event.slot, event.tried) if event.tried else None
            return request.replace(
                menus={**request.menus, event.slot: event.menus},
                descriptions=descriptions or request.descriptions,
            )
        case e.RepeatLookup():
            return request.replace(repeated=(*request.repeated, event.step))
        case e.Observe():
            outages = request.outages + 1 if event.reading.status is AttemptStatus.UNKNOWN else 0
            repeated = event.step in request.repeated
            key = entry_key(event.step, event.reading.arguments) if repeated else event.step
            readings = {**request.readings, key: event.reading}
            return request.replace(readings=readings, outages=outages, retry_at=None)
        case e.RecordOutput():
            return request.replace(outputs={**request.outputs, event.step: event.output})
        case e.RecordResourceState():
            readings = {
                key: reading for key, reading in request.readings.items() if step_of(key) not in event.stale
            }
            return request.replace(look=event.look, readings=readings)
        case e.ScheduleRetry():
            return request.replace(retry_at=event.at)
        case e.CountRefusal():
            readings = {s: r for s, r in request.readings.items() if r.status is not AttemptStatus.FAILURE}
            return request.replace(
                refusals=request.refusals + 1, last_refusal=event.kept_earlier_at, readings=readings
            )
        case e.Remind():
            return request.replace(remind=True)
        case e.Confirm():
            return request.replace(confirmation=event.confirmation, denied=None, deferrals=0)
        case e.Deny():
            return request.replace(denied=event.basis)
        case e.CancelConfirmation():
            return request.replace(confirmation=None)
        case e.Propose():
            return request.replace(approval=event.approval, amendment=None)
        case e.Amend():
            return with_contributors(request, *event.bar).replace(amendment=event.amendment)
        case e.CorrectRequest():
            return with_contributors(request, event.by) if event.change == "start" else request
        case e.AskCustomer():
            return request.replace(approver_asked=True, approver_question=event.input)
        case e.CreateIntent():
            return request.replace(attempt=event.attempt)
    raise ValueError(f"cannot apply {type(event).__name__}")


def tried(
    descriptions: tuple[Description, ...], slot: str, only: str | None = None
) -> tuple[Description, ...]:
    return tuple(
        each.replace(tried=(*each.tried, slot))
        if only in (None, each.evidence) and slot not in each.tried
        else each
        for each in descriptions
    )


def with_contributors(request: Request, *people: str) -> Request:
    return request.replace(shaped_by=tuple(sorted({*request.shaped_by, *people})))


def _steps(request: Request, step: int, status: StepStatus) -> tuple[StepStatus, ...]:
    return (StepStatus.DONE,) * step + (status,) + (StepStatus.PENDING,) * (len(request.steps) - step - 1)


def _apply_to_approval(request: Request, event: e.CastVote | e.RemoveVote | e.EndApproval) -> Request:
    approval = request.approval
    if approval is None or approval.id != event.approval:
        raise ValueError(f"an event names approval {event.approval}, which request {request.scope} lacks")
    if not isinstance(event, e.EndApproval):
        return request.replace(approval=with_vote_applied(approval, event))
    ended = None if event.status is ApprovalStatus.SUPERSEDED else approval.replace(status=event.status)
    return request.replace(approval=ended, approver_asked=False, approver_question=0)


def with_vote_applied(approval: Approval, event: e.CastVote | e.RemoveVote) -> Approval:
    if isinstance(event, e.CastVote):
        return approval.replace(votes=(*approval.votes, event.vote))
    return approval.replace(votes=tuple(vote for vote in approval.votes if vote.by.id != event.vote.by.id))


def _apply_to_attempt(request: Request, event: e.AttemptEvent, state: State) -> Request:
    attempt = request.attempt
    if attempt is None or attempt.key != event.key:
        raise ValueError(f"an event names attempt {event.key}, which request {request.scope} lacks")
    match event:
        case e.WithdrawIntent():
            return request.replace(attempt=None, look=None)
        case e.DelayAttempt():
            return request.replace(attempt=attempt.replace(held_up=True))
        case e.StartAttempt():
            # Starting consumes the confirmation and the approval, so no second write can use them.
            started = attempt.replace(started=True, slots=state.slots, permissions=state.permissions)
            return request.replace(attempt=started, confirmation=None, approval=None, amendment=None)
        case e.CancelRetry():
            return request.replace(attempt=attempt.replace(retry_cancelled=True))
        case e.DeferAttempt():
            return request.replace(
                attempt=attempt.replace(started=False, slots={}, permissions={}),
                confirmation=event.confirmation,
                approval=event.approval,
                deferrals=request.deferrals + 1,
            )
        case e.MarkOutcomeUnknown():
            unknown = attempt.replace(
                status=AttemptStatus.UNKNOWN, tries=attempt.tries + 1, needs_person=event.needs_person
            )
            return request.replace(attempt=unknown)
        case e.Settle():
            readings = request.readings
            if not event.by_person:
                reading = ObservationRef(evidence=event.evidence, arguments=attempt.key, status=event.status)
                readings = {**readings, attempt.write.step: reading}
            settled = attempt.replace(status=event.status, outcome=event.evidence, needs_person=False)
            return request.replace(attempt=settled, readings=readings)
    raise ValueError(f"cannot apply {type(event).__name__}")
