"""Formats codes and values for display."""

import json

from traces.reasons import REASONS
from traces.terms import TERMS
from turns.core.contracts.base import Value
from turns.core.contracts.menus import picks_in
from turns.core.values.display import show_picks
from turns.core.values.full_name import FIELDS as NAME_FIELDS
from turns.core.values.full_name import name_line


def readable(code: str) -> str:
    return code.replace("_", " ").lower()


def term(code: str) -> str:
    return str(TERMS.get(code, readable(code)))


def show(value: Value) -> str:
    if (picks := picks_in(value)) and all(
        {"id", "label"} <= set(pick) <= {"id", "label", "for"} for pick in picks
    ):
        return show_picks(value, "en")
    if isinstance(value, dict) and set(value) == set(NAME_FIELDS):
        return name_line({name: str(field) for name, field in value.items()})
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def describe_reason(code: str) -> str:
    return str(REASONS.get(code, f"{readable(code).capitalize()}." if code else ""))
