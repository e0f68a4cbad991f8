"""A pick for each entry of a list: "the lamp in blue and a larger kettle" speaks of two."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu
from turns.core.picks.chooser import Choice, Chooser
from turns.core.picks.lexicon import lexicon_of, tokens_of, words_of
from turns.core.picks.phrases import Phrase, phrases_in
from turns.core.values.text import fold

_TURN = re.compile(r"\b(?:for|to|into)\b|换成|改成|改为|换到|换个|换一")
_EVERY = re.compile(r"\b(?:both|all|each)\b(?! else)|都")


def choose_for_each(
    text: str, menus: Sequence[Menu], asked: int | None, familiar: Collection[str] = ()
) -> dict[int, Choice]:
    """By entry. Words that name no entry are for the one that was asked about."""
    entries = [menu.entry for menu in menus if menu.entry]
    lexicon = lexicon_of(entries)
    familiar = {*familiar, *(word for entry in entries for word in words_of(entry.label))}
    folded, choices = fold(text), dict[int, Choice]()
    for named, span in _segments(phrases_in(text, lexicon)):
        every = _EVERY.search(folded, *span)
        describes = any(phrase.mentions for phrase in phrases_in(folded[slice(*span)], lexicon))
        if describes and not named and asked is None and not _TURN.search(folded, *span):
            continue  # "the black one" says which entry, and nothing of what it is to become
        meant = named or (range(len(menus)) if every or asked is None else [asked])
        if len(meant) > 1 and not every and asked is not None and asked in meant:
            meant = [asked]
        found = {
            index: choice
            for index in meant
            if (choice := _choose(folded, span, menus[index], index == asked, familiar)).span
        }
        if every or len(found) == 1:
            choices |= found
        elif asked is None:
            # It could be about any of them, so each is asked about.
            choices |= {index: Choice((), menus[index].listed, each.span) for index, each in found.items()}
    return choices


def _segments(phrases: list[Phrase]) -> list[tuple[list[int], Span]]:
    """The text cut wherever it turns to another entry."""
    segments: list[tuple[list[int], Span]] = []
    for phrase in phrases:
        mentions = phrase.mentions[: phrase.towards] or phrase.mentions
        names = [mention.options for mention in mentions if mention.names]
        if segments and (not names or (segments[-1][0] == sorted(names[0]) and len(names[0]) == 1)):
            segments[-1] = (segments[-1][0], (segments[-1][1][0], phrase.span[1]))
            continue
        named = set(names[0]).intersection(*names) if names else set()
        if phrase.towards is not None:  # "the white lamp for a blue one"
            named = named.intersection(*(mention.options for mention in mentions)) or named
        segments.append((sorted(named), phrase.span))
    return segments


def _choose(folded: str, span: Span, menu: Menu, asked: bool, familiar: Collection[str]) -> Choice:
    assert menu.entry
    start, end = span
    own = lexicon_of([menu.entry])
    described = next((p.mention_span for p in phrases_in(folded[start:end], own) if p.mention_span), None)
    turn = _TURN.search(folded, start + described[0], end) if described else None
    if turn:
        start = turn.end()
    # The entry's own id says which entry is meant, and not what it is to become.
    words = folded[start:end]
    for token in tokens_of(words):
        if token.written == menu.entry.id and not turn and not asked:
            words = words.replace(token.written, " " * len(token.written))
    choice = Chooser(menu, asked, familiar).one(words)
    if choice.span is None:
        return choice
    if not asked and not turn and _fits(words, menu):
        return Choice()  # "the white lamp" only says which entry
    return replace(choice, span=(start + choice.span[0], start + choice.span[1]))


def _fits(words: str, menu: Menu) -> bool:
    """Whether all that the words say is true of the entry as it is."""
    assert menu.entry
    same = {index for index, option in enumerate(menu.options) if option.id == menu.entry.id}
    phrases = phrases_in(words, lexicon_of(menu.options))
    return all(mention.options & same for phrase in phrases for mention in phrase.mentions)
