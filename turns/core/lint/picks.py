"""Mistakes in how picks, lookups for each entry and the customer's identity are put together."""

from collections.abc import Iterator

from turns.core.lint import uses
from turns.core.lint.names import THIS, Namespace, names_in, names_shown
from turns.core.playbook.errors import Flaw, Place, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Change, Collect, Lookup

_KEYS = {"source": "from"} | {
    key: key for key in ("id", "show", "called", "gate", "many", "for_each", "fills")
}


def pick_flaws(names: Namespace) -> Iterator[Flaw]:
    playbook = names.playbook
    for name, slot in playbook.slots.items():
        place: Place = ("slots", name)
        if slot.type == "pick":
            yield from _shape_flaws(place, slot, names)
            yield from _partner_flaws(place, slot, playbook)
            continue
        for key in (key for field, key in _KEYS.items() if field in slot.model_fields_set):
            yield Flaw(
                (*place, key),
                f"`{key}` does not fit the type `{slot.type}`",
                "Remove it, or use the type `pick`.",
            )
    for place, step in uses.written_steps(playbook):
        if isinstance(step, Collect):
            yield from _stand_in_flaws(place, step, playbook)
        if isinstance(step, Lookup) and step.identifies:
            yield from _identity_flaws(place, step, names)
        for index, name in enumerate(step.editable if isinstance(step, Change) else ()):
            if name in playbook.slots and playbook.slots[name].type == "pick":
                what = f"`{name}` is a pick, which an approver cannot edit"
                yield Flaw((*place, "editable", index), what, "The approver can ask the customer instead.")


def _shape_flaws(place: Place, slot: Slot, names: Namespace) -> Iterator[Flaw]:
    if slot.source is None:
        yield Flaw(
            place, "a `pick` slot needs `from`", "Give the list of options, such as `from: booking.rooms`."
        )
    if slot.scope != "request":
        what = "a pick belongs to the request whose lookup found its options"
        yield Flaw((*place, "scope"), what, "Remove `scope`.")
    if slot.shorthand:
        yield Flaw((*place, "shorthand"), "a pick has no `shorthand`", "Name its options under `called`.")
    if slot.id and "show" not in slot.model_fields_set:
        what = "options that have an `id` need `show`"
        yield Flaw(place, what, 'Say how one reads, such as `show: "{this.name}"`.')
    if all(need.name != THIS for name in names_shown(slot.show) for need in names.needs(name)):
        yield Flaw((*place, "show"), "every option would read the same", "Use a field of `this`.")
    if len(chosen := [key for key in ("many", "for_each", "fills") if getattr(slot, key)]) > 1:
        yield Flaw(
            (*place, chosen[1]), f"`{chosen[0]}` and `{chosen[1]}` do not go together", "Keep one of them."
        )
    if slot.fills and slot.gate:
        what = "a pick that `fills` another slot has no `gate`"
        yield Flaw((*place, "gate"), what, f"Filter `from`, and test `{slot.fills}` in a `gate` step.")


def _partner_flaws(place: Place, slot: Slot, playbook: Playbook) -> Iterator[Flaw]:
    lists = [name for name, each in playbook.slots.items() if each.type == "pick" and each.many]
    if slot.for_each and slot.for_each not in lists:
        what = f"`for_each` names `{slot.for_each}`, which is not a pick with `many: true`"
        yield Flaw((*place, "for_each"), what, did_you_mean(slot.for_each, lists))
    plain = [name for name, each in playbook.slots.items() if each.type != "pick" and each.scope == "request"]
    if slot.fills and slot.fills not in plain:
        what = f"`fills` names `{slot.fills}`, which is not a request's slot of another type"
        yield Flaw((*place, "fills"), what, did_you_mean(slot.fills, plain))


def _stand_in_flaws(place: Place, step: Collect, playbook: Playbook) -> Iterator[Flaw]:
    for index, group in enumerate(step.groups):
        for name in group:
            filled = playbook.slots[name].fills if name in playbook.slots else None
            if filled and filled not in group:
                what = f"`{name}` fills `{filled}`, and is collected without it"
                yield Flaw((*place, "collect", index), what, f"Write `{{one_of: [{filled}, {name}]}}`.")


def _identity_flaws(place: Place, step: Lookup, names: Namespace) -> Iterator[Flaw]:
    playbook, tool = names.playbook, names.playbook.tools.get(step.read)
    sources = [step.given.get(argument, argument) for argument in (tool.arguments if tool else ())]
    used = {need.name for source in sources for name in names_in(source) for need in names.needs(name)}
    shared = {
        name
        for name in playbook.identity
        if name in playbook.slots and playbook.slots[name].scope == "conversation"
    }
    if tool and (step.for_each or not used & shared):
        what = "a `read` that `identifies` must be one lookup by the customer's identity"
        suggestion = "Pass it a slot that has `scope: conversation` and is listed under `identity`."
        yield Flaw((*place, "identifies"), what, suggestion)
