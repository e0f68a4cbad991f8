"""Where a text mentions the options of a menu.

An option is known only by what the customer reads: its label, taken apart at commas and brackets. A piece
such as "colour: blue" is a trait, and any other piece is a name.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Option
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.places import US_STATES
from turns.core.values.text import HAN, LETTERS, fold

Words = tuple[str, ...]

_TOKEN = re.compile(
    r"[a-z0-9._%+-]{1,64}@[a-z0-9.-]+|[$¥€£]\d[\d,]*(?<!,)(?:\.\d+)?|\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+)?"
    rf"|[{LETTERS}][{LETTERS}0-9_]*(?:'[a-z]+)?|[{HAN}]|[,.;!?()。、&\n#]|\ufffc+"
)
_PIECES = re.compile(r"(?<!\d),|,(?!\d{3})|[()、]")
_STATE = re.compile(rf"(?P<trait>state: )?\b(?P<code>{'|'.join(US_STATES)})\b(?(trait)|(?= \d{{5}}))")
_MONEY = re.compile(r"[$¥€£]([\d,]+(?:\.\d+)?)")
_SPELLINGS = {
    "colour": "color",
    "gray": "grey",
    "litre": "liter",
    "inche": "inch",
    "lense": "len",
    "feet": "ft",
    "foot": "ft",
    "shelve": "shelf",
}
_SIZES = {"xs": "extra small", "s": "small", "m": "medium", "l": "large", "xl": "extra large"}
_ABSENT = ("no", "none", "false", "否", "无")
_PRESENT = ("yes", "true", "是", "有")
_LINKS = frozenset(("is", "of", "in", "be", "是", "为", "要", "的"))
# They occur in many labels and in most sentences, so alone they mention nothing.
_STOP_WORDS = frozenset(
    ("a", "an", "the", "in", "on", "of", "for", "with", "and", "to", "not", "non", "no", "my")
)


class Token(NamedTuple):
    word: str  # singular, in one spelling
    written: str
    span: Span


class OptionField(NamedTuple):
    option: int
    trait: Words  # its name; empty for a name of the option itself


@dataclass
class OptionMention:
    start: int  # in tokens, with the trait's name if that was said
    end: int
    options: frozenset[int]
    names: bool  # it is a name or an id, and not only a trait
    traits: frozenset[Words] = frozenset()
    plural: bool = False
    containing: frozenset[int] = frozenset()  # options with it in a longer value: "faux leather"


@dataclass
class Lexicon:
    whole: dict[Words, set[OptionField]] = field(default_factory=dict)
    parts: dict[Words, set[OptionField]] = field(default_factory=dict)
    traits: set[Words] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)


def tokens_of(text: str) -> list[Token]:
    return [Token(_plain(match[0]), match[0], match.span()) for match in _TOKEN.finditer(fold(text))]


def words_of(text: str) -> Words:
    return tuple(token.word for token in tokens_of(text) if token.word != "#")


def traits_of(label: str) -> dict[Words, Words]:
    pieces = (piece.partition(":") for piece in _PIECES.split(fold(label)))
    return {words_of(name): words_of(value) for name, colon, value in pieces if colon}


def price_of(label: str) -> float | None:
    """Only for putting options in order."""
    amounts = _MONEY.findall(fold(label))
    return float(amounts[0].replace(",", "")) if len(amounts) == 1 else None


def _plain(word: str) -> str:
    if _MONEY.fullmatch(word):
        return word[0] + f"{float(word[1:].replace(',', '')):.2f}"
    word = word.removesuffix("'s") if len(word) > 6 else word
    if word.isalpha() and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = re.sub("(?<=ch|sh|ss)es$|(?<=x)es$|s$", "", re.sub("(?<=..)ies$", "y", word))
    return _SPELLINGS.get(word, word)


def lexicon_of(options: Sequence[Option]) -> Lexicon:
    return _lexicon(
        tuple((o.id if isinstance(o.id, str) else "", f"{o.label}, {o.detail}", o.called) for o in options)
    )


@lru_cache(maxsize=256)
def _lexicon(options: tuple[tuple[str, str, tuple[str, ...]], ...]) -> Lexicon:
    lexicon = Lexicon()
    for index, (key, label, called) in enumerate(options):
        lexicon.written.update(token.written for token in tokens_of(label))
        # A short id such as 2 would be taken for a position in the list.
        for name in (*called, *([key] if len(key) > 2 else [])):
            lexicon.whole.setdefault(words_of(name), set()).add(OptionField(index, ()))
        for piece in _PIECES.split(fold(_with_places_spelt_out(label))):
            name, colon, value = piece.rpartition(":")
            option_field, words = OptionField(index, words_of(name) if colon else ()), words_of(value)
            lexicon.traits.add(option_field.trait)
            lexicon.words.update(option_field.trait)
            for phrase in _variants(option_field.trait, words):
                lexicon.whole.setdefault(phrase, set()).add(option_field)
            for part in _parts(words):
                lexicon.parts.setdefault(part, set()).add(option_field)
    lexicon.whole.pop((), None)
    lexicon.words.update(word for phrase in lexicon.whole for word in phrase)
    return lexicon


def _with_places_spelt_out(label: str) -> str:
    """An address's state is also known by its name."""

    def spelt_out(code: re.Match[str]) -> str:
        is_a_word = code["code"].lower() in (*EVERYDAY_WORDS, "or", "hi", "id")
        names = (US_STATES[code["code"]], *([] if is_a_word else [code["code"]]))
        return "".join(f"{code['trait'] or ''}{name}, " for name in names)

    return _STATE.sub(spelt_out, label)


