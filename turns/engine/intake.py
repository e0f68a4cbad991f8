"""Turns an input other than a customer's message into evidence and events, or refuses it."""

from datetime import timedelta

from turns.contracts import events as e
from turns.contracts import inputs as i
from turns.contracts.evidence import Act, Observation, Observed, evidence_id
from turns.contracts.state import Attempt, Request, State
from turns.contracts.vocabulary import ApprovalStatus, AttemptStatus
from turns.engine import control, desk, operating, repairing, retrying, vouching
from turns.engine.corrections import correct
from turns.engine.moves import Intake, refuse
from turns.engine.situation import Situation
from turns.playbook.grammar import Playbook

# How long to wait before each further try at an unknown outcome. When these run out a person is asked.
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8, 15, 30, 60, 120))
# Lookups go on beside the person, in case the answer turns up.
SLOW_LOOKUPS = (timedelta(minutes=10),) * 6 + (timedelta(hours=1),) * 23


def expire_approvals(state: State, arrival: i.Arrival) -> list[e.Event]:
    """A deadline is judged by when an input was accepted, however late the sweep or the worker is."""
    return [
        e.EndApproval(
            scope=request.scope, approval=approval.id, status=ApprovalStatus.EXPIRED, reason="DEADLINE_PASSED"
        )
        for request in state.requests
        if (approval := request.approval)
        and approval.status is ApprovalStatus.PENDING
        and arrival.accepted_at >= approval.expires_at
    ]


def adopt_playbook(version: str, old: Playbook, new: Playbook) -> e.AdoptPlaybook:
    def shape(playbook: Playbook, name: str) -> object:
        slot = playbook.slots.get(name)
        return slot and (
            slot.type,
            slot.scope,
            slot.pattern,
            slot.prefix,
            set(slot.options),
            slot.min,
            slot.max,
        )

    return e.AdoptPlaybook(
        playbook=version, forget=tuple(name for name in old.slots if shape(old, name) != shape(new, name))
    )


def take_in(situation: Situation, payload: i.Payload) -> Intake:  # noqa: C901 (one flat case an input)
    first = evidence_id(situation.input, 1)
    match payload:
        case i.Decision() | i.Edit() | i.OperatorReply(approval=str()):
            return desk.at_desk(situation, payload, first)
        case i.Compensation():
            return repairing.compensate(situation, payload, first)
        case i.Retraction():
            return repairing.retract(situation, payload, first)
        case i.StartTask():
            return operating.start_task(situation, payload, first)
        case i.CloseRequest():
            return operating.close_request(situation.state, payload, first)
        case i.RetryStep():
            return retrying.retry(situation.state, payload, first)
        case i.Identification():
            vouched = vouching.vouch(situation.state, situation.playbook, payload, situation.today, first)
            return Intake(refusal=vouched) if isinstance(vouched, i.Refusal) else Intake(*vouched)
        case i.Correction():
            events = correct(situation, payload, first)
            return (
                Intake(refusal=events)
                if isinstance(events, i.Refusal)
                else Intake(events, [Act(kind="correction", id=first)])
            )
        case i.Outcome():
            return _observe_outcome(situation, Observed(id=first, observation=payload.observation))
        case i.Settlement():
            return _settle(situation.state, payload, first)
        case i.Holdup():
            return _hold_up(situation.state, payload)
        case i.Restored():
            return _restore(situation)
        case i.ControlChange(new_playbook=str(version)):
            return operating.hand_over_outdated(situation, version, first)
        case i.ControlChange() | i.OperatorReply():
            return operating.drive(situation.state, payload, first)
    return Intake()


def _open_attempt(state: State, key: str | None) -> tuple[Request, Attempt] | None:
    attempts = ((request, request.attempt) for request in state.requests if request.attempt)
    return next(
        ((r, attempt) for r, attempt in attempts if attempt.key == key and attempt.outcome is None), None
    )


