"""Turns what is learnt of a write into events: answers, a person's settlement, a restore."""

from datetime import timedelta

from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.evidence import Act, Observation, Observed, evidence_id
from turns.core.contracts.replies import Receipt
from turns.core.contracts.state import Approval, Attempt, Confirmation, Request, Settled, State
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import control
from turns.core.engine.context import TurnContext
from turns.core.engine.moves import InputEvents, refuse
from turns.core.engine.parts import phrase, write_phrase

# How long to wait before each further try at an unknown outcome. When these run out a person is asked.
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8, 15, 30, 60, 120))
# Lookups go on beside the person, in case the answer turns up.
SLOW_LOOKUPS = (timedelta(minutes=10),) * 6 + (timedelta(hours=1),) * 23
# A write that the other side cannot take for longer than this has failed.
MAX_RETRY_AFTER = timedelta(minutes=15)


def open_attempt(state: State, key: str | None) -> tuple[Request, Attempt] | None:
    attempts = ((request, request.attempt) for request in state.requests if request.attempt)
    return next(
        ((r, attempt) for r, attempt in attempts if attempt.key == key and attempt.outcome is None), None
    )


def retry_after(observation: Observation | None) -> timedelta:
    seconds = observation.retry_after if observation else None
    return min(timedelta(seconds=seconds or 0), MAX_RETRY_AFTER)


def observe_outcome(context: TurnContext, observed: Observed, start: i.WriteStart | None) -> InputEvents:
    state, observation = context.state, observed.observation
    found = open_attempt(state, observation.key)
    if found is None or not found[1].started:
        return _late_answer(context, observed)
    request, attempt = found
    if start and start.deferrals != request.deferrals:
        return _already_settled(observed)  # a repeated report of an earlier send
    overtaken = attempt.status is AttemptStatus.UNKNOWN and _may_be_overtaken(context, observation)
    if observation.status is AttemptStatus.UNKNOWN or overtaken:
        return InputEvents([_lose_track(context, request, attempt, observed)], [observed])
    if start and (deferred := _defer(context, request, attempt, observed, start)):
        return InputEvents(deferred, [observed])
    return InputEvents([_settlement(context, request, attempt, observation.status, observed.id)], [observed])


def _may_be_overtaken(context: TurnContext, observation: Observation) -> bool:
    """A first send that was turned away says nothing of a resend, which may have gone out meanwhile."""
    tool = context.playbook.tools.get(observation.tool)
    turned_away = (observation.via, observation.status) == ("call", AttemptStatus.FAILURE)
    return turned_away and (tool is None or tool.deduplicates)


def _defer(
    context: TurnContext, request: Request, attempt: Attempt, observed: Observed, start: i.WriteStart
) -> list[e.Event]:
    """Make the write an intent again, so that its retry passes every check that its first start did."""
    asked = timedelta(seconds=observed.observation.retry_after or 0)
    # An input that was worked while the write was out, such as a "stop", could not withdraw it.
    undisturbed = context.input == start.after_input + 1
    if not undisturbed or request.deferrals >= len(BACKOFF) or asked > MAX_RETRY_AFTER:
        return []
    confirmation = Confirmation.model_validate(start.confirmation)
    approval = Approval.model_validate(start.approval) if start.approval else None
    if (confirmation.evidence, approval and approval.id) != (attempt.confirmation, attempt.approval):
        return []  # a replay under another playbook, in which the recorded consent is not this write's
    deferred = e.DeferAttempt(
        scope=request.scope,
        key=attempt.key,
        evidence=observed.id,
        until=context.now + max(asked, BACKOFF[request.deferrals]),
        confirmation=confirmation,
        approval=approval,
    )
    held_up = e.HoldUp(scope=request.scope, key=attempt.key, reason="RETRYING")
    return [deferred] if attempt.held_up else [deferred, held_up]


def _lose_track(context: TurnContext, request: Request, attempt: Attempt, observed: Observed) -> e.LoseTrack:
    tool, observation = context.playbook.tools[attempt.write.tool], observed.observation
    can_ask = tool.can_be_looked_up or observation.location is not None
    waits = BACKOFF + SLOW_LOOKUPS if can_ask else BACKOFF if tool.deduplicates else ()
    asked = retry_after(observation)
    return e.LoseTrack(
        scope=request.scope,
        key=attempt.key,
        evidence=observed.id,
        needs_person=attempt.tries >= min(len(BACKOFF), len(waits)),
        next_try=context.now + max(waits[attempt.tries], asked) if attempt.tries < len(waits) else None,
    )


