"""The options that a model may pick from, each under a short id."""

import re
from dataclasses import dataclass

from turns.core.contracts.base import Value
from turns.core.contracts.menus import Menu, Option, picks_in
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.picks.values import by_entry, pick_of, positions_of, value_of
from turns.core.readers.interface import ReaderContext

MAX_OPTIONS = 60  # of one menu; the customer can still describe another
_ID = re.compile(r"[^\s,;\"'\[\]]+")


@dataclass(frozen=True)
class ShownOption:
    slot: str
    menu: int
    option: Option
    entry: Option | None
    number: int | None  # in the list that the customer was given
    is_picked: bool

    @property
    def fields(self) -> dict[str, object]:
        """What the model is told of it."""
        fields = {
            "option": self.option.label,
            "also_called": list(self.option.called),
            "number": self.number,
            "picked": self.is_picked,
            "unavailable": not self.option.on_offer,
        }
        return {name: value for name, value in fields.items() if value}


def shown_options(context: ReaderContext) -> dict[str, ShownOption]:
    """By id. A business's own ids can repeat within a menu, and are long enough to be miscopied."""
    request = context.message.current_request
    shown = []
    for slot, menus in request.menus.items() if request else ():
        if slot not in context.playbook.slots:
            continue
        held = _held(context, slot)
        for_entries = by_entry(held, [menu.entry.id for menu in menus if menu.entry])
        is_asked = context.message.asked_slot in (slot, context.playbook.slots[slot].fills or slot)
        for index, menu in enumerate(menus):
            picks = picks_in(for_entries[index] if menu.entry else held)
            picked = {*positions_of([pick["id"] for pick in picks], [o.id for o in menu.options]), *menu.kept}
            numbers = {at: number for number, at in enumerate(menu.listed, 1)} if is_asked else {}
            shown += [
                ShownOption(slot, index, menu.options[at], menu.entry, numbers.get(at), at in picked)
                for at in _positions(menu, picked)
            ]
    return {f"o{number}": option for number, option in enumerate(shown, 1)}


def picked_value(context: ReaderContext, slot: str, ids: str) -> Value:
    """The slot's value for these ids, or None if they are no valid pick."""
    shown, definition = shown_options(context), context.playbook.slots[slot]
    names = set(_ID.findall(ids.lower()))
    chosen = [option for name, option in shown.items() if name in names and option.slot == slot]
    if not chosen or len(chosen) < len(names):
        return None
    if not definition.many and len({option.menu for option in chosen}) < len(chosen):
        return None
    if definition.for_each:
        # An entry that this message says nothing about keeps its pick.
        named = {option.menu for option in chosen}
        chosen += [o for o in shown.values() if o.slot == slot and o.is_picked and o.menu not in named]
        chosen.sort(key=lambda option: option.menu)
    return value_of(definition, [pick_of(each.option, each.entry) for each in chosen])


def _held(context: ReaderContext, slot: str) -> Value:
    request = context.message.current_request
    return request.slots.get(slot, UNKNOWN_SLOT).value if request else None


def _positions(menu: Menu, picked: set[int | None]) -> list[int]:
    """When a menu is cut, what is picked or listed stays."""
    ranked = sorted(range(len(menu.options)), key=lambda at: (at not in picked, at not in menu.listed))
    return sorted(ranked[: max(MAX_OPTIONS, len(picked))])
