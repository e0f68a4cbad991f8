"""Mistakes in a task that `serves` an outside agent's calls."""

from collections.abc import Iterator

from turns.core.lint.order import plannable_tasks
from turns.core.lint.uses import planned_steps
from turns.core.playbook.agent_tools import step_that_calls
from turns.core.playbook.errors import Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.reasons.lint_tasks import TaskFix, TaskReason


def serving_problems(playbook: Playbook) -> Iterator[Problem]:
    served: dict[str, str] = {}
    for name in plannable_tasks(playbook):
        tool, place = playbook.tasks[name].serves, ("tasks", name, "serves")
        if tool is None:
            continue
        if tool not in playbook.tools:
            yield Problem(place, TaskReason.UNKNOWN_TOOL(name=tool), did_you_mean(tool, playbook.tools))
        elif served.setdefault(tool, name) != name:
            yield Problem(
                place, TaskReason.SERVED_TWICE(task=served[tool], tool=tool), TaskFix.KEEP_ONE_OF_TWO()
            )
        elif step_that_calls(tool, [step for _, step in planned_steps(playbook, name)]) is None:
            suggestion = TaskFix.CALL_SERVED_TOOL()
            yield Problem(place, TaskReason.CANNOT_SERVE(task=name, tool=tool), suggestion)
