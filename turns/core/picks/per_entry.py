"""A pick for each entry of a list: "the lamp in blue and a larger kettle" speaks of two."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu, Option
from turns.core.picks.chooser import Choice
from turns.core.picks.fallbacks import preferences_in
from turns.core.picks.lexicon import lexicon_of, tokens_of, words_of
from turns.core.picks.phrases import Phrase, phrases_in
from turns.core.picks.single_chooser import SingleChooser
from turns.core.values.negation import CHANGE_TO
from turns.core.values.text import fold, only_spans

_TURN = re.compile(rf"\b(?:for|to|into)\b|{CHANGE_TO}|换到|换个|换一")
_TURN_TO_A_THING = re.compile(r"\b(?:for|to|into)(?= (?:the|their|an?|one|something)\b)")
_WANTS = re.compile(
    r"(?<!n't )(?<!not )\b(?:want|(?<='d )like|need|prefer)(?= (?:an?|one|the one|something)\b)"
)
_ORIGINAL = re.compile(r"\b(?:original|old|current|mine)\b")
_THE_SAME = re.compile(
    r"\b(?:exact same|same exact|same|identical) (?:one|item|model|thing)(?= *(?:[.!?]|$))"
)
_SHARED = re.compile(r"\b(?:cheapest|(?:most|least) expensive|priciest|ones|versions|options)\b")
_EVERY = re.compile(r"\b(?:both|all|each)\b(?! else)|都")


class _Wish(NamedTuple):
    """The words that say what an entry is to become."""

    span: Span
    replaces: bool  # they follow the "for" of "this for that"


def choose_for_each(
    text: str,
    menus: Sequence[Menu],
    asked: int | None,
    familiar: Collection[str] = (),
    held: Sequence[Option | None] = (),
) -> dict[int, Choice]:
    """By entry. Words that name no entry are for the one that was asked about.

    `held` has the option picked so far for each entry. A correction changes that, and keeps the rest of it.
    """
    reading, said = _Reading(fold(text), menus, asked, familiar, held), preferences_in(text)
    first = said.first if said else reading.text
    for named, span in _segments(phrases_in(first, reading.lexicon, reading.familiar)):
        reading.add_segment(first, named, span)
    if said:
        reading.add_fallback(said.span)
    return reading.choices


class _Reading:
    def __init__(
        self,
        text: str,
        menus: Sequence[Menu],
        asked: int | None,
        familiar: Collection[str],
        held: Sequence[Option | None],
    ) -> None:
        self.text, self.menus, self.asked = text, menus, asked
        self.held = {index: option for index, option in enumerate(held) if option}
        self.entries = [menu.entry for menu in menus if menu.entry]
        self.lexicon = lexicon_of(self.entries)
        labels = (word for entry in self.entries for word in words_of(entry.label))
        # Of a replacement, "keep the strap" says what it must have.
        self.familiar = {*familiar, "keep", "keeping", *labels}
        self.wishes: dict[int, list[_Wish]] = {}
        self.choices: dict[int, Choice] = {}

    def add_segment(self, text: str, named: list[int], span: Span) -> None:
        asked = self.asked
        describes = any(phrase.mentions for phrase in phrases_in(text[slice(*span)], self.lexicon))
        corrects = not named and len(self.menus) == len(self.held) == 1
        if describes and not (named or corrects) and asked is None and not _TURN.search(text, *span):
            return  # "the black one" says which entry, and nothing of what it is to become
        kinds = {self.entries[index].label.partition("(")[0] for index in named}
        is_shared = len(kinds) > 1 or _EVERY.search(text, *span)
        meant = named or (range(len(self.menus)) if is_shared or asked is None else [asked])
        if not is_shared and asked is not None and asked in meant:
            meant = [asked]
        own = {index: _wish(text, span, self.menus[index], self.familiar) for index in meant}
        if corrects and not own[0].replaces and not _ORIGINAL.search(text, *span):
            own[0] = _Wish(span, replaces=True)
        if (
            asked is not None
            and asked in own
            and own[asked].replaces
            and not self._choose(asked, [own[asked]]).span
        ):
            # The "for" of "the large one, and thanks for checking" turns to nothing.
            is_own = _fits(text[slice(*span)], self.menus[asked])
            own[asked] = own[asked] if is_own else _Wish(span, False)
        found = {index: choice for index in meant if (choice := self._choose(index, [own[index]])).span}
        if is_shared or len(found) == 1 or len(meant) == 1:
            for index in found if len(meant) > 1 else meant:
                self._add_wish(index, own[index], found.get(index))
        elif asked is None:
            # It could be about any of them, so each is asked about.
            self.choices |= {at: Choice((), self.menus[at].listed, each.span) for at, each in found.items()}

    def add_fallback(self, span: Span) -> None:
        phrases = phrases_in(self.text[slice(*span)], self.lexicon)
        named = [at for p in phrases for m in (*p.mentions, *p.left_out) if m.names for at in m.options]
        for index in named[:1] or list(self.choices) or ([] if self.asked is None else [self.asked]):
            if (choice := self._choose(index, [*self.wishes.get(index, []), _Wish(span, False)])).span:
                self.choices[index] = choice

    def _add_wish(self, index: int, wish: _Wish, alone: Choice | None) -> None:
        """Words about an entry add up, unless the later ones contradict the earlier."""
        wishes = self.wishes[index] = [*self.wishes.get(index, []), wish]
        choice = alone if len(wishes) == 1 else self._choose(index, wishes)
        if choice and choice.unknown and alone:
            self.wishes[index], choice = [wish], alone
        if choice and choice.span:
            self.choices[index] = choice

    def _choose(self, index: int, wishes: list[_Wish]) -> Choice:
        words, replaces = only_spans(self.text, *(w.span for w in wishes)), any(w.replaces for w in wishes)
        base = None if _ORIGINAL.search(words) else self.held.get(index)
        return _choose(words, self.menus[index], index == self.asked, self.familiar, replaces, base)


def _segments(phrases: list[Phrase]) -> list[tuple[list[int], Span]]:
    """The text cut wherever it turns to another entry."""
    segments: list[tuple[list[int], Span]] = []
    bare: list[int] = []  # in "the lamp and the kettle for the cheapest", the lamp
    for phrase in phrases:
        mentions = phrase.mentions[: phrase.towards] or phrase.mentions
        names = [mention.options for mention in mentions if mention.names]
        if segments and (not names or (segments[-1][0] == sorted(names[0]) and len(names[0]) == 1)):
            segments[-1] = (segments[-1][0], (segments[-1][1][0], phrase.span[1]))
            continue
        named = set(names[0]).intersection(*names) if names else set()
        if phrase.towards is not None:  # "the white lamp for a blue one"
            named = named.intersection(*(mention.options for mention in mentions)) or named
        joined = bare if phrase.joined_by in ("and", ",") else []
        if joined and phrase.towards is not None and _SHARED.search(phrase.text):
            segments.append((sorted({*joined, *named}), phrase.span))
        else:
            segments.append((sorted(named), phrase.span))
        is_bare = len(names) == len(phrase.mentions) and phrase.towards is None
        bare = [*joined, *named] if is_bare else []
    return segments


def _wish(folded: str, span: Span, menu: Menu, familiar: Collection[str]) -> _Wish:
    assert menu.entry
    start, end = span
    own = phrases_in(folded[start:end], lexicon_of([menu.entry]), familiar)
    described = next((phrase.mention_span for phrase in own if phrase.mention_span), None)
    turn = _TURN.search(folded, start + described[0], end) if described else None
    turn = turn or (_WANTS.search(folded, start + described[0], end) if described else None)
    if not any(mention.names for phrase in own for mention in phrase.mentions):
        turn = _TURN_TO_A_THING.search(folded, start, end) or turn
    return _Wish((turn.end() if turn else start, end), bool(turn))


def _choose(
    words: str, menu: Menu, asked: bool, familiar: Collection[str], replaces: bool, base: Option | None
) -> Choice:
    assert menu.entry
    # The entry's own id says which entry is meant, and not what it is to become.
    for token in tokens_of(words):
        if token.written == menu.entry.id and not replaces and not asked:
            words = words.replace(token.written, " " * len(token.written))
    choice = SingleChooser(menu.replace(entry=base or menu.entry), asked, familiar, replaces).choose(words)
    if choice.span is None and not base and (asked or replaces) and (same := _THE_SAME.search(words)):
        itself = tuple(at for at, option in enumerate(menu.options) if option.id == menu.entry.id)
        return Choice(itself, (), same.span() if itself else None)
    # "The white lamp" only says which entry.
    return Choice() if not asked and not replaces and _fits(words, menu) else choice


def _fits(words: str, menu: Menu) -> bool:
    """Whether all that the words say is true of the entry as it is."""
    assert menu.entry
    same = {index for index, option in enumerate(menu.options) if option.id == menu.entry.id}
    phrases = phrases_in(words, lexicon_of(menu.options))
    return all(mention.options & same for phrase in phrases for mention in phrase.mentions)
