"""Choose the next move for a request from its first unsatisfied step."""

from collections.abc import Sequence
from datetime import timedelta

from turns.core.contracts import events as e
from turns.core.contracts.actions import Generate, Read
from turns.core.contracts.base import Value, digest
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.contracts.statuses import Lifecycle, Phase
from turns.core.engine import compensation, needs, outcomes, plan, state_machine, write_policy
from turns.core.engine.channel_identity import is_locked_by_channel
from turns.core.engine.control import hand_over
from turns.core.engine.facts import filled
from turns.core.engine.generated import shortened
from turns.core.engine.identity import NeedsCode
from turns.core.engine.moves import Move, halt
from turns.core.engine.needs import StepError
from turns.core.engine.newer_gates import hides_records, may_show
from turns.core.engine.offers import offer_or_switch
from turns.core.engine.one_time_codes import ask_for_code
from turns.core.engine.parts import phrase, request_part, task_fact
from turns.core.engine.picker import Bookkeeping
from turns.core.engine.steps.position import Position
from turns.core.picks.resolver import PickRefused
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.reasons.approvals import ApprovalReason
from turns.core.reasons.stops import StopReason

MAX_REFUSALS = 3
LOOKUP_RETRIES = (timedelta(seconds=5), timedelta(seconds=30), timedelta(minutes=2))


def choose(position: Position) -> Move:
    if withdrawn := compensation.withdraw_if_unneeded(position.names.context, position.request):
        return withdrawn
    if state_machine.is_halted(position.request):
        return Move()
    try:
        return (
            write_policy.ended_approval(position) or _revoke_outdated_consent(position) or _choose(position)
        )
    except ExpressionError as error:
        return halt(position, plan.step_error_from(error))


def _choose(position: Position) -> Move:  # noqa: C901 (one flat case a need)
    request, index, names = position.request, position.index, position.names
    if _may_quote_records(position) and hides_records(position):
        return halt(position, StepError("GATES_REPLACED", ApprovalReason.GATES_REPLACED()))
    match need := position.need:
        case needs.NeedsValue() if need.name in request.shorthand:
            return _resolve_shorthand(position, need.name)
        case needs.NeedsValue():
            return Move(state_machine.advance(request, index, Phase.COLLECTING))
        case Bookkeeping():
            return Move(need.events)
        case PickRefused(slot=str()):
            return _after_refusal(position, need.notice, need.events)
        case PickRefused():
            return _refuse(position, need.notice, ())
        case needs.Declined():
            return Move(state_machine.advance(request, index, Phase.STOPPED, "VALUE_DECLINED"))
        case needs.NeedsLookup():
            return _look_up(position, need)
        case needs.NeedsResourceState():
            return write_policy.read_resource_state(position, need.resource, need.tool, "LOOKUP_NEEDED")
        case needs.NeedsOutput():
            return _generate(position, need)
        case NeedsCode():
            return ask_for_code(position, need)
        case needs.NeedsVouching():
            task = task_fact(names.playbook, request.task)
            return _refuse(position, phrase(names.playbook, "sign_in_first", task, scope=request.scope), ())
        case needs.NotFound():
            wording = need.step.failure or names.playbook.phrase("not_found")
            notice = request_part(names, Purpose.REFUSAL, "NOT_FOUND", wording, evidence=(need.evidence,))
            return _refuse(position, notice, need.step.ask_again)
        case needs.Blocked():
            seen = names.evaluate(need.condition.require).evidence
            notice = request_part(
                names, Purpose.REFUSAL, need.code, need.condition.say, evidence=seen, gates=position.gates
            )
            move = _refuse(position, notice, need.condition.ask_again)
            if need.condition.offer:
                move.events += offer_or_switch(names.context, request, notice, need.condition.offer)
            if need.condition.hand_over:
                move.events += hand_over(
                    names.context.after(move.events).state, names.playbook, "NEEDS_A_PERSON"
                )
            return move
        case needs.NeedsConfirmation() if need.basis == request.denied:
            return Move(state_machine.advance(request, index, Phase.STOPPED, "SUMMARY_DENIED"))
        case needs.NeedsConfirmation():
            return Move(state_machine.advance(request, index, Phase.CONFIRMING))
        case needs.AtWrite():
            return write_policy.before_write(position, need)
        case needs.Sent():
            return write_policy.after_write(position, need.step)
        case needs.AtReport() | needs.Finished() if _shows_a_result(position) and not may_show(position):
            return halt(position, StepError("GATES_REPLACED", ApprovalReason.GATES_REPLACED()))
        case needs.AtReport():
            report = request_part(names, Purpose.REPORT, "REPORTED", need.step.report, gates=position.gates)
            return Move([e.QueuePart(part=report), e.PassStep(scope=request.scope, step=index)])
        case needs.Finished():
            return Move(state_machine.close(request, Lifecycle.COMPLETED, "COMPLETED", index))
        case StepError():
            return halt(position, need)


