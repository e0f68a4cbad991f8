"""A playbook's names as people read them. History can name what a later playbook has dropped."""

from turns.contracts.base import Value
from turns.contracts.state import State
from turns.playbook.grammar import Playbook
from turns.playbook.slot_values import show_value


def task_label(playbook: Playbook, task: str) -> str:
    return playbook.tasks[task].label if task in playbook.tasks else task


def slot_label(playbook: Playbook, name: str) -> str:
    entry = playbook.slots.get(name) or playbook.permissions.get(name)
    return entry.label if entry else name


def shown(playbook: Playbook, name: str, value: Value) -> str:
    if value is None:
        return ""
    try:
        return show_value(playbook.slots[name], value, playbook)
    except (KeyError, ValueError, ArithmeticError):  # it was set when the slot had another type
        return str(value)


def customer_of(state: State, playbook: Playbook) -> str:
    """The first value by which the playbook identifies a customer, if they have given one."""
    known = (name for name in playbook.identity if name in state.slots)
    return next(filter(None, (shown(playbook, name, state.slots[name].value) for name in known)), "")
