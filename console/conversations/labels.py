"""What pages call a task and a customer."""

from approvals.display import shown
from turns.core.contracts.state import State
from turns.core.playbook.model import Playbook


def task_label(playbook: Playbook, task: str) -> str:
    """The task's name, if a later playbook has removed it."""
    return playbook.tasks[task].label if task in playbook.tasks else task


def customer_of(state: State, playbook: Playbook) -> str:
    """The first value by which the playbook identifies a customer, if they have given one."""
    known = (name for name in playbook.identity if name in state.slots)
    return next(filter(None, (shown(playbook, name, state.slots[name].value) for name in known)), "")
