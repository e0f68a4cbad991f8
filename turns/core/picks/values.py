"""Make the value of a `pick` slot, and find its picks among options and entries."""

from collections.abc import Sequence

from turns.core.contracts.base import Value
from turns.core.contracts.menus import Menus, Option, Pick, picks_in
from turns.core.playbook.slots import Slot


def pick_of(option: Option, entry: Option | None = None) -> Pick:
    return {"id": option.id, "label": option.label} | ({"for": pick_of(entry)} if entry else {})


def value_of(slot: Slot, picks: Sequence[Pick]) -> Value:
    return None if not picks else list(picks) if slot.many or slot.for_each else picks[0]


def value_with(slot: Slot, value: Value, menus: Menus, index: int, options: Sequence[int]) -> Value:
    """The slot's value once these options of one menu are picked."""
    menu = menus[index]
    if not slot.for_each:
        return value_of(slot, [pick_of(menu.options[at]) for at in sorted({*menu.kept, *options})])
    picks = by_menu(value, menus)
    picks[index] = pick_of(menu.options[options[0]], menu.entry)
    return [pick for pick in picks if pick]


def positions_of(ids: Sequence[Value], among: Sequence[Value]) -> list[int | None]:
    """Where each id stands. What is there twice can be picked twice, and no more."""
    found: list[int | None] = []
    for wanted in ids:
        free = (index for index, each in enumerate(among) if each == wanted and index not in found)
        found.append(next(free, None))
    return found


def by_entry(value: Value, entries: Sequence[Value]) -> list[Pick | None]:
    """The pick that has been made for each of these entries' ids, if any."""
    picks = picks_in(value)
    found = positions_of(entries, [pick.get("for", {}).get("id") for pick in picks])
    return [None if index is None else picks[index] for index in found]


def by_menu(value: Value, menus: Menus) -> list[Pick | None]:
    return by_entry(value, [menu.entry.id for menu in menus if menu.entry])


def next_entry(value: Value, menus: Menus) -> int | None:
    """The first entry that still lacks its pick, which is the one that is asked about."""
    made = by_menu(value, menus)
    return made.index(None) if None in made else None
