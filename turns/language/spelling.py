"""Correct typos towards a known set of words."""

import re
from collections.abc import Iterable

from turns.language.stems import stem
from turns.language.text import fold

# Real words one typo away from words that playbooks often use.
_REAL_WORDS = (
    "cancer chance charge older other border refuse there whole while should three police monkey states"
)
_NOT_TYPOS = frozenset(_REAL_WORDS.split())
SHORTEST_CORRECTED = 5


class Speller:
    """Corrects one missing, extra, swapped or wrong letter, towards the words that matter."""

    def __init__(self, phrases: Iterable[str]) -> None:
        words = {word for phrase in phrases for word in re.findall("[a-z]+", fold(phrase).replace("'", ""))}
        self._stems = {stem(word) for word in words}
        self._near: dict[str, list[str]] = {}
        for word in sorted(words):
            if len(word) >= SHORTEST_CORRECTED:
                for key in {word, *_shortened(word)}:
                    self._near.setdefault(key, []).append(word)

    def correct(self, word: str) -> str:
        if not SHORTEST_CORRECTED - 1 <= len(word) < 20 or word in _NOT_TYPOS or stem(word) in self._stems:
            return word
        for key in (word, *_shortened(word)):
            for known in self._near.get(key, ()):
                if _is_typo(word, known):
                    return known
        return word


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _is_typo(word: str, known: str) -> bool:
    if len(word) < len(known):
        # Short words lose a letter to become other words ("tack", "were"), except for a late vowel.
        return len(known) > 5 or word == known[:3] + known[4:] != known[:4]
    if len(word) > len(known) or sorted(word) == sorted(known):
        return True
    return len(known) > 5 and sum(one != other for one, other in zip(word, known, strict=True)) == 1
