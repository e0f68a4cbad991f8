"""Formats values in the playbook's language and currency."""

import json

from turns.core.contracts.base import Value
from turns.core.contracts.state import Write
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import show_value
from turns.core.values.display import show_money
from turns.core.values.full_name import FIELDS as NAME_FIELDS
from turns.core.values.full_name import name_line


def show(value: Value, kind: str, playbook: Playbook) -> str:
    if kind == "money" and isinstance(value, str):
        return show_money(value, playbook.currency, playbook.language)
    if isinstance(value, list) and value and all(isinstance(entry, str) for entry in value):
        return ", ".join(map(str, value))
    if isinstance(value, dict) and set(value) == set(NAME_FIELDS):
        return name_line({name: str(field) for name, field in value.items()})
    if isinstance(value, list) and value and all(map(_is_flat_record, value)):
        return "; ".join(show(entry, "text", playbook) for entry in value)
    if isinstance(value, dict) and _is_flat_record(value):
        return ", ".join(f"{name.replace('_', ' ')}: {field}" for name, field in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _is_flat_record(value: Value) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(field, str) for field in value.values())


def shown(playbook: Playbook, name: str, value: Value) -> str:
    if value is None:
        return ""
    try:
        return show_value(playbook.slots[name], value, playbook)
    except (KeyError, ValueError, ArithmeticError):  # it was set when the slot had another type
        return str(value)


def amount_of(write: Write, playbook: Playbook) -> str:
    return show(write.amount, "money", playbook) if write.amount else ""


def consequence_of(write: Write, playbook: Playbook) -> str:
    """Describe the write, including its amount if it has one."""
    amount = amount_of(write, playbook)
    return write.what if amount in write.what else f"{write.what} ({amount})"
