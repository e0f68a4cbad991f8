"""Mistakes in how a playbook declares and collects `pick` slots."""

from collections.abc import Callable, Iterable, Iterator

from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Change, Collect, Step
from turns.core.reasons.lint import LintFix, LintReason

_KEYS = {"source": "from"} | {
    key: key for key in ("id", "show", "detail", "called", "possible", "gate", "many", "for_each", "fills")
}


def pick_problems(
    playbook: Playbook, steps: Iterable[tuple[KeyPath, Step]], uses_this: Callable[[str], bool]
) -> Iterator[Problem]:
    """`uses_this` says whether a template depends on the option that it shows."""
    for name, slot in playbook.slots.items():
        place: KeyPath = ("slots", name)
        if slot.type == "pick":
            yield from _shape_problems(place, slot, uses_this)
            yield from _reference_problems(place, slot, playbook)
            continue
        for key in (key for field, key in _KEYS.items() if field in slot.model_fields_set):
            yield Problem(
                (*place, key),
                LintReason.KEY_OF_OTHER_TYPE(key=key, type=slot.type),
                LintFix.REMOVE_OR_USE_PICK(),
            )
    for place, step in steps:
        if isinstance(step, Collect):
            yield from _fills_problems(place, step, playbook)
        for index, name in enumerate(step.editable if isinstance(step, Change) else ()):
            if name in playbook.slots and playbook.slots[name].type == "pick":
                what = LintReason.PICK_NOT_EDITABLE(name=name)
                yield Problem((*place, "editable", index), what, LintFix.APPROVER_CAN_ASK())


def _shape_problems(place: KeyPath, slot: Slot, uses_this: Callable[[str], bool]) -> Iterator[Problem]:
    if slot.source is None:
        yield Problem(place, LintReason.PICK_WITHOUT_FROM(), LintFix.GIVE_FROM())
    if slot.scope != "request":
        what = LintReason.PICK_WITH_SCOPE()
        yield Problem((*place, "scope"), what, LintFix.REMOVE_SCOPE())
    if slot.shorthand:
        yield Problem((*place, "shorthand"), LintReason.PICK_WITH_SHORTHAND(), LintFix.USE_CALLED())
    if slot.id and "show" not in slot.model_fields_set:
        what = LintReason.PICK_WITHOUT_SHOW()
        yield Problem(place, what, LintFix.GIVE_SHOW())
    if not uses_this(slot.show):
        yield Problem((*place, "show"), LintReason.OPTIONS_READ_ALIKE(), LintFix.USE_THIS())
    if len(chosen := [key for key in ("many", "for_each", "fills") if getattr(slot, key)]) > 1:
        yield Problem(
            (*place, chosen[1]), LintReason.KEYS_CLASH(first=chosen[0], second=chosen[1]), LintFix.KEEP_ONE()
        )
    if slot.fills and slot.gate:
        what = LintReason.FILLS_WITH_GATE()
        yield Problem((*place, "gate"), what, LintFix.FILTER_FROM(name=slot.fills))


def _reference_problems(place: KeyPath, slot: Slot, playbook: Playbook) -> Iterator[Problem]:
    lists = [name for name, each in playbook.slots.items() if each.type == "pick" and each.many]
    if slot.for_each and slot.for_each not in lists:
        what = LintReason.FOR_EACH_NOT_MANY(name=slot.for_each)
        yield Problem((*place, "for_each"), what, did_you_mean(slot.for_each, lists))
    plain = [name for name, each in playbook.slots.items() if each.type != "pick" and each.scope == "request"]
    if slot.fills and slot.fills not in plain:
        what = LintReason.FILLS_WRONG_SLOT(name=slot.fills)
        yield Problem((*place, "fills"), what, did_you_mean(slot.fills, plain))


def _fills_problems(place: KeyPath, step: Collect, playbook: Playbook) -> Iterator[Problem]:
    for index, group in enumerate(step.groups):
        for name in group:
            filled = playbook.slots[name].fills if name in playbook.slots else None
            if filled and filled not in group:
                what = LintReason.COLLECTED_WITHOUT_FILLED(name=name, filled=filled)
                yield Problem(
                    (*place, "collect", index), what, LintFix.WRITE_ONE_OF(filled=filled, name=name)
                )
