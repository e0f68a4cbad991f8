"""Where a call differs from the assistant's request: it gives reasons, and never asks for a value."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from turns.core.contracts import events as e
from turns.core.contracts.agent import CALL_REPLACED, CallReason, ProposedCall
from turns.core.contracts.base import Value
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import ApprovalStatus, Lifecycle, Phase
from turns.core.engine import needs, state_machine
from turns.core.engine.agent.arguments import comparable
from turns.core.engine.agent.ownership import as_not_found
from turns.core.engine.facts import text_with
from turns.core.engine.gates import UNDECIDABLE
from turns.core.engine.moves import Move
from turns.core.engine.parts import phrase, request_part, task_fact
from turns.core.engine.picker import Bookkeeping, Picker
from turns.core.engine.plan import locate
from turns.core.engine.policy import choose
from turns.core.engine.steps.position import Position
from turns.core.picks.menus import MAX_LISTED
from turns.core.playbook.agent_tools import agent_tool, names_read
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.steps import Gate, Lookup
from turns.core.reasons.agents import AgentReason

# Before a yes, the likely cause is the agent's arguments, which it can correct.
_FAULTS_OF_ARGUMENTS = (UNDECIDABLE, "ARGUMENT_OUT_OF_RANGE")


def move_for_call(position: Position, call: ProposedCall, move: Move) -> Move:  # noqa: C901 (one flat case a need)
    """`move` is what the assistant would do. Consent, approval and the write itself are left to it."""
    request, need = position.request, position.need
    if _is_past_the_agent(request, call):
        return move
    hidden_code = None
    if hidden := as_not_found(position):
        position, hidden_code = hidden
        move = choose(position)
    if move.fault:
        is_correctable = move.fault.code in _FAULTS_OF_ARGUMENTS and request.confirmation is None
        return _block(position, move.fault.code, move.fault.why) if is_correctable else move
    queued = (event.part for event in move.events if isinstance(event, e.QueuePart))
    if notice := next((part for part in queued if part.purpose is Purpose.REFUSAL), None):
        return _refuse(position, call, notice, move, hidden_code)

    match need:
        case needs.NeedsValue() if need.name in position.names.playbook.slots:
            return _block(position, "VALUE_MISSING", _missing(position, need.name))
        case needs.Declined():
            return _block(position, "VALUE_MISSING", _missing(position, need.names[0]))
        # The assistant would drop the pick, and might then take the only other option.
        case Bookkeeping(events=[e.RefuseValue(slot=slot), *_]):
            return _block(position, "NOT_AN_OPTION", _not_an_option(position, slot))
        case needs.NeedsLookup() if not request.confirmation and _schedules_retry(move):
            return _block(position, "UNREACHABLE", AgentReason.UNREACHABLE(tool=need.step.read), failed=True)
        case needs.NeedsLookup() if position.index == call.step:
            return _mismatch(position, call, need.arguments) or move
        case needs.NeedsConfirmation() if request.phase is not Phase.CONFIRMING and not request.confirmation:
            return _before_summary(position, call, need, move)
        case needs.AtReport() if not call.is_write:
            return Move([e.PassStep(scope=request.scope, step=position.index)])
        case needs.Finished() if call.is_write or call.step not in request.readings:
            return _block(position, "NOT_APPLICABLE", AgentReason.NOT_APPLICABLE(tool=call.tool))
    return move


def _is_past_the_agent(request: Request, call: ProposedCall) -> bool:
    ended = request.approval and request.approval.status in (ApprovalStatus.REJECTED, ApprovalStatus.EXPIRED)
    written = call.is_write and (request.floor > call.step or state_machine.is_sent(request))
    return bool(ended) or written or state_machine.is_halted(request)


def _schedules_retry(move: Move) -> bool:
    return any(isinstance(event, e.ScheduleRetry) for event in move.events)


def _before_summary(
    position: Position, call: ProposedCall, need: needs.NeedsConfirmation, move: Move
) -> Move:
    request, state, playbook = position.request, position.names.context.state, position.names.playbook
    # A value that staff changed may change a computed argument too.
    if not (request.amendment or request.shaped_by) and (
        blocked := _mismatch(position, call, need.write.values)
    ):
        return blocked
    events = list(_replace_earlier(position, call, need.write.resource))
    if state.agent and any(done.basis == call.basis for done in state.agent.writes):
        warning = phrase(playbook, "second_time", task_fact(playbook, request.task), scope=request.scope)
        events.append(e.QueuePart(part=warning))
    return Move([*events, *move.events])


def _replace_earlier(position: Position, call: ProposedCall, resource: str) -> Iterator[e.Event]:
    """An open call of the same tool on the same resource lapses, with its confirmation and approval."""
    context, scope = position.names.context, position.request.scope
    for other in context.state.requests:
        if not (other.call and other.call.tool == call.tool and other.number < position.request.number):
            continue
        need = locate(context, other).need
        if isinstance(need, needs.NeedsConfirmation | needs.AtWrite) and need.write.resource == resource:
            yield from state_machine.close(other, Lifecycle.WITHDRAWN, CALL_REPLACED, evidence=call.evidence)
            if other.confirmation:
                yield e.QueuePart(part=phrase(context.playbook, "details_changed", scope=scope))


def _mismatch(position: Position, call: ProposedCall, computed: Mapping[str, Value]) -> Move | None:
    names = position.names
    tool = agent_tool(names.playbook, call.tool)
    for name in call.computed:
        # A slot holds the agent's value in its canonical spelling.
        binding = tool and tool.bindings.get(name)
        proposed = names.slot(binding.slot).value if binding else call.arguments[name]
        if comparable(proposed) != comparable(value := computed[name]):
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            why = AgentReason.ARGUMENT_MISMATCH(name=name, value=shown)
            return _block(position, "ARGUMENT_MISMATCH", why)
    return None


def _missing(position: Position, name: str) -> str:
    playbook = position.names.playbook
    slot = playbook.slots[name]
    if name in playbook.identity:
        return AgentReason.IDENTITY_MISSING(slot=slot.label)
    return AgentReason.VALUE_MISSING(slot=slot.label, name=name)


def _not_an_option(position: Position, slot: str) -> str:
    offered: list[str] = []
    with suppress(ExpressionError):
        menus = Picker(position.names, slot, position.index).menus()
        offered = [str(option.id) for menu in menus for option in menu.options if option.on_offer]
    label = position.names.playbook.slots[slot].label
    return AgentReason.NOT_AN_OPTION(slot=label, options=", ".join(offered[:MAX_LISTED]))


def _refuse(
    position: Position, call: ProposedCall, notice: Part, move: Move, hidden_code: str | None
) -> Move:
    """`hidden_code` is that of an ownership condition. Staff see it, and the agent does not."""
    parts = [notice, *_other_blockers(position, notice)]
    blocked = e.BlockCall(
        scope=position.request.scope,
        reasons=tuple(
            CallReason(code=hidden_code or part.reason, text=text_with(part.phrasings[0], part.facts))
            for part in parts
        ),
        failed=isinstance(position.need, needs.NotFound) and position.index == call.step,
        facts=tuple(fact for part in parts for fact in part.facts),
        not_found_at=position.index if hidden_code else None,
    )
    if any(isinstance(event, e.ChangeControl) for event in move.events):
        return Move([blocked, *move.events])
    # A refused identity must not stay for the next call.
    cleared = [event for event in move.events if isinstance(event, e.RefuseValue) and event.scope is None]
    return _close(position, blocked, notice, cleared)


def _other_blockers(position: Position, notice: Part) -> Iterator[Part]:
    """None after a failed condition on who the customer is: they could describe someone else's record."""
    playbook = position.names.playbook
    steps = playbook.plans[position.request.task]
    step = steps[position.index]
    if not (isinstance(position.need, needs.Blocked) and isinstance(step, Gate)):
        return
    customer = {*playbook.identity, *(s.result for s in steps if isinstance(s, Lookup) and s.identifies)}
    for result in position.verdicts[-1].conditions:
        condition = step.gate[result.code]
        if result.holds or result.error:
            continue
        if result.code != notice.reason:
            with suppress(ExpressionError):
                yield request_part(position.names, Purpose.REFUSAL, result.code, condition.say)
        if not customer.isdisjoint(names_read(playbook, [condition.require])):
            return


def _block(position: Position, code: str, why: str, failed: bool = False) -> Move:
    request, playbook = position.request, position.names.playbook
    blocked = e.BlockCall(scope=request.scope, reasons=(CallReason(code=code, text=why),), failed=failed)
    notice = phrase(playbook, "withdrawn", task_fact(playbook, request.task), scope=request.scope)
    return _close(position, blocked, notice)


def _close(position: Position, blocked: e.BlockCall, notice: Part, cleared: Sequence[e.Event] = ()) -> Move:
    """The agent explains a block, unless Warrant has already spoken to the customer about this request."""
    request, asked = position.request, position.names.context.state.asked
    is_known = request.confirmation or request.told or (asked and asked.scope == request.scope)
    # The agent can read the request's lifecycle, so it must agree with what the agent is told.
    lifecycle = Lifecycle.FAILED if blocked.failed else Lifecycle.REFUSED
    closing = state_machine.close(request, lifecycle, blocked.reasons[0].code, position.index)
    return Move([blocked, *([e.QueuePart(part=notice)] if is_known else []), *cleared, *closing])
