"""Which of a customer's records their words describe: "my bicycle order", "the latest one", "all my orders".

Unlike an answer to a list, these words are mostly about something else, so only the names on a label count.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu
from turns.core.picks import cues
from turns.core.picks.lexicon import OptionMention, Token, lexicon_of, price_of, tokens_of, words_of
from turns.core.picks.multiple_chooser import MultipleChooser
from turns.core.picks.phrases import PLAIN_WORDS, PRAISED, Phrase, phrases_in
from turns.core.playbook.record_ids import without_id_ending
from turns.core.playbook.slots import Slot
from turns.core.values.commerce_words import RECORDS
from turns.core.values.negation import EXCEPT
from turns.core.values.text import blank_matches, blanked, clauses, fold, overlap, sentences

_NEWEST = r"latest|newest|most recent|last|最近|最新|最后|上一"
_OLDEST = r"oldest|earliest|first|最早"
_EVERY = r"all|both|every|each|所有|全部"
_OTHER = r"another|other|另|别的"
_FOR_ANOTHER = re.compile(rf"{cues.FOR_ANOTHER.pattern}|\b(?:keep|not)\b")
_PRAISED = re.compile(f"[^,.;!?]*{PRAISED.pattern}")
_RESTRICTION = re.compile(
    rf",? (?:(?:that|which) (?!i\b|you\b)|(?:in|with|from|but|minus|{EXCEPT}) (?!my account))"
    r"(?:(?! (?:to|and|because|since|so|please)\b)[^,.;!?])*"
)
_EXCEPTION = re.compile(rf"\b(?:{EXCEPT})\b(?! th(?:at|is)\b(?! one))|除了")
_WENT_TO = re.compile(
    r"(?:\b(?:that|which|was|is|i|had)|'s|\bthe (?:\w+ )?\w+) (?:being )?"
    r"(?:shipped|sent|delivered|going|headed|went)(?: \w+){0,2} to (?:[\w']+ ){0,4}$"
)
_REASON = re.compile(r"\b(?:because|since|as(?! well))\b|因为")
# In an answer to a list these would exclude an option, or turn to its replacement.
_POINTS_AT = re.compile(r"(?<=\bthe )one with\b|\b(?:no longer|do not|don'?t) (?:need|want|like)\b(?! to)")
_AFTER_A_NAME = ("i", "in", "from", "for", "to", "and", "that", "with", *RECORDS.split("|"))
_WITHIN = re.compile(r"\b(?:in|inside|from|on|of|off)\b(?: [\w#']+){0,3} $")


@dataclass(frozen=True)
class RecordWords:
    words: str
    noun: str  # what the records are called
    asked: bool  # the words answer the list
    request: str  # all that the request was described with
    familiar: tuple[str, ...] = ()  # words of the task's examples
    recalled: int | None = None  # the record that an "it" would refer to
    previous: int | None = None  # the one that was under discussion
    corrects: bool = False  # the words reject that one


@dataclass(frozen=True)
class RecordMatch:
    picked: dict[int, str] = field(default_factory=dict)  # by option: the words that remain to be read for it
    unsettled: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Name:
    options: frozenset[int]
    span: Span


def noun_of(slot: Slot) -> str:
    """What an id is the id of: the "ticket" of "support ticket number", and the 订单 of 订单号."""
    label, thing = fold(slot.label), without_id_ending(slot.label)
    word = thing.split()[-1] if thing.strip() and thing != label else label.split()[0]
    return word if word.isascii() else word[:2]


def refers_by_position(words: str, noun: str) -> bool:
    return any(_says(cue, words, noun) for cue in (_NEWEST, _OLDEST, _EVERY, _OTHER))


def refers_to_another(words: str, noun: str) -> bool:
    return any(noun in match[0] for match in _cue(f"{_OTHER}|different|wrong|meant", noun).finditer(words))


def refers_to_the_same(words: str, noun: str) -> bool:
    return bool(
        re.search(rf"\b(?:(?:that|this|the) (?:whole|entire|same)|that|this) {re.escape(noun)}\b", words)
    )


def words_about_a_part(words: str, nouns: Sequence[str]) -> str:
    """The words, if they ask for something in a record, not for the record: "the kettle in my order"."""
    words = _REASON.split(re.split(r"[.!?;。](?!\d)", words)[0])[0]
    first = words[: next((end for _, end in clauses(words)), 0)]
    for noun in nouns:
        if (at := first.find(noun)) >= 0 and not (_WITHIN.search(first, 0, at) or re.search("[里中]", first)):
            return ""
    return words


def match_records(menu: Menu, said: RecordWords) -> RecordMatch:
    """Options are oldest first."""
    words, noun, recalled = said.words, said.noun, said.recalled
    if said.asked and (by_position := _by_position(menu, said)):
        return by_position
    indifferent = (each for each in clauses(words) if said.asked and cues.ANY.search(words, *each))
    if menu.listed and any(not cues.AGAINST.search(words, *each) for each in indifferent):
        return RecordMatch({menu.listed[0]: words})
    offered = {at for at, option in enumerate(menu.options) if option.on_offer}
    # In "cancel the charger, since it goes with the tablet", the reason names another record.
    names, traits = _names(menu, _REASON.split(words)[0], said)
    names, traits = (names, traits) if names else _names(menu, words, said)
    within = set(menu.listed) if said.asked else offered
    if said.previous is not None and (said.corrects or _says(_OTHER, words, noun)):
        traits, recalled = [frozenset(within - {said.previous}), *traits], None
        names = [name for name in names if name.options != {said.previous}]
        if not traits[0] and not names:
            return RecordMatch()
    is_recalled = all(recalled in each for each in (*traits, *(name.options for name in names)))
    price = cues.price_cue(_FOR_ANOTHER.split(_PRAISED.sub("", said.request))[0])
    if recalled is not None and is_recalled and not refers_by_position(words, noun) and not (price and names):
        return RecordMatch({recalled: words})
    fits = [_preferring(set(name.options), *traits, within) for name in names]
    found = _preferring(set(range(len(menu.options))), *(name.options for name in names))
    if not all(found <= name.options for name in names):
        return _one_for_each(names, fits, words)
    ordered = sorted(_preferring(found, *traits, within))
    if price:
        # If the task suits only one of them, that one need not be the dearer.
        rivals = ordered if len(ordered) > 1 else sorted(_preferring(found, *traits))
        ordered = _by_price(menu, rivals, said, price.sign) or ordered
        if said.asked and len(ordered) == 1:
            return RecordMatch({ordered[0]: words})
    if _says(_EVERY, words, noun) and not _meet_restriction(menu, ordered, words, noun):
        return RecordMatch(unsettled=tuple(sorted(within)))
    return _among(ordered, words, noun, is_described=bool(names or traits))


def _among(ordered: list[int], words: str, noun: str, is_described: bool) -> RecordMatch:
    if _says(_EVERY, words, noun):
        return RecordMatch({at: _without(_EVERY, words, noun) for at in ordered})
    for cue, position in ((_NEWEST, -1), (_OLDEST, 0)):
        if ordered and _says(cue, words, noun):
            return RecordMatch({ordered[position]: _without(cue, words, noun)})
    if len(ordered) == 1 and is_described:
        return RecordMatch({ordered[0]: words})
    return RecordMatch(unsettled=tuple(ordered) if is_described else ())


def _names(menu: Menu, words: str, said: RecordWords) -> tuple[list[_Name], list[frozenset[int]]]:
    """The mentions of whole names or their last words, and of the traits on the labels."""
    plain = blank_matches(_POINTS_AT, words)
    lexicon, tokens = lexicon_of(menu.options), tokens_of(plain)
    endings = {phrase[-1] for phrase in lexicon.whole}
    labels = lexicon_of([option.replace(detail="") for option in menu.options])
    names, traits = [], []
    for phrase in phrases_in(plain, lexicon):
        # What follows the "for" of "this for that" is wanted, and in no record yet.
        own = phrase.mentions[: phrase.towards]
        if route := _route(phrase, tokens):
            names.append(route)
            own = phrase.mentions
        for mention, following in zip_longest(own, own[1:]):
            last = tokens[mention.end - 1]
            # The "visit" of "cancel my visit" does not name the record that "has a missed visit".
            is_part = mention.end - mention.start == 1 and (last.word,) not in lexicon.whole
            if mention.names and is_part and last.word in said.familiar:
                continue
            # A detail counts where it must be of the record as it is: "the 17-inch laptop".
            is_before_name = following and following.names and following.start == mention.end
            start = tokens[mention.start].span[0]
            is_present = said.asked or is_before_name or _WENT_TO.search(plain, 0, start)
            is_whole = last.word in endings or last.word not in lexicon.words or not last.word.isascii()
            if mention.names and (is_whole or mention.plural):
                names.append(_Name(mention.options, (start, last.span[1])))
            elif (
                mention.traits & labels.traits
                or (mention.traits and is_present)
                or _is_short_name(mention, tokens, said.noun)
            ):
                traits.append(mention.options)
    return names, traits


def _is_short_name(mention: OptionMention, tokens: list[Token], noun: str) -> bool:
    """ "The vacuum" is a vacuum cleaner, and "the office things" are no office chair."""
    words = ["", *(token.word for token in tokens), "."]
    before, after = words[mention.start], words[mention.end + 1]
    ends = not after.isalpha() or after == noun or after in _AFTER_A_NAME
    return mention.names and before in ("the", "my") and ends and words[mention.end].isalpha()


def _by_price(menu: Menu, among: list[int], said: RecordWords, sign: int) -> list[int]:
    """ "The more expensive tablet", where each record's detail gives the price after the name."""
    names = _names(menu, said.request, replace(said, asked=False))[0]
    named = {" ".join(words_of(said.request[slice(*name.span)])) for name in names}
    if len(named) != 1:
        return []
    after_name = re.compile(rf"{re.escape(named.pop())}\w* \(([^)]*)")
    best = {}
    for at in among:
        prices = map(price_of, after_name.findall(fold(menu.options[at].detail)))
        if known := [sign * price for price in prices if price is not None]:
            best[at] = max(known)
    return [at for at in best if best[at] == max(best.values())] if len(best) == len(among) else []


