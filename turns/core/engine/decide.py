"""One pass: moves each request as far as it will go, and stops at the first action."""

from dataclasses import dataclass, field

from turns.core.contracts.actions import Action, GateVerdict, Violation
from turns.core.contracts.events import Event
from turns.core.contracts.inputs import Refusal
from turns.core.engine import invariants
from turns.core.engine.context import TurnContext
from turns.core.engine.plan import Position, locate
from turns.core.engine.policy import choose
from turns.core.engine.reply import plan_reply

# Far above what five requests need. A policy that never comes to rest is a bug, not a hang.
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
    ruling = PassResult(context, violations=invariants.check_state(context.state))
    if ruling.violations:
        return ruling
    for _ in range(MAX_MOVES):
        if action := _move(ruling):
            ruling.action = action
            ruling.violations = invariants.check_state(ruling.context.state)
            ruling.violations += invariants.check_action(action, ruling.context)
            return ruling
    ruling.violations = (Violation(invariant="a_pass_ends", point="state", why=f"{MAX_MOVES} moves"),)
    return ruling


def _move(ruling: PassResult) -> Action | None:
    """Apply the first move that any request has. If none has one, plan the reply."""
    positions: list[Position] = []
    for request in ruling.context.state.requests:
        position = locate(ruling.context, request)
        move = choose(position)
        for verdict in (*position.verdicts, move.verdict):
            if verdict and verdict not in ruling.verdicts:
                ruling.verdicts.append(verdict)
        if move.fault:
            ruling.faults.append(move.fault)
        if move.events or move.action:
            ruling.events += move.events
            ruling.context = ruling.context.after(move.events)
            return move.action
        positions.append(position)
    return plan_reply(ruling.context, positions)
