"""A `pick` slot's options, worked out from what the request's lookups found."""

from collections.abc import Iterator

from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import digest
from turns.core.contracts.menus import Menu, Option
from turns.core.engine.facts import entries_of, filled, option_of
from turns.core.engine.gates import UNDECIDABLE, evaluate_gate
from turns.core.engine.names import THIS, Names, ResolvedValue
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.picks import on_offer
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Condition, Gate


def shelves(names: Names, slot: Slot) -> Iterator[tuple[Option | None, Names, list[ResolvedValue]]]:
    """The records to pick from: once, or once for each entry with `each` standing for it."""
    if not slot.for_each:
        yield None, names, names.records(slot.source or "")
        return
    for entry, own in entries_of(names, slot.for_each):
        yield entry, own, own.records(slot.source or "")


def judge_option(names: Names, slot: Slot, record: ResolvedValue, step: int) -> GateVerdict | None:
    if not slot.gate:
        return None
    gate = Gate(
        gate={code: Condition(require=rule.require, say=rule.say) for code, rule in slot.gate.items()}
    )
    verdict = evaluate_gate(names.given(THIS, record), step, gate)
    if verdict.reason == UNDECIDABLE:
        raise ExpressionError(next(result.error for result in verdict.conditions if result.error))
    return verdict


def menus_of(names: Names, slot: Slot, step: int) -> tuple[Menu, ...]:
    menus = []
    for entry, own, records in shelves(names, slot):
        options = [_full_option(own, slot, record, step) for record in records]
        options = options if slot.many else _without_repeats(options)
        menus.append(Menu(options=tuple(options), listed=on_offer(options), entry=entry))
    return tuple(menus)


def _full_option(names: Names, slot: Slot, record: ResolvedValue, step: int) -> Option:
    own, verdict = names.given(THIS, record), judge_option(names, slot, record, step)
    called = (
        filled(own, phrase)
        for alias in slot.called
        if alias.when is None or own.holds(alias.when)
        for phrase in alias.phrases
    )
    return option_of(names, slot, record).replace(
        called=tuple(called), on_offer=verdict is None or verdict.verdict == "PASS"
    )


def _without_repeats(options: list[Option]) -> list[Option]:
    """Where only one can be picked, two with the same id are one option with the names of both."""
    kept: dict[str, Option] = {}
    for option in options:
        first = kept.setdefault(digest(option.id), option)
        kept[digest(option.id)] = first.replace(called=tuple(dict.fromkeys((*first.called, *option.called))))
    return list(kept.values())
