"""A request keeps its version's steps, but must also pass the gates of the version that is now active."""

from contextlib import suppress
from itertools import takewhile

from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.identity import is_public, needs_proof
from turns.core.engine.names import Names
from turns.core.engine.steps.position import Position
from turns.core.playbook.agent_tools import agent_tool
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, Change, Gate, Lookup, Report, Step


def hides_records(position: Position) -> bool:
    """Whether the active version would not let this customer see the records that have been looked up.

    Questions, options, summaries and refusals quote those records too.
    """
    context, request = position.names.context, position.request
    if not request.readings or request.confirmation or _has_written(position):
        return False
    if (newer := context.load_newer_playbook()) is None:
        return False
    if _lacks_proof(position.names, newer):
        return True
    tool = agent_tool(newer, request.call.tool) if request.call else None
    plan = newer.plans.get(tool.task if tool else request.task, ())
    known = {
        condition.require
        for step in context.playbook.plans[request.task]
        if isinstance(step, Gate)
        for condition in step.gate.values()
    }
    customer = set(newer.identity)
    for step in plan:
        if isinstance(step, Lookup) and step.result:
            sources = step.sources(newer.tools[step.read]).values()
            if step.identifies or any(_reads(newer, source, customer) for source in sources):
                customer.add(step.result)
    names = position.names.with_facts_of(newer)
    return any(
        _fails_already(names, newer, step.when, condition.require)
        for step in takewhile(lambda step: not isinstance(step, Change), plan)
        if isinstance(step, Gate)
        for condition in step.gate.values()
        if condition.require not in known and _reads(newer, condition.require, customer)
    )


def _reads(playbook: Playbook, source: str, wanted: set[str]) -> bool:
    return any(
        name in wanted
        or bool((fact := playbook.facts.get(name)) and fact.value and _reads(playbook, fact.value, wanted))
        for name in compile_expression(source).names
    )


def _fails_already(names: Names, newer: Playbook, when: str | None, require: str) -> bool:
    with suppress(ExpressionError):
        if all(can_evaluate(names, newer, source) for source in filter(None, (when, require))):
            used = [names.get(name) for name in compile_expression(require).names]
            is_ready = all(each.value is not None for each in used) and (not when or names.holds(when))
            return is_ready and not names.holds(require)
    return False


def _lacks_proof(names: Names, newer: Playbook) -> bool:
    """The older version never asked who the customer is."""
    context = names.context
    is_new = needs_proof(newer) and not context.playbook.identity
    is_needed = context.identity_check != "trust" and names.request.task in newer.plans
    return is_new and is_needed and not is_public(newer, names.request.task)


def _has_written(position: Position) -> bool:
    earlier = position.names.playbook.plans[position.request.task][: position.index]
    return any(isinstance(step, Change) for step in earlier)


def may_show(position: Position) -> bool:
    """Whether a report, or the result of an agent's read, may be shown."""
    context, request = position.names.context, position.request
    earlier = context.playbook.plans[request.task][: position.index]
    if _has_written(position) or not request.readings or (newer := context.load_newer_playbook()) is None:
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
    if _lacks_proof(names, newer):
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
