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
    is_split: bool = False  # an "and" stands between its words

    @property
    def span(self) -> Span:
        return min(word.start for word in self.words), max(word.end for word in self.words)


def matches(words: Iterable[Word], examples: Iterable[Example]) -> Iterator[Match]:
    """Each place where an example's terms stand close together, in any order."""
    places: dict[str, list[Word]] = {}
    for word in words:
        places.setdefault(word.stem, []).append(word)
    joins = [*places.get("and", ()), *places.get("well", ())]  # "as well as"
    for example in examples if places else ():
        present = example.terms
        if present[0] not in places or not all(term in places for term in present):
            continue
        slack = _SLACK if present[0].isascii() else _HAN_SLACK
        for anchor in places[present[0]]:
            found = (anchor, *(_nearest(places[term], anchor) for term in present[1:]))
            start, end = Match(example, found).span
            if end - start - sum(word.end - word.start for word in found) <= slack + len(present):
                is_split = any(start < word.start < end for word in joins)
                yield Match(example, found, is_split and " and " not in example.text)


def best_first(found: Iterable[Match]) -> list[Match]:
    """Longest first. A word that opens a phrase on its own side of an "and" takes none from the other."""
    ranked = sorted(found, key=lambda match: (-len(match.words), match.span[1] - match.span[0]))
    opening = {match.words[0] for match in ranked if len(match.words) > 1 and not match.is_split}
    return [match for match in ranked if not (match.is_split and match.words[0] in opening)]


def _nearest(words: list[Word], anchor: Word) -> Word:
    at = bisect_left(words, anchor)
    return min(reversed(words[max(0, at - 1) : at + 1]), key=lambda word: abs(word.start - anchor.start))
