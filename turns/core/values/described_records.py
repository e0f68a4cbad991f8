"""Find a record that is named by what it holds, as in "the lamp order"."""

from collections.abc import Collection
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.values.scan import pattern
from turns.core.values.stems import stem
from turns.core.values.text import HAN

_KIND_OF_THING = pattern(
    r"\b(?:my|the) (?!same|whole|entire|full|last|latest|recent|first|current)(?=([a-z]+) ([a-z]+))"
    rf"|(?<![{HAN}])(?![我这那刚之上还就])(?=([{HAN}]{{2,6}}?)(?:的?[那这]一?(?=[单笔])|的?[那这]个|的)"
    rf"([单笔]|[{HAN}]{{2}}))"
)
_ANY_RECORD = ("单", "笔")  # measure words that stand for the noun, as in 台灯那单


class DescribedRecord(NamedTuple):
    kind: str  # a stem
    span: Span


def described_records(folded: str, nouns: Collection[str]) -> list[DescribedRecord]:
    """`nouns` are the stems of what records are called."""
    found = ((match, match.lastindex or 0) for match in _KIND_OF_THING.finditer(folded))
    return [
        DescribedRecord(stem(match[noun - 1]), (match.start(), match.end(noun)))
        for match, noun in found
        if stem(match[noun]) in nouns or match[noun] in _ANY_RECORD
    ]
