"""Words reduced so that inflections, near-synonyms and slips of the finger compare equal."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turns.language.text import HAN, fold

_SAME = {
    "not": "dont doesnt didnt cant cannot wont isnt arent wasnt havent hasnt never",
    "change": "update updating modify edit amend alter switch fix",
    "different": "another other new",
    "wrong": "incorrect",
    "get": "receive received getting got",
    "where": "wheres",
    "what": "whats which",
    "when": "whens",
    "send": "sent",
    "pay": "paid",
    "take": "took",
    "buy": "bought",
}
_STANDS_FOR = {word: common for common, words in _SAME.items() for word in words.split()}
_SLIGHT = """
a an the my our your me us i we you u im ive id ill it its this that these those is are am was were be been do
does did has have had will would can could shall should to of for on in at by with please pls there and any
"""
SLIGHT_WORDS = frozenset(_SLIGHT.split())
_SLIGHT_HAN = re.compile("我们|你们|一下|请问|[我你您的了吗呢吧啊请个是有]|想要?|(?<![不需主重])要")
_PIECE = re.compile(rf"[a-z0-9\u00df-\u024f]+(?:'[a-z]+)?|[{HAN}]+")
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ing|ed|(?<![su])s|ly)$")
# Real words one slip away from words that playbooks often use.
_NO_SLIPS = (
    "cancer chance charge older other border refuse there whole while should three police monkey states"
)
_NOT_TYPOS = frozenset(_NO_SLIPS.split())
SHORTEST_CORRECTED = 5


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = word.replace("'", "")
    word = _SUFFIX.sub("", _STANDS_FOR.get(word, word))
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def terms_of(phrase: str) -> tuple[str, ...]:
    """What must be present for a phrase to have been said: English stems, and Chinese in pairs."""
    pieces = _PIECE.findall(fold(phrase))
    terms: list[str] = []
    for piece in pieces:
        if piece[0] > "\u2fff":
            for run in filter(None, _SLIGHT_HAN.split(piece)):
                terms += [run] if len(run) < 4 else [run[at : at + 2] for at in range(0, len(run), 2)]
        elif piece == "ill" or piece.replace("'", "") not in SLIGHT_WORDS:  # "I was ill" is no "I'll"
            terms.append(stem(piece))
    # One Chinese character is too little to go by, unless the phrase is no more than that.
    if len(terms) == 1 and len(terms[0]) == 1 and terms[0] > "\u2fff":
        return tuple(pieces)
    return tuple(dict.fromkeys(terms))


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
                if _is_slip(word, known):
                    return known
        return word


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _is_slip(word: str, known: str) -> bool:
    if len(word) < len(known):
        # Short words lose a letter to become other words ("tack", "were"), except for a late vowel.
        return len(known) > 5 or word == known[:3] + known[4:] != known[:4]
    if len(word) > len(known) or sorted(word) == sorted(known):
        return True
    return len(known) > 5 and sum(one != other for one, other in zip(word, known, strict=True)) == 1
