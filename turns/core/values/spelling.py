"""Correct typos towards a known set of words."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from turns.core.values.stems import stem
from turns.core.values.text import fold

# Real words one typo away from words that playbooks often use.
_REAL_WORDS = (
    "cancer chance charge older other border refuse there whole while should three police monkey states"
)
_NOT_TYPOS = frozenset(_REAL_WORDS.split())
SHORTEST_CORRECTED = 5


class Speller:
    """Corrects one missing, extra, swapped or wrong letter after the first, towards the given phrases."""

    def __init__(self, phrases: Iterable[str]) -> None:
        words = {word for phrase in phrases for word in re.findall("[a-z]+", fold(phrase).replace("'", ""))}
        self._stems = {stem(word) for word in words}
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(words):
            if len(word) >= SHORTEST_CORRECTED:
                self._by_initial.setdefault(word[0], []).append(word)

    def correct(self, word: str) -> str:
        if not SHORTEST_CORRECTED - 1 <= len(word) < 20 or word in _NOT_TYPOS or stem(word) in self._stems:
            return word
        if word.endswith("er") and stem(word[:-1]) in self._stems:
            return word  # a charger is no charge
        return next((known for known in self._by_initial.get(word[0], ()) if _is_typo(word, known)), word)


def _is_typo(word: str, known: str) -> bool:
    if OSA.distance(word, known, score_cutoff=1) > 1:
        return False
    if len(known) > SHORTEST_CORRECTED or len(word) > len(known):
        return True
    # A short word easily becomes another ("tack", "were"), so only a swap or a lost fourth letter counts.
    return sorted(word) == sorted(known) or word == known[:3] + known[4:] != known[:4]
