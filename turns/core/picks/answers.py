"""Resolve a text against the menus of a `pick` slot."""

from dataclasses import dataclass
from functools import lru_cache

from turns.core.contracts.base import Span, Value
from turns.core.contracts.menus import Menu, Menus, Option, picks_in
from turns.core.picks.chooser import Choice
from turns.core.picks.fallbacks import preferences_in
from turns.core.picks.lexicon import lexicon_of, words_of
from turns.core.picks.menus import MAX_LISTED, on_offer
from turns.core.picks.multiple_chooser import MultipleChooser
from turns.core.picks.per_entry import choose_for_each
from turns.core.picks.phrases import phrases_in
from turns.core.picks.records import noun_of
from turns.core.picks.single_chooser import SingleChooser
from turns.core.picks.values import by_menu, next_entry, pick_of, positions_of, value_of
from turns.core.playbook.model import Playbook
from turns.core.values.text import span_around

MAX_ANSWER_LENGTH = 1000


@dataclass(frozen=True)
class PickAnswer:
    value: Value  # the slot's value after these words
    menus: Menus  # narrowed to what is still to be asked about
    span: Span
    settled: bool  # the words left nothing open
    unknown: bool = False


def resolve_answer(
    playbook: Playbook, name: str, menus: Menus, value: Value, text: str, asked: bool
) -> PickAnswer | None:
    """None if the words are not about this slot's options."""
    slot, text = playbook.slots[name], text[:MAX_ANSWER_LENGTH]
    # Only its own tasks' words: the "gift" of some other task must not let "gift card" pass for any card.
    familiar = _familiar_words(
        (*playbook.task_phrases[name], " ".join((slot.label, *slot.words, *slot.cues)))
    )
    if slot.for_each:
        made = by_menu(value, menus)
        held = [Option(id=pick["id"], label=pick["label"]) if pick else None for pick in made]
        choices = choose_for_each(text, menus, next_entry(value, menus) if asked else None, familiar, held)
        return _for_each(menus, value, choices)
    menu = menus[0]
    single, said = SingleChooser(menu, asked, familiar), preferences_in(text)
    span = _lacking(slot.possible, menu, said.first if said else text)
    if span and not (said and single.choose(said.fallback).is_settled):
        return PickAnswer(None, (_narrowed_menu(menu, Choice()),), span, settled=False, unknown=True)
    if slot.many:
        ids = (each for each in playbook.slots.values() if (each.type, each.scope) == ("id", "request"))
        choice = MultipleChooser(menu, asked, familiar, tuple(map(noun_of, ids))).choose(
            text, _picked(menu, value)
        )
    else:
        choice = single.choose(text)
    if choice.span is None:
        return None
    picks = [pick_of(menu.options[index]) for index in sorted(choice.picked)] if choice.is_settled else []
    return PickAnswer(
        value_of(slot, picks), (_narrowed_menu(menu, choice),), choice.span, choice.is_settled, choice.unknown
    )


def names_an_unpicked_option(menu: Menu, value: Value, text: str) -> bool:
    picked = _picked(menu, value)
    mentions = (each for phrase in phrases_in(text, lexicon_of(menu.options)) for each in phrase.mentions)
    return any(mention.names and not mention.options <= {*picked} for mention in mentions)


def _picked(menu: Menu, value: Value) -> list[int]:
    found = positions_of([pick["id"] for pick in picks_in(value)], [option.id for option in menu.options])
    return [at for at in found if at is not None]


def _lacking(possible: tuple[str, ...], menu: Menu, text: str) -> Span | None:
    """Where the text asks for a possible option that this menu lacks, such as a card that is not on file."""
    own = lexicon_of(menu.options)
    absent = [name for name in possible if words_of(name) not in own.whole.keys() | own.parts.keys()]
    phrases = (
        phrases_in(text, lexicon_of([Option(id=None, label="", called=tuple(absent))])) if absent else []
    )
    return next((phrase.mention_span for phrase in phrases if phrase.mentions), None)


@lru_cache(maxsize=256)
def _familiar_words(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for phrase in phrases for word in words_of(phrase))


def _for_each(menus: Menus, value: Value, choices: dict[int, Choice]) -> PickAnswer | None:
    span = span_around(choice.span for choice in choices.values() if choice.span)
    if span is None:
        return None
    picks = by_menu(value, menus)
    for index, choice in choices.items():
        menu = menus[index]
        picks[index] = pick_of(menu.options[choice.picked[0]], menu.entry) if choice.is_settled else None
    return PickAnswer(
        [pick for pick in picks if pick] or None,
        tuple(
            _narrowed_menu(menu, choices[index]) if index in choices else menu
            for index, menu in enumerate(menus)
        ),
        span,
        all(choice.is_settled for choice in choices.values()),
        any(choice.unknown for choice in choices.values()),
    )


def _narrowed_menu(menu: Menu, choice: Choice) -> Menu:
    unsettled = tuple(index for index in choice.unsettled if menu.options[index].on_offer)[:MAX_LISTED]
    if choice.is_settled or not unsettled:
        return menu.replace(listed=on_offer(menu.options), kept=(), is_narrowed=False)
    return menu.replace(
        listed=unsettled,
        is_narrowed=True,
        kept=tuple(index for index in choice.picked if index not in unsettled),
    )