def _may_quote_records(position: Position) -> bool:
    quoting = needs.NeedsValue | PickRefused | needs.Blocked | needs.NeedsConfirmation | needs.NeedsOutput
    return isinstance(position.need, quoting) or _shows_a_result(position)


def _shows_a_result(position: Position) -> bool:
    call = position.request.call
    return isinstance(position.need, needs.Finished if call and not call.is_write else needs.AtReport)


def _revoke_outdated_consent(position: Position) -> Move | None:
    """Revoke consent if the summary no longer matches the one that was confirmed."""
    request, need = position.request, position.need
    if request.confirmation is None or position.confirmed:
        return None
    match need:
        case needs.NeedsLookup() if need.earlier is None or need.earlier.arguments == digest(need.arguments):
            return None  # only being read again, so it may still match
        case needs.NeedsValue() if need.name in request.shorthand:
            return None  # "all of it" may equal the confirmed value
        case Bookkeeping() | needs.NeedsResourceState():
            return None
        case (
            needs.Blocked()
            | PickRefused()
            | needs.NotFound()
            | needs.NeedsVouching()
            | NeedsCode()
            | StepError()
        ):
            return None  # these revoke consent themselves, with their own reason
    notice = phrase(position.names.playbook, "details_changed", scope=request.scope)
    return Move([*state_machine.revoke_consent(request, "DETAILS_CHANGED"), e.QueuePart(part=notice)])


def _look_up(position: Position, need: needs.NeedsLookup) -> Move:
    request, context, earlier = position.request, position.names.context, need.earlier
    checking = state_machine.advance(request, position.index, Phase.CHECKING)
    just_failed = (
        earlier is not None
        and earlier.arguments == digest(need.arguments)
        and input_number_of(earlier.evidence) == context.input
    )
    if not just_failed:
        read = Read(
            base_version=context.state.version,
            reason="LOOKUP_NEEDED",
            scope=request.scope,
            step=position.index,
            tool=need.step.read,
            arguments=need.arguments,
        )
        return Move(checking, read)
    if request.retry_at:
        return Move()
    if request.outages > len(LOOKUP_RETRIES):
        return halt(
            position,
            StepError(
                "TOOL_UNREACHABLE", StopReason.TOOL_UNREACHABLE(tool=need.step.read, count=request.outages)
            ),
        )
    asked = outcomes.retry_after(context.observations.get(earlier.evidence) if earlier else None)
    retry_at = context.now + max(asked, LOOKUP_RETRIES[request.outages - 1])
    return Move([*checking, e.ScheduleRetry(scope=request.scope, step=position.index, at=retry_at)])


def _generate(position: Position, need: needs.NeedsOutput) -> Move:
    request, names, step = position.request, position.names, need.step
    template: dict[str, Value] = {}
    for name, texts in step.template.items():
        field = step.fields[name]
        written: list[Value] = [shortened(filled(names, text), field.max_length) for text in texts]
        template[name] = written if field.type == "list" else written[0]
    action = Generate(
        base_version=names.context.state.version,
        reason="OUTPUT_NEEDED",
        scope=request.scope,
        step=position.index,
        name=step.result,
        assignment=need.generation_request,
        checks=step.checks,
        template=template or None,
    )
    return Move(state_machine.advance(request, position.index, Phase.CHECKING), action)


