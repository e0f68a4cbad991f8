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
from turns.core.reasons.expressions import ExpressionReason
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.playbook_format import FormatFix, FormatReason
from turns.core.reasons.reason import Reason

_TEXT: str = FormatReason.TEXT()
_LIST: str = ExpressionReason.TYPE_LIST()
_MAPPING: str = FormatReason.MAPPING()
_KINDS = {"string_type": _TEXT, "tuple_type": _LIST, "dict_type": _MAPPING, "model_type": _MAPPING}
_PATTERNS = {
    "^[a-z][a-z0-9_]*$": FormatFix.USE_LOWER_CASE(),
    "^[A-Z][A-Z0-9_]*$": FormatFix.USE_CAPITALS(),
    "^[A-Z]{2}$": FormatFix.USE_COUNTRY_CODE(),
}
_VALUES = {
    "bool": FormatFix.WRITE_FLAG(),
    "int": FormatFix.WRITE_WHOLE_NUMBER(),
    "decimal": FormatFix.WRITE_DECIMAL(),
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
        return SchemaError(Problem(place, FormatReason.STEP_OF_TWO_KINDS(), FormatFix.DASH_EACH_STEP()))
    if error["type"] == "extra_forbidden":
        return _unknown_key(place, unused_keys, is_bare=error["input"] is None)
    if error["type"] in ("union_tag_not_found", "union_tag_invalid"):
        return _not_a_step(place, error["input"])
    subject = quoted(key) if key else FormatReason.A_PLAYBOOK()
    if error["type"] == "value_error" and isinstance(error["input"], dict | list):
        return SchemaError(_section_problem(place, subject, str(error["ctx"]["error"])))
    return SchemaError(Problem(place, *_describe_error(error, subject)))


def _section_problem(place: KeyPath, subject: str, message: str) -> Problem:
    """A check across a section's keys may begin its message with the keys that it means."""
    if isinstance(message, Reason) and message.template is GeneralReason.ABOUT:
        keys = message.params["subject"]
        place, subject, message = (*place, *keys.split(".")), quoted(keys), message.params["why"]
    return Problem(place, FormatReason.NOT_VALID(subject=subject), _sentence(message))


def _sentence(message: str) -> str:
    if isinstance(message, Reason) and message.isprintable():
        return FormatFix.SENTENCE(text=message)
    return "".join(char if char.isprintable() else " " for char in message).rstrip(".") + "."


def _unknown_key(place: KeyPath, unused_keys: list[str], is_bare: bool = False) -> SchemaError:
    key = str(place[-1])
    if is_bare and not closest(key, unused_keys):
        suggestion: str = FormatFix.REMOVE_OR_QUOTE()
    else:
        suggestion = did_you_mean(
            key,
            unused_keys,
            FormatFix.OTHERWISE_REMOVE() if 0 < len(unused_keys) <= 12 else FormatFix.REMOVE(),
        )
    return SchemaError(
        Problem(place, FormatReason.UNKNOWN_KEY(key=quoted(key)), suggestion),
        is_unknown_key=True,
        likely_key=closest(key, unused_keys),
    )


def _not_a_step(place: KeyPath, step: object) -> SchemaError:
    keys = list(step) if isinstance(step, dict) else []
    if "do" in keys:
        return SchemaError(Problem(place, FormatReason.NESTED_ROUTINE(), FormatFix.MOVE_DO_STEPS()))
    for key in keys:
        if closest(key, STEP_KEYS):
            return _unknown_key((*place, key), list(STEP_KEYS))
    what = FormatReason.NOT_A_KIND_OF_STEP(key=quoted(keys[0])) if keys else FormatReason.NOT_A_STEP()
    return SchemaError(Problem(place, what, FormatFix.GIVE_STEP_KEY(keys=", ".join(map(quoted, STEP_KEYS)))))


def _describe_error(error: ErrorDetails, subject: str) -> tuple[str, str]:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "missing":
        return FormatReason.MISSING(subject=subject), FormatFix.ADD_HERE()
    if value is None or kind == "string_too_short":
        empty = {"tuple_type": "`[]`", "dict_type": "`{}`", "model_type": "`{}`"}.get(kind)
        return FormatReason.EMPTY(subject=subject), FormatFix.FILL_IN(
            empty=empty
        ) if empty else FormatFix.GIVE_VALUE()
    if kind in _KINDS:
        return _wrong_kind(value, subject, _KINDS[kind])
    if kind == "too_short":
        return FormatReason.TOO_FEW(subject=subject), FormatFix.GIVE_AT_LEAST(limit=context["min_length"])
    role = "" if quoted(value) == subject else FormatReason.FOR_KEY(subject=subject)
    if kind in ("literal_error", "enum"):
        choices = re.findall(r"[\w-]+(?='|$)", context["expected"])
        return FormatReason.VALUE_NOT_ALLOWED(value=quoted(value), role=role), did_you_mean(
            str(value), choices
        )
    what = FormatReason.VALUE_NOT_VALID(value=quoted(value), role=role)
    known = _PATTERNS.get(context.get("pattern", "")) or _VALUES.get(kind.partition("_")[0])
    return what, known or _advice(error)


def _advice(error: ErrorDetails) -> str:
    match error["type"], error.get("ctx"):
        case "value_error", {"error": cause}:
            return _sentence(str(cause))
        case "greater_than_equal", {"ge": limit}:
            return FormatFix.AT_LEAST(limit=limit)
        case "less_than_equal", {"le": limit}:
            return FormatFix.AT_MOST(limit=limit)
        case "string_too_long", {"max_length": limit}:
            return FormatFix.SHORTEN(limit=limit)
    return _sentence(error["msg"].replace("Input", "It").replace("String", "It"))


def _wrong_kind(value: object, subject: str, wanted: str) -> tuple[str, str]:
    if isinstance(value, dict) and wanted != _MAPPING:
        if list(value.values()) == [None]:
            return FormatReason.TEMPLATE_AS_MAPPING(), FormatFix.QUOTE_TEMPLATE()
        suggestion = FormatFix.QUOTE_COLON()
        return FormatReason.TAKES_NO_MAPPING(subject=subject, wanted=wanted), suggestion
    given = _LIST if isinstance(value, list) else quoted(value)
    advice = {
        _TEXT: FormatFix.GIVE_TEXT(),
        _LIST: FormatFix.WRITE_LIST(),
    }.get(wanted, FormatFix.WRITE_MAPPING())
    return FormatReason.TAKES(subject=subject, wanted=wanted, given=given), advice
