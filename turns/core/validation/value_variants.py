"""Find facts that a text writes in another form, which would otherwise parse as different values."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.validation.classifier import weights
from turns.core.validation.fact_values import LETTER_CODE, FactValues, is_in_minutes, measure_of
from turns.core.validation.records import Records
from turns.core.values.mentions import Mention
from turns.core.values.numerals import plain
from turns.core.values.text import find_phrase, overlap

Found = tuple[str, Span]  # a fact's key, and its span

_LETTER = re.compile(r"[^\W\d_]")
_CODE_CHARACTER = re.compile("[a-z0-9]")
_CODE_LENGTHS = range(6, 25)  # a shorter one could turn up by chance in a run of other numbers
_CAPITALS = re.compile("(?=.*[A-Z])[A-Z0-9]+")
_ENDING = re.compile(r"(?:end(?:ing|s) (?:in|with)|尾号[为是]?)[ *:]*$")
_GAP = "[ .-]{0,2}"
_HOURS_THEN_MINUTES = re.compile(r" ?(?:hours?|hrs?|h|个?小时),? ?(?:and |零|又)?")


def verbatim(folded: str, records: Records) -> Iterator[Found]:
    """A textual fact, such as "Pier 39", is backed even if the surrounding words change how it parses."""
    texts = {fact.display: fact.key for fact in reversed(records.context.facts)}
    texts |= {leaf.text: leaf.fact.key for leaf in reversed(records.leaves)}
    for words, key in texts.items():
        if len(words) <= len(folded) and _LETTER.search(words):
            yield from ((key, span) for span in find_phrase(folded, words))


def regrouped(folded: str, held: FactValues) -> Iterator[Found]:
    """A code or a phone is the same however it is spaced: "CB1 3NF", "010-6522 1234"."""
    squeezed = "".join(_CODE_CHARACTER.findall(folded))
    codes = {each.mention.value: each.fact for each in (*held.of_kind("id"), *held.of_kind("phone"))}
    for code, fact in codes.items():
        characters = _CODE_CHARACTER.findall(code.lower())
        if len(characters) in _CODE_LENGTHS and "".join(characters) in squeezed:
            spaced = f"(?<![a-z0-9$£€¥]){_GAP.join(characters)}(?![a-z0-9])"
            yield from ((fact, match.span()) for match in re.finditer(spaced, folded))


def shortened(folded: str, mentions: list[Mention], held: FactValues) -> Iterator[Found]:
    """The number of `gift_card_4421486`, "ending in 1486", and the year of "May 19th and 20th, 2024"."""
    for previous, said in zip([None, *mentions], mentions, strict=False):
        start, end = said.span
        digits = folded[start:end].lstrip("#")
        if len(digits) < 4 or not digits.isdigit():
            continue
        ending = digits if _ENDING.search(folded, max(0, start - 20), start) else f"_{digits}"
        yield from (
            (each.fact, said.span) for each in held.of_kind("id") if each.mention.value.endswith(ending)
        )
        if previous and previous.kind == "date" and folded[previous.span[1] : start] in (" ", ", "):
            dated = (each for each in held.backers(previous) if each.mention.value.startswith(digits))
            yield from ((each.fact, said.span) for each in dated)


def letter_codes(text: str, mentions: list[Mention], held: FactValues) -> list[Mention]:
    """Words in capitals with the form of the facts' ids. With no digit, nothing else marks them."""
    lengths = {
        len(each.mention.value) for each in held.of_kind("id") if _CAPITALS.fullmatch(each.mention.value)
    }
    return [
        Mention("id", found.span(), found[0])
        for found in LETTER_CODE.finditer("" if text.isupper() else text)
        if len(found[0]) in lengths
        and f"w {found[0].lower()}" not in weights("en")
        and not any(overlap(found.span(), each.span) for each in mentions)
    ]


def in_hours(folded: str, mentions: list[Mention], held: FactValues) -> Iterator[Found]:
    """105 minutes may be said as "1 hour 45 minutes", and 90 as "1.5 hours"."""
    for length in lengths_in_minutes(folded, mentions):
        yield from ((each.fact, length.span) for each in held.backers(length) if is_in_minutes(each))


def lengths_in_minutes(folded: str, mentions: list[Mention]) -> Iterator[Mention]:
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
        yield replace(hours, span=(hours.span[0], end), value=plain(minutes), unit="minutes")
