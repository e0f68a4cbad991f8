"""Words that point at an address without giving it: "to my default address", "the one on my other order"."""

import re

from turns.core.contracts.base import Span
from turns.core.values.commerce_words import RECORDS
from turns.core.values.text import blanked

_DESTINATION = re.compile(
    r"\b(?:to|use|using|same as|match|(?:new|correct|right) address (?:is|should)) (?:be )?"
    r"(?:my|the|our|his|her|that) "
    rf"(?:(?!(?:{RECORDS}|and)\b)[\w']+ ){{0,3}}?"
    r"(?:address|place|home|house|apartment|office(?! \w)|one(?=,? (?:\w+ is )?(?:on|in|from) ))\b"
    r"(?:(?! and | but | so | because | to (?:my|the) )[^,.;!?]|,(?= which| the one))*"
)
# "The order that went to my old address" says where it goes now.
_ALREADY = re.compile(
    r"(?:\b(?:i|was|were|got|been|being|accidentally|mistakenly) (?:also )?"
    r"(?:sent|shipped|delivered)(?: \w+){0,3}"
    r"|\bthe (?:\w+ ){1,2}(?:sent|shipped|delivered)|\b(?:went|going|headed|heading)) $"
)


def destinations_in(words: str) -> list[Span]:
    return [
        each.span() for each in _DESTINATION.finditer(words) if not _ALREADY.search(words, 0, each.start())
    ]


def without_destinations(words: str) -> str:
    return blanked(words, *destinations_in(words))
