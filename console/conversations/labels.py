"""Display labels for tasks and slots. Falls back to the name if a later playbook removed it."""

from approvals.display import shown as shown
from turns.core.contracts.state import State
from turns.core.playbook.model import Playbook


def task_label(playbook: Playbook, task: str) -> str:
    return playbook.tasks[task].label if task in playbook.tasks else task


def slot_label(playbook: Playbook, name: str) -> str:
    entry = playbook.slots.get(name) or playbook.permissions.get(name)
    return entry.label if entry else name


def customer_of(state: State, playbook: Playbook) -> str:
    """The first value by which the playbook identifies a customer, if they have given one."""
    known = (name for name in playbook.identity if name in state.slots)
    return next(filter(None, (shown(playbook, name, state.slots[name].value) for name in known)), "")
