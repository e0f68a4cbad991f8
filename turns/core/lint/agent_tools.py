"""Mistakes in a task that `serves` an outside agent's calls."""

from collections.abc import Iterator

from turns.core.lint.order import plannable_tasks
from turns.core.lint.uses import planned_steps
from turns.core.playbook.agent_tools import step_that_calls
from turns.core.playbook.errors import Problem, did_you_mean
from turns.core.playbook.model import Playbook


def serving_problems(playbook: Playbook) -> Iterator[Problem]:
    served: dict[str, str] = {}
    for name in plannable_tasks(playbook):
        tool, place = playbook.tasks[name].serves, ("tasks", name, "serves")
        if tool is None:
            continue
        if tool not in playbook.tools:
            yield Problem(place, f"unknown tool `{tool}`", did_you_mean(tool, playbook.tools))
        elif served.setdefault(tool, name) != name:
            yield Problem(place, f"`{served[tool]}` serves `{tool}` already", "Keep one of the two.")
        elif step_that_calls(tool, [step for _, step in planned_steps(playbook, name)]) is None:
            suggestion = "Give it a step that calls this tool without `for_each`, and no other write."
            yield Problem(place, f"the task `{name}` cannot serve `{tool}`", suggestion)
