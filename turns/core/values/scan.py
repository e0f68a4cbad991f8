"""The input, output and boundary patterns that the value parsers share."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from turns.core.contracts.base import Language, Span
from turns.core.values.lazy_pattern import LazyPattern

Kind = Literal["money", "number", "date", "time", "phone", "email", "id"]

TAKEN = "\ufffc"  # replaces each character that an earlier parser or rule used

# A value neither starts nor ends inside a word, a code or a longer number. "9am-5pm" is not a code.
START = r"(?<![a-z0-9_#])(?<!\d\.)(?:(?<![a-z]-)|(?<=[ap]m-))"
END = r"(?![a-z0-9_]|\.\d)"

# Words that cannot be the thing that a number counts.
FUNCTION_WORDS = (
    "a|about|after|again|also|am|an|and|are|around|as|at|back|be|because|before|but|by|can|could|did|do|does"
    "|each|for|from|had|has|have|he|i|if|in|instead|is|it|its|my|near|no|not|now|of|off|ok|okay|on|only|or"
    "|our|out|per|please|she|should|so|than|thanks|that|the|their|then|there|they|this|through|till|to|too"
    "|total|until|was|we|were|when|where|which|who|will|with|works|would|yes|you|your"
)


@dataclass(frozen=True, slots=True)
class DateParts:
    """What the words of a date state by themselves, whatever day it is today."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None  # Monday is 0

    def fits(self, other: "DateParts") -> bool:
        """Whether the other states all that this does."""
        return (
            self.year in (None, other.year)
            and self.month in (None, other.month)
            and self.day in (None, other.day)
            and self.weekday in (None, other.weekday)
        )


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    span: Span
    # Empty when the words name no single value: "soon", "February 30", or "tomorrow" with no today.
    value: str
    alternatives: tuple[str, ...] = ()
    currency: str | None = None
    unit: str | None = None
    vague: bool = False
    parts: DateParts | None = None
    partial: bool = False  # the words around it change what it means, so it is no value for a slot

    @property
    def readings(self) -> tuple[str, ...]:
        return (self.value, *self.alternatives) if self.value else ()


@dataclass(slots=True)
class Scan:
    """One text being read. `rest` is folded, and blanked where a mention has been found."""

    written: str
    rest: str
    language: Language
    today: date | None
    region: str | None

    @property
    def may_be_chinese(self) -> bool:
        return not self.written.replace(TAKEN, "").isascii()

    def before(self, position: int) -> str:
        return self.rest[max(0, position - 32) : position]

    def take(self, spans: list[Span]) -> None:
        characters = list(self.rest)
        for start, end in spans:
            characters[start:end] = TAKEN * (end - start)
        self.rest = "".join(characters)


def pattern(source: str) -> LazyPattern:
    """A pattern in which Han is no word character, so `\\b` falls between 共 and 3."""
    return LazyPattern(source, re.ASCII)