def _meet_restriction(menu: Menu, found: list[int], words: str, noun: str) -> bool:
    """Whether the labels show that these are "all my gift orders" or "all my orders that are late"."""
    every = _cue(_EVERY, noun).search(words)
    assert every
    if _EXCEPTION.search(words):
        return False
    after = _RESTRICTION.match(words, every.end())
    before = [word for word in words_of(every[0])[1:-1] if word.isascii() and word not in PLAIN_WORDS]
    for restriction in filter(None, (" ".join(before), after and after[0])):
        phrases = phrases_in(restriction, lexicon_of(menu.options))
        fitting = {at for phrase in phrases for mention in phrase.mentions for at in mention.options}
        if not fitting.issuperset(found) or cues.AGAINST.search(restriction) or " but " in restriction:
            return False
    return True


def _route(phrase: Phrase, tokens: list[Token]) -> _Name | None:
    """ "Boston to Miami" is one record that has both names, never one record for each."""
    for start, end in pairwise(phrase.mentions):
        if start.names and end.names and [each.word for each in tokens[start.end : end.start]] == ["to"]:
            return _Name(
                start.options & end.options, (tokens[start.start].span[0], tokens[end.end - 1].span[1])
            )
    return None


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


def _by_position(menu: Menu, said: RecordWords) -> RecordMatch | None:
    """A clause such as "1 and 3", "both" or "cancel all three", with no name in it."""
    plain, parts = cues.BETWEEN_NUMBERS | {*"全部所有都", *said.familiar}, clauses(said.words)
    excepting = [
        each
        for each in sentences(said.words)
        if cues.AGAINST.search(_POINTS_AT.sub("", said.words[slice(*each)]))
    ]
    for span in (
        (0, len(said.words)),
        *(p for p in parts if not any(overlap(p, each) for each in excepting)),
    ):
        words = said.words[slice(*span)]
        rest = set(words_of(cues.ORDINAL.sub(" ", cues.NUMBER.sub(" ", words))))
        if not rest <= plain or (len(parts) > 1 and rest & {"everything", "item", "whole"}):
            continue
        choice = MultipleChooser(menu, asked=True, familiar=said.familiar).choose(words)
        if choice.is_settled:
            return RecordMatch(dict.fromkeys(choice.picked, blanked(said.words, span).strip()))
    return None


def _cue(cue: str, noun: str) -> re.Pattern[str]:
    noun = re.escape(noun)
    if not noun.isascii():
        return re.compile(rf"(?:{cue}).{{0,4}}?(?:{noun}|那[个笔单]|一[个笔单])")
    # "All the items in my order" is about one order.
    thing = f"{noun}s|{noun}(?= addresses)|(?<=every ){noun}" if cue == _EVERY else f"{noun}|one"
    thing = noun if cue == _OTHER else thing  # "another one" is more often an item
    return re.compile(rf"\b(?:{cue}) (?:(?!(?:in|from|on|week|month) )[a-z'-]+ ){{0,3}}?(?:{thing})\b")


def _says(cue: str, words: str, noun: str) -> bool:
    match = _cue(cue, noun).search(words)
    if match is None or re.search(rf"\b(?:{EXCEPT})(?: for)? (?:the |my )?$", words[: match.start()]):
        return False
    return not cues.AGAINST.search(words, max(0, match.start() - 12), match.start())


def _without(cue: str, words: str, noun: str) -> str:
    return _cue(cue, noun).sub(" ", words)
