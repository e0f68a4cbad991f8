"""Rewrite pydantic's validation errors for a playbook's author."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, Tag
from pydantic_core import ErrorDetails

from turns.core.playbook.errors import MAX_MISTAKES, KeyPath, Problem, closest, did_you_mean, quoted
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import STEP_KEYS

_INNER_KEYS = re.compile(r"(http[\w.]*): ")
_KINDS = {
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
}
_PATTERNS = {
    "^[a-z][a-z0-9_]*$": "Use lower-case letters, digits and underscores, starting with a letter.",
    "^[A-Z][A-Z0-9_]*$": "A reason code is in capitals, such as `TOO_LATE`.",
    "^[A-Z]{2}$": "Use a country's two capitals, such as `US` or `CN`.",
}
_VALUES = {
    "bool": "Write `true` or `false`.",
    "int": "Write a whole number.",
    "decimal": "Write digits with an optional point, such as `1200.50`.",
}


@dataclass(frozen=True)
class SchemaError:
    problem: Problem
    # The last key of the problem's place is unknown, and `likely_key` is the closest known one, if any.
    is_unknown_key: bool = False
    likely_key: str | None = None


def explain_errors(errors: list[ErrorDetails], content: Any) -> Iterator[SchemaError]:
    # Where two steps have run together, every key of the second is unknown to the first.
    joined = {error["loc"][:-1] for error in errors if _is_second_step(error)}
    for error in errors[: MAX_MISTAKES * 2]:
        if error["loc"][:-1] in joined and not _is_second_step(error):
            continue
        # A list whose entries were refused is also reported as too short.
        if error["type"] == "too_short" and len(error["input"]) >= error["ctx"]["min_length"]:
            continue
        if found := _locate(error["loc"], content):
            yield _explain(error, *found)


def _is_second_step(error: ErrorDetails) -> bool:
    last_two = error["loc"][-2:]
    return error["type"] == "extra_forbidden" and len(STEP_KEYS.keys() & last_two) == 2


def _locate(location: KeyPath, content: Any) -> tuple[KeyPath, list[str]] | None:
    """Where an error is in the file, and the keys not yet used there. None for a union's wrong branch."""
    kind: Any = Playbook
    place: KeyPath = ()
    unused_keys: list[str] = []
    for part in location:
        branches = _branches(kind)
        if len(branches) > 1:
            kind = branches.get(str(part))
            if part not in STEP_KEYS and _is_section(kind) != isinstance(content, dict):
                return None
            continue
        if part == "[key]":
            break
        [kind] = branches.values()
        if _is_section(kind):
            fields = {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
            unused_keys = [key for key in fields if key not in content]
            kind = fields.get(part)
        else:
            kind = next((argument for argument in reversed(get_args(kind)) if argument is not ...), None)
        place = (*place, part)
        if isinstance(content, dict):
            content = content.get(part)
        elif isinstance(content, list) and isinstance(part, int):
            content = content[part]
    return place, unused_keys


def _branches(kind: Any) -> dict[str, Any]:
    """A type's alternatives, by the names that pydantic gives them in an error's location."""
    if get_origin(kind) is Annotated:
        inner, *notes = get_args(kind)
        return {note.tag: inner for note in notes if isinstance(note, Tag)} or _branches(inner)
    if get_origin(kind) in (Union, UnionType):
        members = [member for member in get_args(kind) if member is not NoneType]
        return {name: branch for member in members for name, branch in _branches(member).items()}
    return {getattr(kind, "__name__", ""): kind}


def _is_section(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def _explain(error: ErrorDetails, place: KeyPath, unused_keys: list[str]) -> SchemaError:
    key = next((part for part in reversed(place) if isinstance(part, str)), None)
    if _is_second_step(error):
        return SchemaError(
            Problem(place, "this step has two kinds", "Start each step with a dash of its own.")
        )
    if error["type"] == "extra_forbidden":
        return _unknown_key(place, unused_keys, is_bare=error["input"] is None)
    if error["type"] in ("union_tag_not_found", "union_tag_invalid"):
        return _not_a_step(place, error["input"])
    subject = quoted(key) if key else "a playbook"
    if error["type"] == "value_error" and isinstance(error["input"], dict | list):
        return SchemaError(_section_problem(place, subject, str(error["ctx"]["error"])))
    return SchemaError(Problem(place, *_describe_error(error, subject)))


def _section_problem(place: KeyPath, subject: str, message: str) -> Problem:
    """A check across a section's keys may begin its message with the keys that it means."""
    if inner := _INNER_KEYS.match(message):
        place, subject, message = (*place, *inner[1].split(".")), quoted(inner[1]), message[inner.end() :]
    return Problem(place, f"{subject} is not valid", _sentence(message))


def _sentence(message: str) -> str:
    line = "".join(char if char.isprintable() else " " for char in message).rstrip(".")
    return f"{line[:1].upper()}{line[1:]}."


def _unknown_key(place: KeyPath, unused_keys: list[str], is_bare: bool = False) -> SchemaError:
    key = str(place[-1])
    if is_bare and not closest(key, unused_keys):
        suggestion = "Remove it. If it is the rest of a text with a comma, put that text in quotes."
    else:
        suggestion = did_you_mean(
            key, unused_keys, "Otherwise remove it." if 0 < len(unused_keys) <= 12 else "Remove it."
        )
    return SchemaError(
        Problem(place, f"unknown key {quoted(key)}", suggestion),
        is_unknown_key=True,
        likely_key=closest(key, unused_keys),
    )


def _not_a_step(place: KeyPath, step: object) -> SchemaError:
    keys = list(step) if isinstance(step, dict) else []
    if "do" in keys:
        return SchemaError(
            Problem(place, "a routine cannot use another routine", "Put both `do` steps in the task.")
        )
    for key in keys:
        if closest(key, STEP_KEYS):
            return _unknown_key((*place, key), list(STEP_KEYS))
    what = f"{quoted(keys[0])} is not a kind of step" if keys else "this is not a step"
    return SchemaError(Problem(place, what, f"Give it one of the keys {', '.join(map(quoted, STEP_KEYS))}."))


def _describe_error(error: ErrorDetails, subject: str) -> tuple[str, str]:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "missing":
        return f"{subject} is missing", "Add it here."
    if value is None or kind == "string_too_short":
        empty = {"tuple_type": "`[]`", "dict_type": "`{}`", "model_type": "`{}`"}.get(kind)
        return f"{subject} is empty", f"Fill it in, or write {empty}." if empty else "Give it a value."
    if kind in _KINDS:
        return _wrong_kind(value, subject, _KINDS[kind])
    if kind == "too_short":
        return f"{subject} has too few entries", f"Give it at least {context['min_length']}."
    role = "" if quoted(value) == subject else f" for {subject}"
    if kind in ("literal_error", "enum"):
        choices = re.findall(r"[\w-]+(?='|$)", context["expected"])
        return f"{quoted(value)} is not allowed{role}", did_you_mean(str(value), choices)
    what = f"{quoted(value)} is not valid{role}"
    advice = error["msg"].removeprefix("Value error, ").replace("Input", "It").replace("String", "It")
    known = _PATTERNS.get(context.get("pattern", "")) or _VALUES.get(kind.partition("_")[0])
    return what, known or _sentence(advice)


def _wrong_kind(value: object, subject: str, wanted: str) -> tuple[str, str]:
    if isinstance(value, dict) and wanted != "keys with values":
        if list(value.values()) == [None]:
            return "a template that starts with `{` is read as a mapping", "Put the whole template in quotes."
        suggestion = "Put a text that has `: ` in quotes, and start each entry of a list with a dash."
        return f"{subject} takes {wanted}, not keys with values", suggestion
    given = "a list" if isinstance(value, list) else quoted(value)
    advice = {
        "text": "Give one text, in quotes if it starts with `[`.",
        "a list": "Write `[one, two]`, or start each entry with a dash.",
    }.get(wanted, "Write `key: value` lines, with a space after each colon and no dash.")
    return f"{subject} takes {wanted}, not {given}", advice
