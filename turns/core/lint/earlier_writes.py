"""`earlier_writes` is read for the resource of the write ahead, so that write must be known."""

from collections.abc import Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in, names_shown
from turns.core.lint.order import plannable_tasks
from turns.core.playbook.built_in_names import EARLIER_WRITES
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.steps import Call, Change, Collect, Gate, Generate, Step
from turns.core.reasons.lint import LintFix, LintReason


def earlier_writes_problems(names: Namespace) -> Iterator[Problem]:
    if not names.playbook.defines(EARLIER_WRITES):
        for place in _misplaced(names):
            yield Problem(place, LintReason.EARLIER_WRITES_MISPLACED(), LintFix.GATE_BEFORE_WRITE())


def _misplaced(names: Namespace) -> Iterator[KeyPath]:
    playbook = names.playbook
    yield from (("facts", name) for name, reads in names.reads.items() if EARLIER_WRITES in reads)
    for name, slot in playbook.slots.items():
        sources = [slot.source, *(each.source for each in uses.option_formulas((), slot))]
        yield from [("slots", name)] if any(EARLIER_WRITES in names_in(each) for each in sources) else ()
    for task in plannable_tasks(playbook):
        planned = list(uses.planned_steps(playbook, task))
        steps = [step for _, step in planned]
        for index, (place, step) in enumerate(planned):
            yield from (
                t.place for t in uses.step_templates(place, step) if EARLIER_WRITES in names_shown(t.source)
            )
            for formula in uses.step_formulas(place, step):
                if EARLIER_WRITES in names_in(formula.source) and not formula.in_approval:
                    is_condition = isinstance(step, Gate) and formula.place[-1] == "require"
                    yield from (
                        () if is_condition and _knows_resource(names, steps, index) else [formula.place]
                    )


def _knows_resource(names: Namespace, steps: list[Step], index: int) -> bool:
    """Whether a write follows, and earlier steps provide all that names its resource."""
    write = next((step for step in steps[index:] if isinstance(step, Change)), None)
    if write is None:
        return False
    needed = {need.name for name in names_shown(write.resource) for need in names.needs(name)}
    return not needed & (_provided(steps[index:]) - _provided(steps[:index]))


def _provided(steps: list[Step]) -> set[str | None]:
    collected = (name for step in steps if isinstance(step, Collect) for name in step.names)
    return {*collected, *(step.result for step in steps if isinstance(step, Call | Generate))}
