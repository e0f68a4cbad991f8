"""Which of a customer's records their words describe: "my bicycle order", "the latest one", "all my orders".

Unlike an answer to a list, these words are mostly about something else, so only the names on a label count.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu
from turns.core.picks import cues
from turns.core.picks.chooser import Chooser
from turns.core.picks.lexicon import lexicon_of, tokens_of, words_of
from turns.core.picks.phrases import phrases_in
from turns.core.playbook.slots import Slot
from turns.core.values.text import blanked, clauses, fold

_NEWEST = r"latest|newest|most recent|last|最近|最新|最后|上一"
_OLDEST = r"oldest|earliest|first|最早"
_EVERY = r"all|both|every|each|所有|全部"
_REASON = re.compile(r"\b(?:because|since|as(?! well))\b|因为")
# In an answer to a list these would exclude an option, or turn to its replacement.
_POINTS_AT = re.compile(r"(?<=\bthe )one with\b|\b(?:no longer|do not|don'?t) (?:need|want|like)\b(?! to)")
_WITHIN = re.compile(r"\b(?:in|inside|from|on|of|off)\b(?: [\w#']+){0,3} $")


@dataclass(frozen=True)
class RecordMatch:
    picked: dict[int, str] = field(default_factory=dict)  # by option: the words that remain to be read for it
    unsettled: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Name:
    options: frozenset[int]
    span: Span


def noun_of(slot: Slot) -> str:
    """What an id is the id of: the "order" of "order number", and the 订单 of 订单号."""
    word = fold(slot.label).split()[0]
    return word if word.isascii() else word[:2]


def refers_by_position(words: str, noun: str) -> bool:
    return any(_says(cue, words, noun) for cue in (_NEWEST, _OLDEST, _EVERY))


def words_about_a_part(words: str, nouns: Sequence[str]) -> str:
    """The words, if they ask for something in a record, not for the record: "the kettle in my order"."""
    words = _REASON.split(re.split(r"[.!?;。](?!\d)", words)[0])[0]
    first = words[: next((end for _, end in clauses(words)), 0)]
    for noun in nouns:
        if (at := first.find(noun)) >= 0 and not (_WITHIN.search(first, 0, at) or re.search("[里中]", first)):
            return ""
    return words


def match_records(menu: Menu, words: str, noun: str, asked: bool, recalled: int | None) -> RecordMatch:
    """`recalled` is the record that an "it" in the message would refer to. Options are oldest first."""
    if asked and (choice := Chooser(menu, asked).several(words)).is_settled and _are_positions(words):
        return RecordMatch(dict.fromkeys(choice.picked, ""))
    offered = {at for at, option in enumerate(menu.options) if option.on_offer}
    # In "cancel the charger, since it goes with the tablet", the reason names another record.
    names, traits = _names(menu, _REASON.split(words)[0])
    names, traits = (names, traits) if names else _names(menu, words)
    within = set(menu.listed) if asked else offered
    is_recalled = all(recalled in name.options for name in names)
    if recalled is not None and is_recalled and not refers_by_position(words, noun):
        return RecordMatch({recalled: words})
    fits = [_preferring(set(name.options), *traits, within) for name in names]
    found = _preferring(set(range(len(menu.options))), *(name.options for name in names))
    if not all(found <= name.options for name in names):
        return _one_for_each(names, fits, words)
    ordered = sorted(_preferring(found, *traits, within))
    if _says(_EVERY, words, noun):
        return RecordMatch({at: _without(_EVERY, words, noun) for at in ordered})
    for cue, position in ((_NEWEST, -1), (_OLDEST, 0)):
        if ordered and _says(cue, words, noun):
            return RecordMatch({ordered[position]: _without(cue, words, noun)})
    if len(ordered) == 1 and (names or traits):
        return RecordMatch({ordered[0]: words})
    return RecordMatch(unsettled=tuple(ordered) if names or traits else ())


def _names(menu: Menu, words: str) -> tuple[list[_Name], list[frozenset[int]]]:
    """The mentions of whole names or their last words, and of the traits on the labels."""
    plain = _POINTS_AT.sub(lambda match: " " * len(match[0]), words)
    lexicon, tokens = lexicon_of(menu.options), tokens_of(plain)
    endings = {phrase[-1] for phrase in lexicon.whole}
    labels = lexicon_of([option.replace(detail="") for option in menu.options])
    names, traits = [], []
    for phrase in phrases_in(plain, lexicon):
        # What follows the "for" of "this for that" is wanted, and in no record yet.
        for mention in phrase.mentions[: phrase.towards]:
            last = tokens[mention.end - 1]
            if mention.names and (last.word in endings or not last.word.isascii()):
                names.append(_Name(mention.options, (tokens[mention.start].span[0], last.span[1])))
            elif mention.traits & labels.traits:
                traits.append(mention.options)
    return names, traits


def _preferring(found: set[int], *preferences: set[int] | frozenset[int]) -> set[int]:
    for preferred in preferences:
        found = (found & preferred) or found
    return found


def _one_for_each(names: list[_Name], fits: list[set[int]], words: str) -> RecordMatch:
    """No record holds all that was named. Settle only if those that alone hold something hold it all."""
    certain = sorted({at for fit in fits if len(fit) == 1 for at in fit})
    if not all(fit.intersection(certain) for fit in fits):
        return RecordMatch(unsettled=tuple(sorted(set().union(*fits))))
    picked = dict.fromkeys(certain, words)
    for at in certain:
        for name in (name for name in names if at not in name.options):
            picked[at] = blanked(picked[at], name.span)
    return RecordMatch(picked)


def _are_positions(words: str) -> bool:
    """ "1 and 3", "both" or "all of them", and no name."""
    rest = cues.ORDINAL.sub(" ", cues.NUMBER.sub(" ", words))
    return set(words_of(rest)) <= cues.BETWEEN_NUMBERS | {*"全部所有都"}


def _cue(cue: str, noun: str) -> re.Pattern[str]:
    noun = re.escape(noun)
    if not noun.isascii():
        return re.compile(rf"(?:{cue}).{{0,4}}?(?:{noun}|那[个笔单]|一[个笔单])")
    # "All the items in my order" is about one order.
    thing = f"{noun}s|{noun}(?= addresses)|(?<=every ){noun}" if cue == _EVERY else f"{noun}|one"
    return re.compile(rf"\b(?:{cue}) (?:(?!(?:in|from|on|week|month) )[a-z'-]+ ){{0,3}}?(?:{thing})\b")


def _says(cue: str, words: str, noun: str) -> bool:
    match = _cue(cue, noun).search(words)
    return match is not None and not cues.AGAINST.search(words, max(0, match.start() - 12), match.start())


def _without(cue: str, words: str, noun: str) -> str:
    return _cue(cue, noun).sub(" ", words)
