"""Mistakes in a lookup that identifies the customer."""

from collections.abc import Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.steps import Lookup
from turns.core.reasons.lint_tasks import TaskFix, TaskReason


def identity_problems(names: Namespace) -> Iterator[Problem]:
    for place, step in uses.written_steps(names.playbook):
        if isinstance(step, Lookup) and step.identifies:
            yield from _lookup_problems(place, step, names)


def _lookup_problems(place: KeyPath, step: Lookup, names: Namespace) -> Iterator[Problem]:
    playbook, tool = names.playbook, names.playbook.tools.get(step.read)
    sources = [step.given.get(argument, argument) for argument in (tool.arguments if tool else ())]
    used = {need.name for source in sources for name in names_in(source) for need in names.needs(name)}
    shared = {
        name
        for name in playbook.identity
        if name in playbook.slots and playbook.slots[name].scope == "conversation"
    }
    if tool and (step.for_each or not used & shared):
        what = TaskReason.IDENTIFIES_WITHOUT_IDENTITY()
        suggestion = TaskFix.PASS_IDENTITY()
        yield Problem((*place, "identifies"), what, suggestion)
