"""The value of a `pick` slot, and what a customer's words do to it.

A pick is `{id, label}`. A list holds several, and a pick for an entry of another list has that entry under
`for`. The labels let any page show the value without the lookup that it came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from turns.core.contracts.base import Language, Span, Value
from turns.core.contracts.menus import Menu, Option
from turns.core.picks.chooser import Choice, Chooser
from turns.core.picks.lexicon import words_of
from turns.core.picks.per_entry import choose_for_each
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot
from turns.core.values.display import show_list

Pick = dict[str, Any]
Menus = tuple[Menu, ...]

MOST_LISTED = 25
LONGEST_ANSWER = 1000


@dataclass(frozen=True)
class PickAnswer:
    value: Value  # the slot's value after these words
    menus: Menus  # narrowed to what is still to be asked about
    span: Span
    settled: bool  # the words left nothing open
    unknown: bool = False


def picks_in(value: Value) -> list[Pick]:
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, dict)]


def pick_of(option: Option, entry: Option | None = None) -> Pick:
    return {"id": option.id, "label": option.label} | ({"for": pick_of(entry)} if entry else {})


def value_of(slot: Slot, picks: Sequence[Pick]) -> Value:
    return None if not picks else list(picks) if slot.many or slot.for_each else picks[0]


def show_picks(value: Value, language: Language) -> str:
    labels = [
        f"{pick['for']['label']} → {pick['label']}" if "for" in pick else str(pick["label"])
        for pick in picks_in(value)
    ]
    return show_list(labels, language, "and")


def on_offer(options: Sequence[Option]) -> tuple[int, ...]:
    return tuple(index for index, option in enumerate(options) if option.on_offer)[:MOST_LISTED]


def places(ids: Sequence[Value], among: Sequence[Value]) -> list[int | None]:
    """Where each id stands. What is there twice can be picked twice, and no more."""
    found: list[int | None] = []
    for wanted in ids:
        free = (index for index, each in enumerate(among) if each == wanted and index not in found)
        found.append(next(free, None))
    return found


def by_entry(value: Value, entries: Sequence[Value]) -> list[Pick | None]:
    """The pick that has been made for each of these entries' ids, if any."""
    picks = picks_in(value)
    found = places(entries, [pick.get("for", {}).get("id") for pick in picks])
    return [None if index is None else picks[index] for index in found]


def entry_in_hand(value: Value, menus: Menus) -> int | None:
    """The first entry that still lacks its pick, which is the one that is asked about."""
    made = by_entry(value, [menu.entry.id for menu in menus if menu.entry])
    return made.index(None) if None in made else None


def answer(
    playbook: Playbook, name: str, menus: Menus, value: Value, text: str, asked: bool
) -> PickAnswer | None:
    """None if the words are not about this slot's options."""
    slot, text = playbook.slots[name], text[:LONGEST_ANSWER]
    # Only its own tasks' words: the "gift" of some other task must not let "gift card" pass for any card.
    familiar = {*playbook.words_around[name], *words_of(" ".join((slot.label, *slot.words, *slot.cues)))}
    if slot.for_each:
        return _for_each(
            menus,
            value,
            choose_for_each(text, menus, entry_in_hand(value, menus) if asked else None, familiar),
        )
    menu = menus[0]
    chooser = Chooser(menu, asked, familiar)
    current = places([pick["id"] for pick in picks_in(value)], [option.id for option in menu.options])
    choice = (
        chooser.several(text, [at for at in current if at is not None]) if slot.many else chooser.one(text)
    )
    if choice.span is None:
        return None
    picks = [pick_of(menu.options[index]) for index in sorted(choice.picked)] if choice.is_settled else []
    return PickAnswer(
        value_of(slot, picks), (_after(menu, choice),), choice.span, choice.is_settled, choice.unknown
    )


def _for_each(menus: Menus, value: Value, choices: dict[int, Choice]) -> PickAnswer | None:
    edges = [edge for choice in choices.values() for edge in choice.span or ()]
    if not edges:
        return None
    picks = by_entry(value, [menu.entry.id for menu in menus if menu.entry])
    for index, choice in choices.items():
        menu = menus[index]
        picks[index] = pick_of(menu.options[choice.picked[0]], menu.entry) if choice.is_settled else None
    return PickAnswer(
        [pick for pick in picks if pick] or None,
        tuple(_after(menu, choices[index]) if index in choices else menu for index, menu in enumerate(menus)),
        (min(edges), max(edges)),
        all(choice.is_settled for choice in choices.values()),
        any(choice.unknown for choice in choices.values()),
    )


def _after(menu: Menu, choice: Choice) -> Menu:
    unsettled = tuple(index for index in choice.unsettled if menu.options[index].on_offer)[:MOST_LISTED]
    if choice.is_settled or not unsettled:
        return menu.replace(listed=on_offer(menu.options), kept=())
    return menu.replace(
        listed=unsettled, kept=tuple(index for index in choice.picked if index not in unsettled)
    )
