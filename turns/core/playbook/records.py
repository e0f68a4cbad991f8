"""The value of a `records` slot: a list of entries. The slot's first field names each entry."""

import re
from collections.abc import Callable

from turns.core.contracts.base import Value
from turns.core.playbook.slots import Slot

Entry = dict[str, Value]
MAX_ENTRIES = 50


def entries_in(value: Value) -> list[Entry]:
    return [dict(entry) for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def missing_field(slot: Slot, entry: Entry) -> str | None:
    return next((name for name in slot.fields if entry.get(name) is None), None)


def first_gap(slot: Slot, value: Value) -> tuple[Entry, str] | None:
    """The first entry that lacks a field, and that field."""
    return next(((entry, name) for entry in entries_in(value) if (name := missing_field(slot, entry))), None)


def is_complete(slot: Slot, value: Value) -> bool:
    return len(entries_in(value)) >= (slot.min or 1) and first_gap(slot, value) is None


def entry_line(slot: Slot, entry: Entry, show: Callable[[Slot, Value], str]) -> str:
    """As in "Ada Park (date of birth: May 1, 1990)"."""
    (key, _), *others = slot.fields.items()
    name = "?" if entry.get(key) is None else show(slot.fields[key], entry[key])
    details = [f"{field.label}: {show(field, entry[n])}" for n, field in others if entry.get(n) is not None]
    return f"{name} ({', '.join(details)})" if details else name


def split_lines(slot: Slot, text: str) -> list[Entry]:
    """The fields of entries that are written as `entry_line` writes them, with semicolons between."""
    key, *others = slot.fields
    by_label = {slot.fields[name].label.casefold(): name for name in others}
    label = re.compile(rf"[(,] *({'|'.join(map(re.escape, by_label)) or '(?!)'}) *:", re.IGNORECASE)
    entries: list[Entry] = []
    for line in filter(str.strip, re.split("[;\n]", text)):
        name, *rest = label.split(line.strip().removesuffix(")"))
        entry: Entry = {
            by_label[each.casefold()]: value for each, value in zip(rest[::2], rest[1::2], strict=True)
        }
        entries.append(entry if name.strip() == "?" else {key: name, **entry})
    return entries


def whole_entries(slot: Slot, value: Value) -> list[Value] | None:
    """As expressions see the slot: the entries that have every field, with numbers as numbers."""
    numeric = [name for name, field in slot.fields.items() if field.type in ("money", "number")]
    whole = (entry for entry in entries_in(value) if missing_field(slot, entry) is None)
    return [entry | {name: float(str(entry[name])) for name in numeric} for entry in whole] or None
