"""Normalise and split text. Every span indexes the original text."""

import re
from collections.abc import Iterable

from turns.core.contracts.base import Span

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002fa1f"
LETTERS = "a-z\u00df-\u024f"  # Latin, once folded
WORD = re.compile(rf"[{LETTERS}0-9]+(?:'[a-z]+)?")
_LATIN = "A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "‘’“”￥￡−‐‑\u3000\u00a0\u2007\u2009\u202f", "''\"\"¥£---     "
)
_LATIN_LETTER = re.compile(f"[{_LATIN}]")

# An ASCII stop ends a sentence only before a space or Han, which spares decimals, e-mails and URLs.
_SENTENCE_END = re.compile(
    rf"""(?:。[。!?]*|(?<![.!?…])[.!?…]++(?=["')\]]*(?:[\s{HAN}]|$))|(?<=[{HAN}])[!?]+)["')\]」』]*|\n"""
)
_TITLE = re.compile(r"(?<![\w'])(?:(?i:dr|mr|mrs|ms|prof|mt|vs|e\.g|i\.e|approx)|[A-Z])$")
_ABBREVIATION = re.compile(
    r"(?<![a-z'])(?:[ap]\.m|[a-z]\.[a-z]|ave|rd|blvd|apt|ste|jr|sr|inc|ltd|co|etc|ext"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|thurs|fri)$",
    re.IGNORECASE,
)
_SAINT_OR_STREET = re.compile(r"(?<!\w)[Ss]t$")
_SENTENCE_OPENER = re.compile(
    r"\s+(?:I|It|Is|Are|Do|Does|Can|Shall|Would|The|That|This|They|We|You|Your|Please|Anything)\b"
)
_CLAUSE_BREAK = re.compile(
    r"(?<!\d),|,(?!\d{3}(?!\d))|;|—+|(?<!\d)–|–(?!\d)|(?<=\s)-+(?=\s)|--+|(?=\bbut\b|但是|可是)"
)


def narrow(text: str) -> str:
    """Turn full-width forms, curly quotes and odd spaces into ASCII, keeping the length."""
    return text if text.isascii() else text.translate(_NARROW)


def fold(text: str) -> str:
    """Narrow and lower-case, keeping the length."""
    # İ is the only character whose lower case is longer than itself.
    return narrow(text).replace("İ", "i").lower()


def sentences(text: str) -> list[Span]:
    """Each sentence with its closing punctuation."""
    plain = narrow(text)
    ends = [stop.end() for stop in _SENTENCE_END.finditer(plain) if not _abbreviates(plain, stop)]
    return _trimmed(plain, zip([0, *ends], [*ends, len(plain)], strict=True))


def clauses(text: str) -> list[Span]:
    """Sentences cut at commas, semicolons and dashes, which are dropped, and before a "but"."""
    folded = fold(text)
    pieces = []
    for start, end in sentences(text):
        for cut in _CLAUSE_BREAK.finditer(folded, start, end):
            pieces.append((start, cut.start()))
            start = cut.end()
        pieces.append((start, end))
    return _trimmed(folded, pieces)


def find_phrase(folded_text: str, phrase: str) -> list[Span]:
    """Where a phrase stands: as whole words if it is Latin, anywhere if it is Han."""
    phrase = fold(phrase).strip()
    found: list[Span] = []
    start = folded_text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        whole = not _inside_word(folded_text, start) and not _inside_word(folded_text, end)
        if whole:
            found.append((start, end))
        start = folded_text.find(phrase, end if whole else start + 1)
    return found


def _inside_word(text: str, position: int) -> bool:
    return bool(position and _LATIN_LETTER.match(text, position - 1) and _LATIN_LETTER.match(text, position))


def _abbreviates(text: str, stop: re.Match[str]) -> bool:
    if stop[0] != ".":
        return False
    before = text[max(0, stop.start() - 8) : stop.start()]
    following = text[stop.end() : stop.end() + 8].lstrip()[:1]
    if _ABBREVIATION.search(before):
        return not following.isupper()
    if _TITLE.search(before) or _SAINT_OR_STREET.search(before):
        return not _SENTENCE_OPENER.match(text, stop.end())
    return before.endswith("No") and following.isdigit()


def _trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    kept = []
    for start, end in spans:
        piece = text[start:end]
        if piece.strip():
            kept.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return kept


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def inside(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def span_around(spans: Iterable[Span]) -> Span | None:
    edges = [edge for span in spans for edge in span]
    return (min(edges), max(edges)) if edges else None


def only_spans(text: str, *spans: Span) -> str:
    """The text with all but these spans blanked."""
    words = " " * len(text)
    for start, end in spans:
        words = words[:start] + text[start:end] + words[end:]
    return words


def blanked(text: str, *spans: Span, fill: str = " ") -> str:
    for start, end in spans:
        text = text[:start] + fill * (end - start) + text[end:]
    return text


def blank_matches(pattern: re.Pattern[str], text: str, fill: str = " ") -> str:
    return pattern.sub(lambda match: fill * len(match[0]), text)


def word_runs(text: str, words: Iterable[Span]) -> list[list[Span]]:
    """The words in groups, each with only a single space between its words."""
    runs: list[list[Span]] = []
    for word in words:
        if runs and text[runs[-1][-1][1] : word[0]] == " ":
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs
