"""Find a playbook's example phrases in a message."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turns.core.contracts.base import Span
from turns.core.parsing.message import Word
from turns.core.parsing.vocabulary import Example

# How many characters may lie between the words of an example.
_SLACK = 26
_HAN_SLACK = 6


@dataclass(frozen=True, slots=True)
class Match:
    example: Example
    words: tuple[Word, ...]  # in the order of the example

    @property
    def span(self) -> Span:
        return min(word.start for word in self.words), max(word.end for word in self.words)


def matches(words: Iterable[Word], examples: Iterable[Example]) -> Iterator[Match]:
    """Each place where an example's terms stand close together, in any order."""
    places: dict[str, list[Word]] = {}
    for word in words:
        places.setdefault(word.stem, []).append(word)
    for example in examples if places else ():
        present = example.terms
        if present[0] not in places or not all(term in places for term in present):
            continue
        slack = _SLACK if present[0].isascii() else _HAN_SLACK
        for anchor in places[present[0]]:
            match = Match(example, (anchor, *(_nearest(places[term], anchor) for term in present[1:])))
            start, end = match.span
            if end - start - sum(word.end - word.start for word in match.words) <= slack + len(present):
                yield match


def best_first(found: Iterable[Match]) -> list[Match]:
    return sorted(found, key=lambda match: (-len(match.words), match.span[1] - match.span[0]))


def _nearest(words: list[Word], anchor: Word) -> Word:
    at = bisect_left(words, anchor)
    return min(reversed(words[max(0, at - 1) : at + 1]), key=lambda word: abs(word.start - anchor.start))
