"""The concrete values that a text mentions, in any usual spelling."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import pairwise

from turns.core.contracts.base import Language
from turns.core.values.chinese_dates import find_chinese_dates
from turns.core.values.contacts import find_emails, find_phones
from turns.core.values.counts import find_counts
from turns.core.values.dates import find_english_dates, find_numeric_dates
from turns.core.values.ids import find_codes, find_links
from turns.core.values.money import find_money
from turns.core.values.partial import mark_partial
from turns.core.values.scan import TAKEN, DateParts, Kind, Mention, Scan, pattern
from turns.core.values.text import fold
from turns.core.values.times import find_times

__all__ = ["DateParts", "Kind", "Mention", "find_mentions"]

# The most distinctive shapes go first, and each parser sees only what the earlier ones left.
_PARSERS = (
    find_links,
    find_emails,
    find_numeric_dates,
    find_money,
    find_chinese_dates,
    find_times,
    find_english_dates,
    find_phones,
    find_codes,
    find_counts,
)

# Folded, the comma of "人均100，200元的没有" would read as a thousands separator.
_PAUSE_BETWEEN_NUMBERS = pattern(r"(?<=\d{3})，(?=\d)")
_INVISIBLE = pattern("[\u00ad\u200b-\u200f\u2060\ufeff]")
_RANGE_LINK = pattern(r" ?(?:[-–—~到至或]|to|or) ?")
_APPOSITION = pattern(r"[ ,(]*")


def find_mentions(
    text: str, language: Language, today: date | None = None, region: str | None = None
) -> list[Mention]:
    """Every value in the text, in order and without overlaps.

    Both languages are read in any text, since people mix them. `region` (ISO 3166, such as "GB") settles
    the order of 01/02, which dollar "$" is, and whether bare digits can be a phone number.
    """
    if _INVISIBLE.search(text):
        return _ignoring_invisibles(text, language, today, region)
    folded = fold(_PAUSE_BETWEEN_NUMBERS.sub("、", text))
    scan = Scan(text, folded, language, today, region)
    mentions: list[Mention] = []
    for read in _PARSERS:
        if found := _without_overlaps(scan, read(scan)):
            scan.take([mention.span for mention in found])
            mentions += found
    mentions.sort(key=lambda mention: mention.span)
    return mark_partial(folded, _join_dates(folded, _complete_ranges(folded, mentions)))


def _ignoring_invisibles(
    text: str, language: Language, today: date | None, region: str | None
) -> list[Mention]:
    """Read the text as it is seen: a zero-width space does not make two numbers of one."""
    seen = [position for position, character in enumerate(text) if not _INVISIBLE.match(character)]
    return [
        replace(mention, span=(seen[mention.span[0]], seen[mention.span[1] - 1] + 1))
        for mention in find_mentions(_INVISIBLE.sub("", text), language, today, region)
    ]


def _without_overlaps(scan: Scan, candidates: Iterator[Mention]) -> list[Mention]:
    """Of overlapping candidates, the one that starts first and then the longest."""
    kept: list[Mention] = []
    for mention in sorted(candidates, key=lambda each: (each.span[0], -each.span[1])):
        start, end = mention.span
        if (not kept or kept[-1].span[1] <= start) and TAKEN not in scan.rest[start:end]:
            kept.append(mention)
    return kept


def _complete_ranges(folded: str, mentions: list[Mention]) -> list[Mention]:
    """Share what a range states once: the unit of "5 to 7 days", the "$" of "$5-7", or 下午."""
    for index, (low, high) in enumerate(pairwise(mentions)):
        if not _RANGE_LINK.fullmatch(folded, low.span[1], high.span[0]):
            continue
        if low.kind == "number" and high.kind == "number":
            mentions[index] = replace(low, unit=high.unit)
        elif low.kind == "number" and high.kind == "money":
            mentions[index] = replace(low, kind="money", currency=high.currency)
        elif low.kind == high.kind == "time" and high.alternatives and not low.alternatives:
            closing = min(high.readings, key=lambda reading: (reading <= low.value, reading))
            mentions[index + 1] = replace(high, value=closing, alternatives=())
        elif low.kind == "money" and high.kind == "number" and high.unit is None:
            dashed = high.span[0] - low.span[1] == 1
            mentions[index + 1] = replace(high, kind="money", currency=low.currency) if dashed else high
    return mentions


def _join_dates(folded: str, mentions: list[Mention]) -> list[Mention]:
    """Make one date of "Monday, March 4th". Halves that disagree stay two dates."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == mention.kind == "date"
            and _APPOSITION.fullmatch(folded, last.span[1], mention.span[0])
            and (both := _one_date(last, mention) or _one_date(mention, last))
        ):
            joined[-1] = replace(both, span=(last.span[0], mention.span[1]))
        else:
            joined.append(mention)
    return joined


def _one_date(numbered: Mention, named: Mention) -> Mention | None:
    if not (numbered.parts and numbered.parts.day) or (named.parts and named.parts.day):
        return None
    for reading in numbered.readings:
        weekday = date.fromisoformat(reading).weekday()
        if reading in named.readings or named.parts == DateParts(weekday=weekday):
            parts = replace(numbered.parts, weekday=weekday)
            return replace(numbered, value=reading, alternatives=(), parts=parts)
    return None
