"""A request keeps its version's steps, but must also pass the gates of the version that is now active."""

from contextlib import suppress
from itertools import takewhile

from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.names import Names
from turns.core.engine.steps.position import Position
from turns.core.playbook.agent_tools import agent_tool
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, Change, Gate, Report, Step


def may_show(position: Position) -> bool:
    """Whether a report, or the result of an agent's read, may be shown."""
    context, request = position.names.context, position.request
    earlier = context.playbook.plans[request.task][: position.index]
    has_written = any(isinstance(step, Change) for step in earlier)
    if has_written or not request.readings or (newer := context.load_newer_playbook()) is None:
        return True
    if request.call and not request.call.is_write:
        tool = agent_tool(newer, request.call.tool)
        steps = newer.plans[tool.task][: tool.last + 1] if tool else None
    else:
        steps = _ahead_of_report(newer, request.task, sum(isinstance(step, Report) for step in earlier))
    names = position.names.with_facts_of(newer)
    return steps is not None and all(_passes_gate(names, newer, s) for s in steps if isinstance(s, Gate))


def _ahead_of_report(newer: Playbook, task: str, number: int) -> tuple[Step, ...] | None:
    """None if the task has been removed."""
    if task not in newer.plans:
        return None
    steps = tuple(takewhile(lambda step: not isinstance(step, Change), newer.plans[task]))
    reports = [index for index, step in enumerate(steps) if isinstance(step, Report)]
    return steps[: reports[number]] if number < len(reports) else steps


def passes_gates_for_write(names: Names, newer: Playbook, write: Change, earlier: tuple[Step, ...]) -> bool:
    if write.identity == "vouched" and not is_vouched(names.context.state, newer):
        return False
    # Gates ahead of an earlier write were for that write, which may have made them false.
    own = takewhile(lambda step: not isinstance(step, Change), reversed(earlier))
    return all(_passes_gate(names, newer, step) for step in own if isinstance(step, Gate))


def _passes_gate(names: Names, newer: Playbook, gate: Gate) -> bool:
    """A gate that cannot be evaluated passes only if the request's own version has it too."""
    required = [condition.require for condition in gate.gate.values()]
    with suppress(ExpressionError):
        if all(can_evaluate(names, newer, source) for source in filter(None, (gate.when, *required))):
            return bool(gate.when and not names.holds(gate.when)) or all(map(names.holds, required))
    return gate in names.context.playbook.plans[names.request.task]


def can_evaluate(names: Names, newer: Playbook, source: str) -> bool:
    """False if it reads a slot or result that only the newer version has, which would evaluate as null."""
    old = names.context.playbook
    results = {step.result for step in old.plans[names.request.task] if isinstance(step, Call)}
    newer_results = {step.result for plan in newer.plans.values() for step in plan if isinstance(step, Call)}
    missing = {*newer.slots, *newer.permissions, *newer_results} - {*old.slots, *old.permissions, *results}
    return all(
        name not in missing
        and not (
            (fact := newer.facts.get(name)) and fact.value and not can_evaluate(names, newer, fact.value)
        )
        for name in compile_expression(source).names
    )
