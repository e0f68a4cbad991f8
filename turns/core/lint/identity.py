"""Mistakes in a lookup that identifies the customer, and warnings that no code could be sent."""

from collections.abc import Iterator

from turns.core.contracts.identity import AccountLookup
from turns.core.engine.identity import expressions_read, is_public, needs_proof
from turns.core.engine.record_address import can_hold_address, email_slot
from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in
from turns.core.playbook.agent_tools import names_read
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Lookup
from turns.core.reasons.lint_tasks import TaskFix, TaskReason


def identity_problems(names: Namespace) -> Iterator[Problem]:
    for place, step in uses.written_steps(names.playbook):
        if isinstance(step, Lookup) and step.identifies:
            yield from _lookup_problems(place, step, names)


def _lookup_problems(place: KeyPath, step: Lookup, names: Namespace) -> Iterator[Problem]:
    playbook, tool = names.playbook, names.playbook.tools.get(step.read)
    sources = step.sources(tool).values()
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


def proof_warnings(playbook: Playbook) -> list[str]:
    """For a playbook with no mistakes. They never stop a load, as a channel may vouch for every customer."""
    tasks = [
        name for name, task in playbook.tasks.items() if not (task.compensates or is_public(playbook, name))
    ]
    found = (warning for task in tasks for warning in _task_warnings(playbook, task))
    return list(dict.fromkeys(found)) if needs_proof(playbook) else []


def _task_warnings(playbook: Playbook, task: str) -> Iterator[str]:
    """Looks at each step that can be the first to need a code."""
    steps, email, is_first = playbook.plans[task], email_slot(playbook), True
    for index, step in enumerate(steps):
        used = names_read(playbook, expressions_read(playbook, steps, index)) & set(playbook.identity)
        if isinstance(step, Lookup) and used and not step.for_each:
            lookup = AccountLookup(tool=step.read, arguments={}, result=step.result, slots=tuple(used))
            if email not in used and not can_hold_address(playbook, lookup):
                yield TaskReason.NO_ADDRESS_KEPT(tool=step.read)
        elif not (used or isinstance(step, Lookup)):
            continue
        elif is_first and not email:
            yield TaskReason.NO_ACCOUNT_LOOKUP(task=task)
        if step.when is None:
            return
        is_first = False
