"""Parses and validates a case's YAML, and reports each mistake with its line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from traces.cases import model
from traces.cases.inputs import payload_from_case
from traces.cases.model import Case, CaseLayer, Expectation
from turns.core.playbook.document import MAX_CHARACTERS, Document, Unquoted, decode, oversized, read_document
from turns.core.playbook.errors import KeyPath, Mistake, PlaybookError, Problem, did_you_mean, quoted
from turns.core.playbook.fields import Section

_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)
_JSON_LITERAL = re.compile(r"true|false|-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?")
_SECTIONS: dict[str | int | None, type[Section]] = {
    None: Case,
    "steps": model.Step,
    "expect": Expectation,
    "lookups": model.Lookup,
    "heard": model.StatedReading,
    "wording": model.WordingExpectation,
}
_TYPE_HINTS = {
    "string_type": "Give one text, in quotes if it has `: ` or starts with `[` or `{`.",
    "tuple_type": "Write a list: `[one, two]`, or start each entry with a dash.",
    "dict_type": "Write `key: value` lines, with a space after each colon.",
    "model_type": "Write `key: value` lines, with a space after each colon.",
    "string_pattern_mismatch": "Use lower-case letters, digits and underscores, starting with a letter.",
}
# The YAML reader is shared with playbooks, so its messages must be reworded for cases.
_REWORDINGS = (
    (r"Share steps through `routines`.*", "Shorten its lookups' results, or split it in two."),
    (r"`name`, `language` and `tasks`", "`name`, `playbook` and `steps`"),
    (r"\b(the|one) playbook\b", r"\1 case"),
    (r"\bplaybooks have\b", "cases have"),
)


class CaseError(PlaybookError):
    pass


@dataclass(frozen=True)
class LoadedCase:
    case: Case
    document: Document

    def line(self, *place: str | int) -> int:
        return self.document.locate(Problem(place, "", "")).line


def read_case_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise oversized(str(path))
        return decode(content, str(path))
    except OSError as error:
        raise CaseError([Mistake(str(path), 1, "the file cannot be read", f"{error.strerror}.")]) from None
    except PlaybookError as error:
        raise CaseError(map(_reworded, error.mistakes)) from None


def parse_case(source: str, file: str = "case") -> LoadedCase:
    """Raises a `CaseError` that lists all of the case's mistakes."""
    try:
        document = read_document(source, file)
    except PlaybookError as error:
        raise CaseError(map(_reworded, error.mistakes)) from None
    if isinstance(document.content, dict) and "tasks" in document.content:
        raise CaseError([Mistake(file, 1, "this is a playbook, not a case", "Name it with `--playbook`.")])
    try:
        case = Case.model_validate(_convert_scalars(document.content, ()))
        flaws = list(_consistency_errors(case))
    except ValidationError as error:
        flaws = list(_schema_errors(error.errors(include_url=False), ()))
    if flaws or document.mistakes:
        raise CaseError([*document.mistakes, *map(document.locate, flaws)])
    return LoadedCase(case, document)


def _reworded(mistake: Mistake) -> Mistake:
    what, suggestion = mistake.what, mistake.suggestion
    for old, new in _REWORDINGS:
        what, suggestion = re.sub(old, new, what), re.sub(old, new, suggestion)
    return replace(mistake, what=what, suggestion=suggestion)


def _convert_scalars(value: Any, place: KeyPath) -> Any:
    """Scalars stay text, except in a tool's result and in an `input`, which are JSON."""
    if isinstance(value, dict):
        return {key: _convert_scalars(part, (*place, key)) for key, part in value.items()}
    if isinstance(value, list):
        return [_convert_scalars(part, (*place, index)) for index, part in enumerate(value)]
    if place == ("format",) and value == "1":
        return 1
    is_json = "result" in place[2:5] or place[2:3] == ("input",)
    if isinstance(value, Unquoted) and is_json and _JSON_LITERAL.fullmatch(value):
        return json.loads(value)
    return None if value is None else str(value)


def _schema_errors(errors: list[ErrorDetails], within: KeyPath) -> Iterator[Problem]:
    for error in errors:
        place, kind = (*within, *(part for part in error["loc"] if part != "[key]")), error["type"]
        keys = [part for part in place if isinstance(part, str)]
        subject = quoted(keys[-1]) if keys else "the case"
        if kind == "extra_forbidden":
            section = _SECTIONS.get(keys[-2] if len(keys) > 1 else None)
            known = [each.alias or name for name, each in section.model_fields.items()] if section else []
            yield Problem(
                place, f"unknown key {subject}", did_you_mean(keys[-1], known, "Otherwise remove it.")
            )
        elif kind == "missing":
            yield Problem(place, f"{subject} is missing", "Add it here.")
        elif error["input"] is None:
            yield Problem(place, f"{subject} is empty", "Give it a value.")
        # Pydantic also reports a list as too short when its entries are invalid. Skip that duplicate.
        elif kind != "too_short" or not error["input"]:
            advice = error["msg"].removeprefix("Value error, ").replace("Input", "It").replace("Tuple", "It")
            advice = advice.replace(" after validation", "").rstrip(".?")
            sentence = advice[:1].upper() + advice[1:] + ("?" if error["msg"].endswith("?") else ".")
            subject = "this step" if place[:1] == ("steps",) and len(place) == 2 else subject
            yield Problem(place, f"{subject} is not valid", _TYPE_HINTS.get(kind, sentence))


def _consistency_errors(case: Case) -> Iterator[Problem]:
    clock = case.now
    for index, step in enumerate(case.steps):
        place: KeyPath = ("steps", index)
        if step.at and step.at < clock:
            yield Problem((*place, "at"), "the clock would run backwards here", "Check `now` and each `at`.")
        clock = step.at or clock
        for layer in CaseLayer:
            expected = getattr(step.expect, layer)
            if layer in step.expect.model_fields_set and expected in (None, {}, model.WordingExpectation()):
                hint = (
                    'To expect nothing, write `[]`, or `""` for wording. Otherwise fill it in or remove it.'
                )
                yield Problem((*place, "expect", layer.value), f"`{layer}` is empty", hint)
        try:
            if step.input is not None:
                payload_from_case(step.input, "", "", 0)
        except ValidationError as error:
            errors = [each | {"loc": each["loc"][1:]} for each in error.errors(include_url=False)]
            yield from _schema_errors(errors, (*place, "input"))
        except ValueError as error:
            yield Problem((*place, "input"), "`input` is not valid", f"{str(error).capitalize()}.")
    if not any(step.expect.model_fields_set for step in case.steps):
        yield Problem(
            ("steps",), "no step expects anything, so the case cannot fail", "Add `expect` to a step."
        )
