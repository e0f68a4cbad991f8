"""Turn a write's outcome into events, and schedule retries: responses, settlements and restores."""

from datetime import timedelta

from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.evidence import InputEvidence, Observation, Observed, evidence_id
from turns.core.contracts.state import Approval, Attempt, Confirmation, Request, Settled, State
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import control, unread
from turns.core.engine.context import TurnContext
from turns.core.engine.moves import InputEvents, refuse
from turns.core.engine.parts import phrase, receipt_for, write_phrase
from turns.core.reasons.inputs import InputReason
from turns.core.reasons.stops import StopReason

# The delay before each retry of an unknown outcome. After the last one, staff are asked.
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8, 15, 30, 60, 120))
# Lookups continue after staff are asked, in case the outcome becomes known.
SLOW_LOOKUPS = (timedelta(minutes=10),) * 6 + (timedelta(hours=1),) * 23
# A write fails if the remote system asks for a longer wait than this.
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
    maybe_resent = attempt.status is AttemptStatus.UNKNOWN and _resend_may_have_succeeded(
        context, observation
    )
    if observation.status is AttemptStatus.UNKNOWN or maybe_resent:
        return InputEvents([_mark_unknown(context, request, attempt, observed)], [observed])
    if start and (deferred := _defer(context, request, attempt, observed, start)):
        return InputEvents(deferred, [observed])
    return InputEvents([_settlement(context, request, attempt, observation.status, observed.id)], [observed])


def _resend_may_have_succeeded(context: TurnContext, observation: Observation) -> bool:
    """Rejection of the first send says nothing about a resend that may have been made since."""
    tool = context.playbook.tools.get(observation.tool)
    rejected = (observation.via, observation.status) == ("call", AttemptStatus.FAILURE)
    return rejected and (tool is None or tool.deduplicates)


def _defer(
    context: TurnContext, request: Request, attempt: Attempt, observed: Observed, start: i.WriteStart
) -> list[e.Event]:
    """Make the write an intent again, so that the retry passes the same checks as the first send."""
    asked = timedelta(seconds=observed.observation.retry_after or 0)
    may_retry = attempt.status is AttemptStatus.PENDING and not attempt.retry_cancelled
    if not may_retry or request.deferrals >= len(BACKOFF) or asked > MAX_RETRY_AFTER:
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
    if unread.blocks_write(context.state, request.replace(confirmation=confirmation, approval=approval)):
        return [deferred, e.WithdrawIntent(scope=request.scope, key=attempt.key, reason="MESSAGE_UNREAD")]
    held_up = e.DelayAttempt(scope=request.scope, key=attempt.key, reason="RETRYING")
    return [deferred] if attempt.held_up else [deferred, held_up]


def _mark_unknown(
    context: TurnContext, request: Request, attempt: Attempt, observed: Observed
) -> e.MarkOutcomeUnknown:
    tool, observation = context.playbook.tools[attempt.write.tool], observed.observation
    can_ask = tool.can_be_looked_up or observation.location is not None
    waits = BACKOFF + SLOW_LOOKUPS if can_ask else BACKOFF if tool.deduplicates else ()
    asked = retry_after(observation)
    return e.MarkOutcomeUnknown(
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
    # Build the correction now: by a late response the request is closed and the playbook may differ.
    playbook, write = context.playbook, attempt.write
    if status is AttemptStatus.SUCCESS:
        correction = write_phrase(playbook, "failed_after_all", request, write, gates=attempt.gates)
    else:
        receipt = receipt_for(playbook, request, attempt, evidence)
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
    recorded = settled.status if settled else state.settled_by_person.get(key, status)
    if status in (AttemptStatus.UNKNOWN, recorded) or _resend_may_have_succeeded(context, observation):
        return _already_settled(observed)
    reason = "SETTLEMENT_CONTRADICTED"
    # Anything confirmed since may be a duplicate of this write.
    events = [
        e.Contradict(key=key, status=status, evidence=observed.id),
        *control.revoke_all_consent(state, reason),
    ]
    if settled:
        events.append(_correction(state, settled, observed))
    if state.control is not ControlMode.PERSON:
        notice = phrase(context.playbook, "hand_over", reason=reason, evidence=(observed.id,))
        events += [
            *control.take_over(context.after(events).state, reason, observed.id),
            e.QueuePart(part=notice),
        ]
    return InputEvents(events, [observed])


def _correction(state: State, settled: Settled, observed: Observed) -> e.Event:
    request, observation = state.request(settled.scope), observed.observation
    if request and request.attempt and request.attempt.key == observation.key:
        # The settling input was parked and nothing was sent, so the request can take the true outcome.
        return e.Settle(
            scope=request.scope, key=request.attempt.key, status=observation.status, evidence=observed.id
        )
    part = settled.correction
    if part.receipt:
        return e.QueuePart(part=part.replace(receipt=part.receipt.replace(evidence=observed.id)))
    return e.QueuePart(part=part.replace(evidence=(observed.id,)))


def _already_settled(observed: Observed) -> InputEvents:
    return InputEvents([], [observed], i.Refusal(code="ALREADY_SETTLED", why=InputReason.SETTLED_BEFORE()))


def settle(context: TurnContext, settlement: i.Settlement, evidence: str) -> InputEvents:
    found = open_attempt(context.state, settlement.key)
    if found is None:
        return refuse("ALREADY_SETTLED", InputReason.ALREADY_SETTLED())
    request, attempt = found
    if not attempt.needs_person:
        return refuse("STILL_BEING_CHECKED", InputReason.STILL_BEING_CHECKED())
    status = AttemptStatus.SUCCESS if settlement.happened else AttemptStatus.FAILURE
    settled = _settlement(context, request, attempt, status, evidence, by_person=True)
    return InputEvents([settled], [InputEvidence(kind="settlement", id=evidence)])


def restore(context: TurnContext) -> InputEvents:
    result = InputEvents()
    for request in context.state.requests:
        attempt = request.attempt
        if attempt and attempt.status is AttemptStatus.PENDING:
            unknown = Observation(
                tool=attempt.write.tool,
                arguments=attempt.write.values,
                status=AttemptStatus.UNKNOWN,
                error=StopReason.DATABASE_RESTORED(),
                key=attempt.key,
                via="recovery",
            )
            observed = Observed(id=evidence_id(context.input, len(result.evidence) + 1), observation=unknown)
            result.evidence.append(observed)
            if not attempt.started:
                result.events.append(e.StartAttempt(scope=request.scope, key=attempt.key))
            result.events.append(_mark_unknown(context, request, attempt, observed))
    return result
