"""The words that say nothing about a person: common ones, a playbook's and Warrant's own."""

import gettext
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise
from typing import Literal, get_args, get_origin

from django.conf import settings

from turns.core.contracts.base import Record
from turns.core.playbook.model import Playbook
from turns.core.playbook.standard_phrases import standard_phrases
from turns.core.reasons.field import TEMPLATES
from turns.core.values.text import HAN, fold, narrow

_LETTER = rf"[^\W{HAN}]"
# Chinese has no spaces, so each character is a token, and a word is known by its pairs of characters.
TOKEN = re.compile(rf"(?P<han>[{HAN}])|{_LETTER}+(?:(?:'|(?<=\d)[.,:-](?=\d)){_LETTER}+)*")
_LONG_NUMBER = re.compile(r"\d{4}")


@dataclass(frozen=True)
class Vocabulary:
    words: frozenset[str] = frozenset()  # in lower case
    pairs: frozenset[tuple[str, str]] = frozenset()  # neighbouring tokens, as written
    fields: frozenset[str] = frozenset()  # names that a playbook uses, and so may read from a tool's result
    id_patterns: tuple[str, ...] = ()  # of the id slots that are not personal
    name_questions: tuple[str, ...] = ()  # the wording that asks for a name, folded
    commands: tuple[str, ...] = ()  # the phrases that start a task or choose an option, folded
    codes: frozenset[str] = frozenset()  # words written in capitals, such as an airport's SEA
    triples: frozenset[tuple[str, str, str]] = frozenset()  # neighbouring English words, in lower case

    @cached_property
    def lower_case_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset((left.lower(), right.lower()) for left, right in self.pairs)

    def __or__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(
            self.words | other.words,
            self.pairs | other.pairs,
            self.fields | other.fields,
            self.id_patterns + other.id_patterns,
            self.name_questions + other.name_questions,
            self.commands + other.commands,
            self.codes | other.codes,
            self.triples | other.triples,
        )


def neighbours(tokens: Sequence[re.Match[str]]) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each pair of tokens with no punctuation between them, and the position of the first."""
    for position, (left, right) in enumerate(pairwise(tokens)):
        if left.string[left.end() : right.start()] in ("", " ", "-"):
            yield position, (left[0], right[0])


def triples(tokens: Sequence[re.Match[str]]) -> Iterator[tuple[int, tuple[str, str, str]]]:
    """Each run of three tokens, in lower case, and the position of the first."""
    for (position, (first, second)), (following, (_, third)) in pairwise(neighbours(tokens)):
        if following == position + 1:
            yield position, (first.lower(), second.lower(), third.lower())


def vocabulary_of(texts: Iterable[str]) -> Vocabulary:
    tokens = list(TOKEN.finditer(narrow("\n".join(texts))))
    words = {token[0].lower() for token in tokens if not token["han"] and not token[0][0].isdigit()}
    pairs = {pair for _, pair in neighbours(tokens) if not _LONG_NUMBER.search(" ".join(pair))}
    english = (triple for _, triple in triples(tokens) if triple[0].isascii())
    codes = frozenset(token[0] for token in tokens if token[0].isupper())
    return Vocabulary(frozenset(words), frozenset(pairs), codes=codes, triples=frozenset(english))


@cache
def common_vocabulary() -> Vocabulary:
    lists = files("turns.privacy").joinpath("common_words")
    listed = [word for name in ("en.txt", "zh.txt") for word in (lists / name).read_text("utf-8").split()]
    reasons = [template.value for template in TEMPLATES.values()]
    single_characters = Vocabulary(frozenset(word for word in listed if len(word) == 1))
    return vocabulary_of([*listed, *reasons, *record_constants()]) | single_characters


@cache
def stock_phrases() -> frozenset[tuple[str, str]]:
    """Everyday pairs of words of which one is also a surname, such as "money back"."""
    listed = (files("turns.privacy") / "common_words" / "en_phrases.txt").read_text("utf-8")
    return frozenset((left, right) for left, right in map(str.split, listed.split(",")))


def playbook_vocabulary(playbook: Playbook) -> Vocabulary:
    own = vocabulary_of(_strings(playbook.model_dump(mode="json", exclude_defaults=True)))
    phrases = vocabulary_of(_strings(standard_phrases(playbook.language)))
    patterns = tuple(slot.pattern for slot in playbook.slots.values() if slot.pattern and not slot.personal)
    of_slots = Vocabulary(
        fields=own.words,
        id_patterns=patterns,
        name_questions=tuple(_name_questions(playbook)),
        commands=tuple(map(fold, _commands(playbook))),
    )
    return common_vocabulary() | own | phrases | of_slots


def _commands(playbook: Playbook) -> Iterator[str]:
    for task in playbook.tasks.values():
        yield from (task.label, *task.examples)
    for slot in playbook.slots.values():
        yield from _strings(slot.options)
    buttons = (name for name in standard_phrases(playbook.language) if name.startswith("choice_"))
    yield from (playbook.phrase(name)[0] for name in buttons)


def _name_questions(playbook: Playbook) -> Iterator[str]:
    """Of each phrasing, the longest piece between placeholders. Personal free text may be a name too."""
    for outer in playbook.slots.values():
        for slot in (outer, *outer.fields.values()):
            if slot.type == "name" or (slot.type == "text" and slot.personal):
                pieces = (max(re.split(r"\{.*?\}", fold(each)), key=len) for each in slot.ask)
                yield from filter(str.strip, pieces)


@cache
def console_vocabulary() -> Vocabulary:
    """The text of the console's pages. The Chinese catalogue has it in both languages."""
    catalogue = gettext.translation("django", settings.LOCALE_PATHS[0], ["zh_Hans"])
    return vocabulary_of(_strings(list(vars(catalogue)["_catalog"].items())))


@cache
def record_constants() -> frozenset[str]:
    """The values of every enum and literal in a record. Masking one would make its record invalid."""

    def constants(annotation: object) -> Iterator[object]:
        if get_origin(annotation) is Literal:
            yield from get_args(annotation)
        elif isinstance(annotation, type) and issubclass(annotation, Enum):
            yield from (member.value for member in annotation)
        else:
            yield from (each for argument in get_args(annotation) for each in constants(argument))

    def annotations(model: type[Record]) -> Iterator[object]:
        if model.__module__.startswith("turns.core.contracts"):
            yield from (field.annotation for field in model.model_fields.values())
        yield from (each for child in model.__subclasses__() for each in annotations(child))

    return frozenset(str(each) for annotation in annotations(Record) for each in constants(annotation))


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list | tuple):
        for item in node.items() if isinstance(node, dict) else node:
            yield from _strings(item)
