"""The facts snapshot: the values that a reply part may state, each with its source."""

import re
from collections.abc import Iterable
from dataclasses import replace

from turns.core.contracts.base import Value
from turns.core.contracts.menus import Option
from turns.core.contracts.replies import Fact, FactSource
from turns.core.engine.generated import repeated_facts
from turns.core.engine.names import Names, ResolvedValue, id_of
from turns.core.picks.values import pick_of, value_of
from turns.core.playbook.built_in_names import EACH, THIS
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import PLACEHOLDER, placeholders
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.slots import Slot
from turns.core.reasons.stops import StopReason
from turns.core.values.address import FIELDS, address_line
from turns.core.values.display import (
    MAX_SHOWN,
    cut_list,
    show_count,
    show_date,
    show_list,
    show_money,
    show_picks,
    show_time,
)


def snapshot(names: Names, *templates: str) -> tuple[Fact, ...]:
    facts = {path: _fact(names, path) for path in placeholders(*templates)}
    for fact in [fact for fact in facts.values() if fact.source is FactSource.GENERATED]:
        for repeated in repeated_facts(fact.display, names.at(fact.key)):
            facts.setdefault(repeated.key, repeated)
    return tuple(facts.values())


def filled(names: Names, template: str) -> str:
    return PLACEHOLDER.sub(lambda match: _fact(names, match[1]).display, template)


def text_with(template: str, facts: Iterable[Fact]) -> str:
    shown = {fact.key: fact.display for fact in facts}
    return PLACEHOLDER.sub(lambda match: shown[match[1]], template)


def playbook_fact(key: str, text: str) -> Fact:
    return Fact(key=key, value=text, display=text, source=FactSource.PLAYBOOK)


def _fact(names: Names, path: str) -> Fact:
    known = names.at(path)
    if known.value is None:
        raise ExpressionError(StopReason.FACT_MISSING(path=path))
    value, playbook = known.value, names.playbook
    if known.display is not None:
        display = known.display
    elif (slot := playbook.slots.get(path)) and slot.type == "pick":
        value = _labelled(names, path)
        display = show_picks(value, playbook.language, MAX_SHOWN)
    elif slot:
        value = names.slot(path).value
        display = show_value(slot, value, playbook)
    elif (fact := playbook.facts.get(path)) and fact.show:
        lines = [filled(names.given(THIS, entry), fact.show) for entry in names.records(path)]
        value = [*lines]
        display = "\n".join(f"- {line}" for line in cut_list(lines, fact.limit, playbook.language))
    else:
        display = _display(path, known, playbook)
    return Fact(key=path, value=value, display=display, source=known.source, evidence=known.evidence)


def option_of(names: Names, slot: Slot, record: ResolvedValue) -> Option:
    return Option(id=id_of(slot, record.value), label=filled(names.given(THIS, record), slot.show))


def entries_of(names: Names, name: str) -> list[tuple[Option, Names]]:
    """Each entry of a picked list, with names in which `each` is bound to it."""
    entries = [(option_of(names, names.playbook.slots[name], known), known) for known in names.records(name)]
    return [(entry, names.given(EACH, replace(known, display=entry.label))) for entry, known in entries]


def _labelled(names: Names, name: str) -> Value:
    """The picks, labelled from the latest lookups so that a changed price shows."""
    slot, records = names.playbook.slots[name], names.records(name)
    if not slot.for_each:
        return value_of(slot, [pick_of(option_of(names, slot, record)) for record in records])
    pairs = zip(entries_of(names, slot.for_each), records, strict=True)
    return value_of(slot, [pick_of(option_of(own, slot, record), entry) for (entry, own), record in pairs])


def _display(path: str, known: ResolvedValue, playbook: Playbook) -> str:
    value, language, fact = known.value, playbook.language, playbook.facts.get(path)
    match known.type, value:
        case "number", _ if fact and fact.unit:
            return show_count(value, fact.unit, language)
        case "money", _:
            return show_money(value, playbook.currency, language)
        case "date" | "time", _:
            try:
                return (show_date if known.type == "date" else show_time)(value, language)
            except (TypeError, ValueError):
                raise ExpressionError(StopReason.FACT_WRONG_TYPE(path=path, type=known.type)) from None
        case _, list() if not any(isinstance(item, dict | list) for item in value):
            shown = cut_list([str(item) for item in value], fact.limit if fact else MAX_SHOWN, language)
            return show_list(shown, language, "and")
        case _, str() | int() | float():
            return str(value)
        case _, dict() if set(FIELDS) <= set(value):
            return address_line({name: str(field or "") for name, field in value.items()})
        case _, dict() if "." in path and not any(isinstance(item, dict | list) for item in value.values()):
            return ", ".join(f"{name}: {value[name]}" for name in sorted(value))
    raise ExpressionError(StopReason.FACT_IS_RECORD(path=path))


def only_amount(facts: Iterable[Fact], playbook: Playbook) -> str | None:
    """None if the facts hold several amounts of money, since a yes could then repeat the wrong one."""
    amounts = {
        str(fact.value)
        for fact in facts
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", str(fact.value))
        and fact.display == show_money(str(fact.value), playbook.currency, playbook.language)
    }
    return amounts.pop() if len(amounts) == 1 else None


def list_length(facts: Iterable[Fact]) -> int | None:
    """None unless the facts hold lists, all of one length."""
    lengths = {len(fact.value) for fact in facts if isinstance(fact.value, list)}
    return lengths.pop() if len(lengths) == 1 else None
