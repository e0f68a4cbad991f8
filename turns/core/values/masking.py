"""Recognises contacts and known values in a text. Lengths never change, so spans stay valid."""

import json
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from urllib.parse import quote, quote_plus

from turns.core.contracts.base import Span
from turns.core.values.text import blank_matches, fold

MASK = "•"

_MAILBOX = "[a-z0-9à-ɏ._%+'-]"
_LABEL = "[a-z0-9à-ɏ-]+"
_EMAIL = re.compile(
    rf"(?:(?<!{_MAILBOX}){_MAILBOX}+|[一-鿿]{{1,4}})"
    rf"(?:(?: ?@ ?|%40| ?[(\[]at[)\]] ?){_LABEL}(?:\.{_LABEL})*| at {_LABEL}(?: dot {_LABEL})+)"
)
_DIGIT = "[0-9〇零幺一二三四五六七八九]"
_PHONE = re.compile(rf"\+?\(?{_DIGIT}(?:(?:[-–—. ()_·\u200b]{{0,3}}|%20){_DIGIT}){{6,}}")
# Runs of digits that are something else: an id with letters, a time stamp, a date, an amount.
_NO_PHONE = re.compile(
    r"(?<![a-z0-9])(?:[a-z]{3}_)?[0-9a-f]{24,}"
    r"|(?<![a-z0-9])(?!tel|qq)[a-z]{1,4}[0-9]{1,9}(?![0-9]|[-. ][0-9]{3})"
    r"|(?<![0-9])[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])(?:t[0-9:.]+z?)?"
    r"|(?<![0-9.-])[0-9]{1,9}\.[0-9]{1,2}(?![0-9.])"
)
# A number, a date, or a reference such as "#W1000001". None has room for a name or a long phone number.
_FIGURE_OR_CODE = re.compile(
    r"-?[0-9]{1,9}(?:\.[0-9]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}|#?[A-Za-z]{1,3}[-_]?[0-9]{1,9}"
)


def mask_text(text: str, values: Collection[str]) -> str:
    """Hide these values, and anything that looks like a phone number or an e-mail address."""
    characters = list(text)
    for start, end in recognised_spans(fold(text), values):
        characters[start:end] = MASK * (end - start)
    return "".join(characters)


def is_figure_or_code(text: str) -> bool:
    return bool(_FIGURE_OR_CODE.fullmatch(text))


def agree_where_shown(one: str, other: str) -> bool:
    """Whether two texts may be the same. A quote can be masked differently from the text around it."""
    return len(one) == len(other) and all(
        MASK in pair or pair[0] == pair[1] for pair in zip(one, other, strict=True)
    )


@lru_cache(maxsize=1024)
def _patterns(value: str) -> tuple[re.Pattern[str], ...]:
    """As written, as escaped in a model's raw output, and as quoted in the path of a tool's request."""
    spellings = {value, json.dumps(value)[1:-1]}
    spellings |= {spell(value, safe="", errors="replace") for spell in (quote, quote_plus)}
    patterns = []
    for spelling in map(fold, spellings):
        # A short word or number must not match inside a longer one.
        edge = "[a-z]" if spelling.isalpha() else "[0-9]" if spelling.isdigit() else None
        plain = re.escape(spelling)
        patterns.append(re.compile(f"(?<!{edge}){plain}(?!{edge})" if edge and spelling.isascii() else plain))
    return tuple(patterns)


def recognised_spans(folded: str, values: Collection[str]) -> Iterator[Span]:
    for value in values:
        for pattern in _patterns(value) if len(value) > 1 else ():
            yield from (match.span() for match in pattern.finditer(folded))
    yield from (match.span() for match in _EMAIL.finditer(folded))
    yield from (match.span() for match in _PHONE.finditer(blank_matches(_NO_PHONE, folded, "x")))