def _variants(trait: Words, value: Words) -> Iterator[Words]:
    said = "".join(value)
    if trait and said in _ABSENT:
        yield from (
            (*words_of(lack), *trait)
            for lack in ("no", "not", "non", "without", "without a", *"不无", "没有")
        )
        yield from ((*trait, word) for word in _ABSENT)
    elif trait and said in _PRESENT:
        yield from (trait, (*trait, said))
    else:
        yield from (value, words_of(said) if said.isalpha() else value)  # "wifi" for "Wi-Fi"
        if trait and said in _SIZES:
            yield words_of(_SIZES[said])
        if said == "newyork":
            yield ("nyc",)
        if value[-1:] == ("色",):
            yield value[:-1]


def _parts(value: Words) -> Iterator[Words]:
    for start in range(len(value)):
        for end in range(start + 1, min(len(value), start + 8) + 1):
            part = value[start:end]
            if part[-1] in _STOP_WORDS or part[0] in _STOP_WORDS or part[0] in (*_ABSENT, *_PRESENT):
                continue
            if len(part) > 1 or len(part[0]) > 2 or (part[0].isdigit() and start == 0):
                yield part


def mentions_in(tokens: Sequence[Token], lexicon: Lexicon) -> list[OptionMention]:
    """From left to right, the longest run of words that some option has."""
    words = tuple(_corrected(token.word, lexicon) for token in tokens)
    found: list[OptionMention] = []
    at = 0
    while at < len(words):
        mention = _longest(words, at, found[-1].end if found else 0, lexicon)
        if mention:
            last = tokens[mention.end - 1]
            mention.plural = last.word != last.written and last.written not in lexicon.written
            mention.plural &= mention.names and last.written.endswith("s")
            found.append(mention)
        at = mention.end if mention else at + 1
    return found


def _corrected(word: str, lexicon: Lexicon) -> str:
    """Correct one typo in a long word, and take "watch" for a "wristwatch" where there is no other."""
    if len(word) > 4 and word not in lexicon.words and word not in EVERYDAY_WORDS:
        compounds = [known for known in lexicon.words if known[4:].endswith(word) and word.isalpha()]
        word = compounds[0] if len(compounds) == 1 else word
    if len(word) < 6 or not word.isalpha() or word in lexicon.words:
        return word
    alike = [known for known in lexicon.words if known[:2] == word[:2] and abs(len(known) - len(word)) < 2]
    closest = process.extractOne(word, sorted(alike), scorer=fuzz.ratio, score_cutoff=83)
    return closest[0] if closest else word


def _longest(words: Words, at: int, floor: int, lexicon: Lexicon) -> OptionMention | None:
    if words[at] not in lexicon.words:
        return None
    for end in range(min(len(words), at + 12), at, -1):
        whole, part = lexicon.whole.get(words[at:end], set()), lexicon.parts.get(words[at:end], set())
        # The "battery" of "battery type" only begins to say which trait is meant.
        naming = max((len(each) for each in lexicon.traits if words[at : at + len(each)] == each), default=0)
        whole, part = whole if end - at >= naming else set(), part if end - at > naming else set()
        if not whole and not part:
            continue
        if named := _with_trait_name(words, (at, end), floor, whole | part):
            span, fields = named
            fields = (fields & whole) or fields
        elif whole or not (end - at == 1 and words[at].isdigit() and len(words[at]) < 3):
            span, fields = (at, end), whole or part
        else:
            continue
        traits = frozenset(option_field.trait for option_field in fields)
        options = frozenset(option_field.option for option_field in fields)
        containing = frozenset(each.option for each in part if each.trait and each.trait in traits)
        return OptionMention(*span, options, () in traits, traits - {()}, containing=containing)
    return None


def _with_trait_name(
    words: Words, value: Span, floor: int, fields: set[OptionField]
) -> tuple[Span, set[OptionField]] | None:
    """ "Lens colour black" and "black lenses" say which trait is black."""
    start, end = value
    naming = {word for option_field in fields for word in option_field.trait}
    linked = start - (start > floor and words[start - 1] in _LINKS)
    before = linked
    while before > floor and words[before - 1] in naming:
        before -= 1
    after = end
    while after < len(words) and words[after] in naming and words[after] not in words[end:after]:
        after += 1
    for said, span in ((words[before:linked], (before, end)), (words[end:after], (start, after))):
        if fitting := {
            option_field for option_field in fields if said and set(said) <= set(option_field.trait)
        }:
            return span, fitting
    return None


def has_name(mentions: Iterable[OptionMention]) -> bool:
    return any(mention.names for mention in mentions)


def options_with_all(mentions: Sequence[OptionMention]) -> set[int]:
    return set(mentions[0].options).intersection(*(mention.options for mention in mentions))


def options_with_any(mentions: Iterable[OptionMention]) -> set[int]:
    return {option for mention in mentions for option in mention.options}
