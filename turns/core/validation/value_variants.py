"""Find facts that a text writes in another form, which would otherwise parse as different values."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Fact
from turns.core.validation.fact_values import FactValue, backs, is_in_minutes, measure_of, texts_of
from turns.core.values.mentions import Mention
from turns.core.values.numerals import plain
from turns.core.values.text import find_phrase

Found = tuple[str, Span]  # a fact's key, and its span

_LETTER = re.compile(r"[^\W\d_]")
_CODE_CHARACTER = re.compile("[a-z0-9]")
_CODE_LENGTHS = range(6, 25)  # a shorter one could turn up by chance in a run of other numbers
_GAP = "[ .-]{0,2}"
_HOURS_THEN_MINUTES = re.compile(r" ?(?:hours?|hrs?|h|个?小时),? ?(?:and |零|又)?")


def verbatim(folded: str, facts: tuple[Fact, ...]) -> Iterator[Found]:
    """A textual fact, such as "Pier 39", is backed even if the surrounding words change how it parses."""
    for fact in facts:
        for words in sorted(filter(_LETTER.search, texts_of(fact))):
            yield from ((fact.key, span) for span in find_phrase(folded, words))


def regrouped(folded: str, held: list[FactValue]) -> Iterator[Found]:
    """A code or a phone is the same however it is spaced: "CB1 3NF", "010-6522 1234"."""
    for each in held:
        characters = _CODE_CHARACTER.findall(each.mention.value.lower())
        if each.mention.kind in ("id", "phone") and len(characters) in _CODE_LENGTHS:
            spaced = f"(?<![a-z0-9$£€¥]){_GAP.join(characters)}(?![a-z0-9])"
            yield from ((each.fact, match.span()) for match in re.finditer(spaced, folded))


def in_hours(
    folded: str, mentions: list[Mention], held: list[FactValue], today: date | None
) -> Iterator[Found]:
    """105 minutes may be said as "1 hour 45 minutes", and 90 as "1.5 hours"."""
    for hours, following in pairwise([*mentions, None]):
        if hours is None or hours.kind != "number" or measure_of(hours) != "hours":
            continue
        minutes, end = 60 * Decimal(hours.value), hours.span[1]
        if (
            following
            and following.kind == "number"
            and (measure_of(following) == "minutes" or following.unit == "分")
            and _HOURS_THEN_MINUTES.fullmatch(folded, end, following.span[0])
        ):
            minutes, end = minutes + Decimal(following.value), following.span[1]
        whole = replace(hours, value=plain(minutes), unit="minutes")
        timed = (each for each in held if is_in_minutes(each) and backs(each, whole, today))
        yield from ((each.fact, (hours.span[0], end)) for each in timed)
