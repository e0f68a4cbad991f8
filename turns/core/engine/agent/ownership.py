"""Tells when a call has found someone else's record, which the agent must not learn exists."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from turns.core.engine import needs
from turns.core.engine.steps.position import Position, applies
from turns.core.playbook.agent_tools import names_read
from turns.core.playbook.built_in_names import ARGUMENTS
from turns.core.playbook.cel.syntax import Apply, Node
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.record_ids import is_record_id
from turns.core.playbook.steps import Gate, Lookup, Step


@dataclass(frozen=True)
class _Tie:
    """The first condition after a lookup by a typed id that compares the record with the customer."""

    lookup: int
    gate: int
    code: str
    comparisons: list[str]  # the parts of the condition that do so


def as_not_found(position: Position) -> tuple[Position, str] | None:
    """Where the request would stand had the lookup found nothing, and the code of the condition at fault."""
    playbook, request = position.names.playbook, position.request
    steps = playbook.plans[request.task]
    if not (isinstance(position.need, needs.Blocked | needs.StepError) and position.verdicts):
        return None
    for tie in _ties(playbook, steps):
        reading, lookup = request.readings.get(tie.lookup), steps[tie.lookup]
        assert isinstance(lookup, Lookup)
        # Being refused by an earlier condition would show that the lookup found something, too.
        if reading and tie.lookup < position.index <= tie.gate and _is_broken(position, tie, steps[tie.gate]):
            return replace(
                position, index=tie.lookup, need=needs.NotFound(lookup, reading.evidence)
            ), tie.code
    return None


def _is_broken(position: Position, tie: _Tie, gate: Step) -> bool:
    try:
        return applies(position.names, gate) and not all(map(position.names.holds, tie.comparisons))
    except ExpressionError:
        # At its own gate, the record names no owner. Before it, a value is still to come.
        return position.index == tie.gate


def _ties(playbook: Playbook, steps: tuple[Step, ...]) -> Iterator[_Tie]:
    own = set(playbook.identity)
    untied: dict[int, set[str]] = {}  # by lookup: its result and the ids that it was given
    for index, step in enumerate(steps):
        if isinstance(step, Lookup) and not playbook.tools[step.read].public:
            result = {step.result} if step.result else set()
            given = {
                (name, argument)
                for argument in playbook.tools[step.read].arguments
                for name in names_read(playbook, [step.given.get(argument, argument)])
            }
            if any(name in own for name, _ in given):
                own |= result
            elif ids := {name for name, argument in given if _is_id(playbook, name, argument)}:
                untied[index] = ids | result
        for code, condition in step.gate.items() if isinstance(step, Gate) else ():
            parts = _conjuncts(compile_expression(condition.require).tree)
            read = {part: names_read(playbook, [part]) for part in parts}
            for lookup, record in list(untied.items()):
                if comparisons := [part for part, names in read.items() if names & own and names & record]:
                    yield _Tie(lookup, index, code, comparisons)
                    if step.when is None:
                        own |= untied.pop(lookup)


def _is_id(playbook: Playbook, name: str, argument: str) -> bool:
    slot = playbook.slots.get(name)
    return (slot is not None or name == ARGUMENTS) and is_record_id(name, argument, slot)


def _conjuncts(node: Node) -> list[str]:
    if isinstance(node, Apply) and node.name == "&&":
        return [source for part in node.parts for source in _conjuncts(part)]
    return [node.source]