def _settlement(
    context: TurnContext,
    request: Request,
    attempt: Attempt,
    status: AttemptStatus,
    evidence: str,
    *,
    by_person: bool = False,
) -> e.Settle:
    settled = e.Settle(
        scope=request.scope, key=attempt.key, status=status, evidence=evidence, by_person=by_person
    )
    if status is AttemptStatus.SUCCESS and not by_person:
        return settled
    # Worded now: when a late answer comes, the request is closed and the playbook may be another.
    playbook, write = context.playbook, attempt.write
    if status is AttemptStatus.SUCCESS:
        correction = write_phrase(playbook, "failed_after_all", request, write, gates=attempt.gates)
    else:
        receipt = Receipt(
            actions=(write.tool, request.task, *playbook.tools[write.tool].does),
            evidence=evidence,
            confirmation=attempt.confirmation,
            approval=attempt.approval,
            votes=attempt.votes,
        )
        correction = write_phrase(
            playbook, "done_after_all", request, write, gates=attempt.gates, receipt=receipt
        )
    return settled.replace(
        disprovable=Settled(scope=request.scope, status=status, evidence=evidence, correction=correction)
    )


def _late_answer(context: TurnContext, observed: Observed) -> InputEvents:
    state, observation = context.state, observed.observation
    key, status = observation.key or "", observation.status
    settled = state.disprovable.get(key)
    believed = settled.status if settled else state.settled_by_person.get(key, status)
    if status in (AttemptStatus.UNKNOWN, believed) or _may_be_overtaken(context, observation):
        return _already_settled(observed)
    reason = "SETTLEMENT_CONTRADICTED"
    # Whatever has been agreed since may be this very write again.
    events = [e.Contradict(key=key, status=status, evidence=observed.id), *control.lapse_all(state, reason)]
    if settled:
        events.append(_correction(state, settled, observed))
    if state.control is not ControlMode.PERSON:
        notice = phrase(context.playbook, "hand_over", reason=reason, evidence=(observed.id,))
        events += [*control.take_over(context.after(events).state, reason, observed.id), e.Owe(part=notice)]
    return InputEvents(events, [observed])


def _correction(state: State, settled: Settled, observed: Observed) -> e.Event:
    request, observation = state.request(settled.scope), observed.observation
    if request and request.attempt and request.attempt.key == observation.key:
        # The settling input was parked, so nothing was said and the request can still end truthfully.
        return e.Settle(
            scope=request.scope, key=request.attempt.key, status=observation.status, evidence=observed.id
        )
    part = settled.correction
    if part.receipt:
        return e.Owe(part=part.replace(receipt=part.receipt.replace(evidence=observed.id)))
    return e.Owe(part=part.replace(evidence=(observed.id,)))


def _already_settled(observed: Observed) -> InputEvents:
    return InputEvents(
        [], [observed], i.Refusal(code="ALREADY_SETTLED", why="This write was settled before.")
    )


def settle(context: TurnContext, settlement: i.Settlement, evidence: str) -> InputEvents:
    found = open_attempt(context.state, settlement.key)
    if found is None:
        return refuse("ALREADY_SETTLED", "This write has been settled already.")
    request, attempt = found
    if not attempt.needs_person:
        return refuse("STILL_BEING_CHECKED", "Warrant is still trying to learn this outcome itself.")
    status = AttemptStatus.SUCCESS if settlement.happened else AttemptStatus.FAILURE
    settled = _settlement(context, request, attempt, status, evidence, by_person=True)
    return InputEvents([settled], [Act(kind="settlement", id=evidence)])


def restore(context: TurnContext) -> InputEvents:
    intake = InputEvents()
    for request in context.state.requests:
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
            observed = Observed(id=evidence_id(context.input, len(intake.evidence) + 1), observation=lost)
            intake.evidence.append(observed)
            if not attempt.started:
                intake.events.append(e.StartAttempt(scope=request.scope, key=attempt.key))
            intake.events.append(_lose_track(context, request, attempt, observed))
    return intake
