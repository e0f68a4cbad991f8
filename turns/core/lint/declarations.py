"""Mistakes within one slot, fact or tool."""

from collections.abc import Callable, Iterator
from datetime import date, time

import re2

from turns.core.lint.names import MAX_FACT_DEPTH, Namespace
from turns.core.playbook.errors import KeyPath, Problem, quoted
from turns.core.playbook.expressions import exact
from turns.core.playbook.model import NamedFact
from turns.core.playbook.slots import Slot
from turns.core.playbook.tools import Parameter
from turns.core.reasons.lint import LintFix, LintReason

_BOUNDED = ("money", "number", "records")
_TYPES_WITH_KEY = {
    "pattern": ("id",),
    "prefix": ("id",),
    "case": ("id",),
    "options": ("choice",),
    "min": _BOUNDED,
    "max": _BOUNDED,
    "must_be": ("date",),
    "fields": ("records",),
}
_FIELD_TYPES = ("name", "id", "choice", "date", "time", "money", "number", "email", "phone")
_CONSTANTS: dict[str, tuple[Callable[[str], object], str]] = {
    "money": (exact, "1200.50"),
    "number": (exact, "12"),
    "date": (date.fromisoformat, "2031-03-05"),
    "time": (time.fromisoformat, "17:00"),
}


def declaration_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    for name, slot in playbook.slots.items():
        yield from _slot_problems(("slots", name), slot)
    for name, tool in playbook.tools.items():
        for argument, parameter in tool.arguments.items():
            yield from _bound_problems(("tools", name, "arguments", argument), parameter)
    for name, fact in playbook.facts.items():
        yield from _fact_problems(name, fact)
    yield from _unresolved_facts(names)


def _slot_problems(place: KeyPath, slot: Slot) -> Iterator[Problem]:
    for key, types in _TYPES_WITH_KEY.items():
        if key in slot.model_fields_set and slot.type not in types and key not in ("min", "max"):
            yield _key_for_other_type(place, key, slot.type)
    yield from _bound_problems(place, slot)
    if slot.type == "choice" and not slot.options:
        suggestion = "List each value with other ways to say it, such as `options: {small: [little]}`."
        yield Problem((*place, "options"), "a `choice` slot needs `options`", suggestion)
    if slot.type == "id":
        yield from _pattern_problems((*place, "pattern"), slot.pattern)
    if slot.type == "records" and not slot.fields:
        yield Problem(place, LintReason.NO_FIELDS(), LintFix.LIST_FIELDS())
    for name, field in slot.fields.items():
        if field.type in _FIELD_TYPES:
            yield from _slot_problems((*place, "fields", name), field)
        else:
            fix = LintFix.USE_TYPE(types=", ".join(_FIELD_TYPES))
            yield Problem((*place, "fields", name, "type"), LintReason.BAD_FIELD_TYPE(type=field.type), fix)


def _key_for_other_type(place: KeyPath, key: str, kind: str) -> Problem:
    types = " or ".join(map(quoted, _TYPES_WITH_KEY[key]))
    return Problem(
        (*place, key), f"`{key}` does not fit the type `{kind}`", f"Remove it, or use the type {types}."
    )


def _bound_problems(place: KeyPath, bounded: Slot | Parameter) -> Iterator[Problem]:
    if bounded.type not in _BOUNDED:
        given = (key for key in ("min", "max") if key in bounded.model_fields_set)
        yield from (_key_for_other_type(place, key, bounded.type) for key in given)
    elif bounded.min is not None and bounded.max is not None and bounded.min > bounded.max:
        what = f"`min` ({bounded.min}) is above `max` ({bounded.max})"
        yield Problem((*place, "min"), what, "No value would fit: swap them or change one.")


def _pattern_problems(place: KeyPath, pattern: str | None) -> Iterator[Problem]:
    if pattern is None:
        yield Problem(place, "an `id` slot needs a `pattern`", "Add one, such as `pattern: 'A[0-9]{6}'`.")
        return
    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        what = f"the pattern is not valid RE2: {quoted(error.args[0].decode(errors='replace'))}"
        yield Problem(place, what, "Check its brackets. RE2 has no look-around and no back-references.")
        return
    # The probe has each kind of boundary, since a pattern such as \b is empty only beside a letter.
    if any(not match.group() for probe in ("", "a b\n") for match in compiled.finditer(probe)):
        yield Problem(
            place, "the pattern can match an empty text", "Use `+` or a count in place of `*` or `?`."
        )


def _fact_problems(name: str, fact: NamedFact) -> Iterator[Problem]:
    if (fact.value is None) == (fact.text is None):
        has = "neither `value` nor `text`" if fact.value is None else "both `value` and `text`"
        suggestion = "Give `value` for an expression or `text` for a constant."
        yield Problem(("facts", name), f"the fact `{name}` has {has}", suggestion)
    elif fact.show and (fact.text or "type" in fact.model_fields_set):
        what = "`show` is for a list, and this fact has `text` or a `type`"
        yield Problem(("facts", name, "show"), what, "Give it only a `value` that is a list.")
    elif fact.text and fact.type in _CONSTANTS:
        read, example = _CONSTANTS[fact.type]
        try:
            read(fact.text)
        except ValueError:
            what = f"{quoted(fact.text)} is not of the type `{fact.type}`"
            yield Problem(("facts", name, "text"), what, f"Write it like `{example}`, or remove `type`.")


def _unresolved_facts(names: Namespace) -> Iterator[Problem]:
    stuck = {name: reads for name, reads in names.reads.items() if name not in names.fact_dependencies}
    seen: set[str] = set()
    for start in stuck:
        trail: list[str] = []
        name: str | None = start
        while name is not None and name not in seen:
            seen.add(name)
            trail.append(name)
            name = next((read for read in stuck[name] if read in stuck), None)
        if name is None:
            what = f"the fact `{trail[-1]}` rests on a chain of more than {MAX_FACT_DEPTH} facts"
            yield Problem(("facts", trail[-1]), what, "Join some of them into one expression.")
        elif name in trail:
            circle = " → ".join([*trail[trail.index(name) :], name])
            what = f"the fact `{name}` is circular: {quoted(circle)}"
            yield Problem(("facts", name), what, "Work one of them out from slots or results instead.")
