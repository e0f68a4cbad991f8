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
    "loose": ("id",),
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
        suggestion = LintFix.LIST_OPTIONS()
        yield Problem((*place, "options"), LintReason.NO_OPTIONS(), suggestion)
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
    types = ", ".join(map(quoted, _TYPES_WITH_KEY[key]))
    return Problem(
        (*place, key), LintReason.KEY_OF_OTHER_TYPE(key=key, type=kind), LintFix.REMOVE_OR_RETYPE(types=types)
    )


def _bound_problems(place: KeyPath, bounded: Slot | Parameter) -> Iterator[Problem]:
    if bounded.type not in _BOUNDED:
        given = (key for key in ("min", "max") if key in bounded.model_fields_set)
        yield from (_key_for_other_type(place, key, bounded.type) for key in given)
    elif bounded.min is not None and bounded.max is not None and bounded.min > bounded.max:
        what = LintReason.MIN_ABOVE_MAX(min=bounded.min, max=bounded.max)
        yield Problem((*place, "min"), what, LintFix.SWAP_BOUNDS())


def _pattern_problems(place: KeyPath, pattern: str | None) -> Iterator[Problem]:
    if pattern is None:
        yield Problem(place, LintReason.NO_PATTERN(), LintFix.ADD_PATTERN())
        return
    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        what = LintReason.BAD_PATTERN(why=quoted(error.args[0].decode(errors="replace")))
        yield Problem(place, what, LintFix.CHECK_PATTERN())
        return
    # The probe has each kind of boundary, since a pattern such as \b is empty only beside a letter.
    if any(not match.group() for probe in ("", "a b\n") for match in compiled.finditer(probe)):
        yield Problem(place, LintReason.PATTERN_MATCHES_NOTHING(), LintFix.REQUIRE_A_CHARACTER())


def _fact_problems(name: str, fact: NamedFact) -> Iterator[Problem]:
    if (fact.value is None) == (fact.text is None):
        has = LintReason.NEITHER_VALUE_NOR_TEXT() if fact.value is None else LintReason.BOTH_VALUE_AND_TEXT()
        suggestion = LintFix.GIVE_VALUE_OR_TEXT()
        yield Problem(("facts", name), LintReason.FACT_HAS(name=name, keys=has), suggestion)
    elif fact.show and (fact.text or "type" in fact.model_fields_set):
        what = LintReason.SHOW_WITHOUT_LIST()
        yield Problem(("facts", name, "show"), what, LintFix.GIVE_A_LIST())
    elif fact.text and fact.type in _CONSTANTS:
        read, example = _CONSTANTS[fact.type]
        try:
            read(fact.text)
        except ValueError:
            what = LintReason.CONSTANT_OF_OTHER_TYPE(text=quoted(fact.text), type=fact.type)
            yield Problem(("facts", name, "text"), what, LintFix.WRITE_CONSTANT(example=example))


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
            what = LintReason.FACT_TOO_DEEP(name=trail[-1], limit=MAX_FACT_DEPTH)
            yield Problem(("facts", trail[-1]), what, LintFix.JOIN_FACTS())
        elif name in trail:
            circle = " → ".join([*trail[trail.index(name) :], name])
            what = LintReason.FACT_CIRCULAR(name=name, circle=quoted(circle))
            yield Problem(("facts", name), what, LintFix.BREAK_CIRCLE())
