"""Mistakes in how a playbook declares and collects `pick` slots."""

from collections.abc import Callable, Iterable, Iterator

from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Change, Collect, Step

_KEYS = {"source": "from"} | {
    key: key for key in ("id", "show", "called", "gate", "many", "for_each", "fills")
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
                f"`{key}` does not fit the type `{slot.type}`",
                "Remove it, or use the type `pick`.",
            )
    for place, step in steps:
        if isinstance(step, Collect):
            yield from _fills_problems(place, step, playbook)
        for index, name in enumerate(step.editable if isinstance(step, Change) else ()):
            if name in playbook.slots and playbook.slots[name].type == "pick":
                what = f"`{name}` is a pick, which an approver cannot edit"
                yield Problem((*place, "editable", index), what, "The approver can ask the customer instead.")


def _shape_problems(place: KeyPath, slot: Slot, uses_this: Callable[[str], bool]) -> Iterator[Problem]:
    if slot.source is None:
        yield Problem(
            place, "a `pick` slot needs `from`", "Give the list of options, such as `from: booking.rooms`."
        )
    if slot.scope != "request":
        what = "a pick belongs to the request whose lookup found its options"
        yield Problem((*place, "scope"), what, "Remove `scope`.")
    if slot.shorthand:
        yield Problem((*place, "shorthand"), "a pick has no `shorthand`", "Name its options under `called`.")
    if slot.id and "show" not in slot.model_fields_set:
        what = "options that have an `id` need `show`"
        yield Problem(place, what, 'Say how one reads, such as `show: "{this.name}"`.')
    if not uses_this(slot.show):
        yield Problem((*place, "show"), "every option would read the same", "Use a field of `this`.")
    if len(chosen := [key for key in ("many", "for_each", "fills") if getattr(slot, key)]) > 1:
        yield Problem(
            (*place, chosen[1]), f"`{chosen[0]}` and `{chosen[1]}` do not go together", "Keep one of them."
        )
    if slot.fills and slot.gate:
        what = "a pick that `fills` another slot has no `gate`"
        yield Problem((*place, "gate"), what, f"Filter `from`, and test `{slot.fills}` in a `gate` step.")


def _reference_problems(place: KeyPath, slot: Slot, playbook: Playbook) -> Iterator[Problem]:
    lists = [name for name, each in playbook.slots.items() if each.type == "pick" and each.many]
    if slot.for_each and slot.for_each not in lists:
        what = f"`for_each` names `{slot.for_each}`, which is not a pick with `many: true`"
        yield Problem((*place, "for_each"), what, did_you_mean(slot.for_each, lists))
    plain = [name for name, each in playbook.slots.items() if each.type != "pick" and each.scope == "request"]
    if slot.fills and slot.fills not in plain:
        what = f"`fills` names `{slot.fills}`, which is not a request's slot of another type"
        yield Problem((*place, "fills"), what, did_you_mean(slot.fills, plain))


def _fills_problems(place: KeyPath, step: Collect, playbook: Playbook) -> Iterator[Problem]:
    for index, group in enumerate(step.groups):
        for name in group:
            filled = playbook.slots[name].fills if name in playbook.slots else None
            if filled and filled not in group:
                what = f"`{name}` fills `{filled}`, and is collected without it"
                yield Problem((*place, "collect", index), what, f"Write `{{one_of: [{filled}, {name}]}}`.")