def _observe_outcome(situation: Situation, observed: Observed) -> Intake:
    state, observation = situation.state, observed.observation
    found = _open_attempt(state, observation.key)
    if found is None or not found[1].started:
        return _late_answer(situation, observed)
    request, attempt = found
    # A first send that was turned away says nothing of a resend, which may have gone out meanwhile.
    overtaken = (
        (observation.via, observation.status) == ("call", AttemptStatus.FAILURE)
        and attempt.status is AttemptStatus.UNKNOWN
        and situation.playbook.tools[attempt.write.tool].deduplicates
    )
    if observation.status is AttemptStatus.UNKNOWN or overtaken:
        return Intake([_lose_track(situation, request, attempt, observed.id)], [observed])
    settled = e.Settle(scope=request.scope, key=attempt.key, status=observation.status, evidence=observed.id)
    return Intake([settled], [observed])


def _lose_track(situation: Situation, request: Request, attempt: Attempt, evidence: str) -> e.LoseTrack:
    tool = situation.playbook.tools[attempt.write.tool]
    waits = BACKOFF + SLOW_LOOKUPS if tool.can_be_looked_up else BACKOFF if tool.deduplicates else ()
    return e.LoseTrack(
        scope=request.scope,
        key=attempt.key,
        evidence=evidence,
        needs_person=attempt.tries >= min(len(BACKOFF), len(waits)),
        next_try=situation.now + waits[attempt.tries] if attempt.tries < len(waits) else None,
    )


def _late_answer(situation: Situation, observed: Observed) -> Intake:
    state, key, status = situation.state, observed.observation.key or "", observed.observation.status
    if status is AttemptStatus.UNKNOWN or state.settled_by_person.get(key, status) is status:
        return Intake([], [observed], i.Refusal(code="ALREADY_SETTLED", why="This write was settled before."))
    # Whatever has been agreed since may be this very write again.
    lapsed = control.lapse_all(state, "SETTLEMENT_CONTRADICTED")
    raised = control.hand_over(
        situation.after(lapsed).state, situation.playbook, "SETTLEMENT_CONTRADICTED", observed.id
    )
    return Intake([e.Contradict(key=key, status=status, evidence=observed.id), *lapsed, *raised], [observed])


def _settle(state: State, settlement: i.Settlement, evidence: str) -> Intake:
    found = _open_attempt(state, settlement.key)
    if found is None:
        return refuse("ALREADY_SETTLED", "This write has been settled already.")
    request, attempt = found
    if not attempt.needs_person:
        return refuse("STILL_BEING_CHECKED", "Warrant is still trying to learn this outcome itself.")
    status = AttemptStatus.SUCCESS if settlement.happened else AttemptStatus.FAILURE
    settled = e.Settle(scope=request.scope, key=attempt.key, status=status, evidence=evidence, by_person=True)
    return Intake([settled], [Act(kind="settlement", id=evidence)])


def _hold_up(state: State, holdup: i.Holdup) -> Intake:
    found = _open_attempt(state, holdup.key)
    if found is None or found[1].started:
        return refuse("NOT_WAITING", "This write is no longer waiting to start.")
    scope = found[0].scope
    if holdup.cause == "stale":
        return Intake([e.WithdrawIntent(scope=scope, key=holdup.key, reason="READ_IS_STALE")])
    reason = "RESOURCE_BUSY" if holdup.cause == "busy" else "WRITES_PAUSED"
    return Intake([e.HoldUp(scope=scope, key=holdup.key, reason=reason)])


def _restore(situation: Situation) -> Intake:
    intake = Intake()
    for request in situation.state.requests:
        attempt = request.attempt
        if attempt and attempt.status is AttemptStatus.PENDING:
            lost = Observation(
                tool=attempt.write.tool,
                arguments=attempt.write.values,
                status=AttemptStatus.UNKNOWN,
                error="the database was restored from a backup",
                key=attempt.key,
                via="recovery",
            )
            observed = Observed(id=evidence_id(situation.input, len(intake.evidence) + 1), observation=lost)
            intake.evidence.append(observed)
            if not attempt.started:
                intake.events.append(e.StartAttempt(scope=request.scope, key=attempt.key))
            intake.events.append(_lose_track(situation, request, attempt, observed.id))
    return intake
