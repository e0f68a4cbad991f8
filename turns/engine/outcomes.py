"""Turns what is learnt of a write into events: answers, a person's settlement, a restore."""

from datetime import timedelta

from turns.contracts import events as e
from turns.contracts import inputs as i
from turns.contracts.evidence import Act, Observation, Observed, evidence_id
from turns.contracts.state import Attempt, Request, State
from turns.contracts.vocabulary import AttemptStatus
from turns.engine import control
from turns.engine.moves import Intake, refuse
from turns.engine.situation import Situation

# How long to wait before each further try at an unknown outcome. When these run out a person is asked.
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8, 15, 30, 60, 120))
# Lookups go on beside the person, in case the answer turns up.
SLOW_LOOKUPS = (timedelta(minutes=10),) * 6 + (timedelta(hours=1),) * 23


def open_attempt(state: State, key: str | None) -> tuple[Request, Attempt] | None:
    attempts = ((request, request.attempt) for request in state.requests if request.attempt)
    return next(
        ((r, attempt) for r, attempt in attempts if attempt.key == key and attempt.outcome is None), None
    )


def observe_outcome(situation: Situation, observed: Observed) -> Intake:
    state, observation = situation.state, observed.observation
    found = open_attempt(state, observation.key)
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


def settle(state: State, settlement: i.Settlement, evidence: str) -> Intake:
    found = open_attempt(state, settlement.key)
    if found is None:
        return refuse("ALREADY_SETTLED", "This write has been settled already.")
    request, attempt = found
    if not attempt.needs_person:
        return refuse("STILL_BEING_CHECKED", "Warrant is still trying to learn this outcome itself.")
    status = AttemptStatus.SUCCESS if settlement.happened else AttemptStatus.FAILURE
    settled = e.Settle(scope=request.scope, key=attempt.key, status=status, evidence=evidence, by_person=True)
    return Intake([settled], [Act(kind="settlement", id=evidence)])


def restore(situation: Situation) -> Intake:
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
