"""A second preference: "the black one, or if that is out of stock, the white one"."""

import re
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.values.text import blank_matches, blanked, fold, only_spans

_WITHIN = r"(?:[^.!?;。]|\.(?=\d))"
_LACK = re.compile(r"\b(?:not?|none|cannot|unavailable|out of stock|sold out)\b|n't\b")
_SUPPLY = r"available|stock|sold|have|possible|exists?|there|can|cannot|works?|enough|cover|option"
_FALLBACK = re.compile(
    r"(?:\botherwise\b(?! (?:the |exactly the )?(?:same|identical))|\bif not\b(?! available| possible)"
    r"|\bfailing that\b|\bor else\b|不行的?话?就|没有的话|否则"
    rf"|\bif\b(?={_WITHIN}*?(?:{_LACK.pattern}))(?={_WITHIN}*?(?:{_SUPPLY})\b)"
    rf"(?P<condition>{_WITHIN}*?(?=\b(?:then|i'd|i'll|i would|i will|just|please|go|use)\b"
    rf"(?<!'t use)(?<!not use))"
    rf"|{_WITHIN}*?,))(?P<fallback>{_WITHIN}+)"
)


class Preferences(NamedTuple):
    """Each is the whole text with the rest blanked."""

    first: str
    condition: str  # what may be lacking, without the words that say so
    fallback: str
    span: Span  # of the condition and the fallback


def preferences_in(text: str) -> Preferences | None:
    folded = fold(text)
    if not (match := _FALLBACK.search(folded)):
        return None
    condition = only_spans(folded, match.span("condition")) if match["condition"] else ""
    condition = blank_matches(_LACK, condition)
    return Preferences(
        blanked(folded, match.span()), condition, only_spans(folded, match.span("fallback")), match.span()
    )
