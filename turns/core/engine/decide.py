"""One engine pass: advance each request as far as possible, and stop at the first action."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from turns.core.contracts.actions import Action, GateVerdict, Violation
from turns.core.contracts.events import Event
from turns.core.contracts.inputs import Refusal
from turns.core.engine import invariants
from turns.core.engine.agent.policy import move_for_call
from turns.core.engine.context import TurnContext
from turns.core.engine.moves import Move
from turns.core.engine.plan import locate
from turns.core.engine.policy import choose
from turns.core.engine.reply import plan_reply
from turns.core.engine.shared_values import SharedValues, with_shared_values
from turns.core.engine.steps.position import Position

# Far above what five requests need. It turns an endless policy loop into an error.
MAX_MOVES = 200


@dataclass
class PassResult:
    context: TurnContext  # after the events
    action: Action | None = None  # None when an invariant broke first
    events: list[Event] = field(default_factory=list)
    verdicts: list[GateVerdict] = field(default_factory=list)
    faults: list[Refusal] = field(default_factory=list)
    violations: tuple[Violation, ...] = ()


def decide(context: TurnContext) -> PassResult:
    result = PassResult(context, violations=invariants.check_state(context.state))
    if result.violations:
        return result
    for _ in range(MAX_MOVES):
        if action := _move(result):
            result.action = action
            result.violations = invariants.check_state(result.context.state)
            result.violations += invariants.check_action(action, result.context)
            return result
    result.violations = (Violation(invariant="a_pass_ends", point="state", why=f"{MAX_MOVES} moves"),)
    return result


def _move(result: PassResult) -> Action | None:
    """Apply the first move that any request has. If none has one, plan the reply."""
    positions: list[Position] = []
    for position, move in _moves(result.context):
        for verdict in (*position.verdicts, move.verdict):
            if verdict and verdict not in result.verdicts:
                result.verdicts.append(verdict)
        if move.fault:
            result.faults.append(move.fault)
        if move.events or move.action:
            events = [with_shared_values(position, event) for event in move.events]
            result.events += events
            result.context = result.context.after(events)
            return move.action
        positions.append(position)
    positions.sort(key=lambda position: result.context.state.requests.index(position.request))
    return plan_reply(result.context, positions)


def _moves(context: TurnContext) -> Iterator[tuple[Position, Move]]:
    """A request that reads what others share moves last, when they have got as far as they can."""
    later = []
    for request in context.state.requests:
        shared = SharedValues(context, request)
        position = locate(context, request, shared)
        move = choose(position)
        if request.call:
            move = move_for_call(position, request.call, move)
        if shared.was_read:
            later.append((position, move))
        else:
            yield position, move
    yield from later