def _refuse(position: Position, notice: Part, ask_again: tuple[str, ...]) -> Move:
    request, names, reason = position.request, position.names, notice.reason
    ask_again = tuple(
        name for name in ask_again if not is_locked_by_channel(names.context.state, names.playbook, name)
    )
    if not ask_again:
        return Move(
            [
                e.QueuePart(part=notice),
                *state_machine.close(request, Lifecycle.REFUSED, reason, position.index),
            ]
        )
    refusals = []
    for name in ask_again:
        slot, held = names.playbook.slots[name], names.slot(name)
        scope = request.scope if slot.scope == "request" else None
        # An earlier amount is still worth offering. An earlier id, or an unfinished list, is not.
        restore = held.earlier is not None and slot.type not in ("id", "records")
        refusals.append(
            e.RefuseValue(scope=scope, slot=name, value=held.value, reason=reason, restore=restore)
        )
    kept_earlier_at = names.context.input if any(refusal.restore for refusal in refusals) else None
    return _after_refusal(position, notice, refusals, kept_earlier_at)


def _after_refusal(
    position: Position, notice: Part, refusals: Sequence[e.Event], kept_earlier_at: int | None = None
) -> Move:
    request, reason = position.request, notice.reason
    events: list[e.Event] = [
        e.QueuePart(part=notice),
        *refusals,
        e.CountRefusal(scope=request.scope, kept_earlier_at=kept_earlier_at),
    ]
    if request.refusals + 1 < MAX_REFUSALS:
        return Move([*events, *state_machine.revoke_consent(request, reason)])
    halted = halt(
        position, StepError("REFUSED_REPEATEDLY", StopReason.REFUSED_REPEATEDLY(count=MAX_REFUSALS))
    )
    return Move([*events, *halted.events], fault=halted.fault)


def _recall(position: Position, name: str) -> e.Event:
    """ "It" is the value from the previous request after all, as no lookup offered another."""
    request, recent = position.request, position.names.context.state.recent.get(name)
    if recent is None:
        return e.RefuseValue(scope=request.scope, slot=name, value=None, reason="VALUE_IN_DOUBT")
    evidence = (*recent.evidence[:1], request.shorthand[name])
    return e.Inform(scope=request.scope, slot=name, value=recent.value, evidence=evidence, recall=True)


def _leader(position: Position, name: str) -> Request | None:
    """The request that was asked for together with this one, about the same record."""
    request = position.request
    others = (each for each in position.names.context.state.requests if each.evidence != request.evidence)
    return next((each for each in others if each.evidence == request.shorthand[name]), None)


def _follow(position: Position, leader: Request, name: str) -> Move:
    """Take the leader's id once its lookups have accepted it, so that a wrong one is refused only once."""
    request, context, held = position.request, position.names.context, leader.slots.get(name, UNKNOWN_SLOT)
    need = plan.locate(context, leader).need
    if held.value is not None and isinstance(need, needs.NeedsValue | needs.NeedsConfirmation):
        evidence = (*held.evidence, request.shorthand[name])
        return Move([e.Inform(scope=request.scope, slot=name, value=held.value, evidence=evidence)])
    if request.scope == context.state.requests[-1].scope:  # it now comes first, and so must ask
        return Move([e.RefuseValue(scope=request.scope, slot=name, value=None, reason="VALUE_IN_DOUBT")])
    return Move(state_machine.advance(request, position.index, Phase.COLLECTING))


def _resolve_shorthand(position: Position, name: str) -> Move:
    request, names = position.request, position.names
    slot = names.playbook.slots[name]
    if slot.type == "id" and (leader := _leader(position, name)):
        return _follow(position, leader, name)
    if slot.shorthand is None or slot.shorthand.means is None:
        return Move([_recall(position, name)])
    meant = names.evaluate(slot.shorthand.means)
    try:
        value = parse_value(slot, meant.value, names.playbook, names.context.today)
    except BadValue as bad:
        return Move([e.RefuseValue(scope=request.scope, slot=name, value=meant.value, reason=bad.doubt.name)])
    evidence = (request.shorthand[name], *meant.evidence)
    return Move([e.Inform(scope=request.scope, slot=name, value=value, evidence=evidence)])
