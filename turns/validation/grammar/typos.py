"""A slip of the finger must not hide a claim, or a denial."""

import re
from collections.abc import Iterator

_CUES = (
    "successful|successfully|reserved|reservation|booked|booking|confirmed|scheduled|appointment|purchased"
    "|transferred|completed|cancelled|refunded|submitted|processed|initiated|playing|started|tickets|unable"
)
_REAL_WORDS = ("competed", "paying", "plying", "stated", "stared", "canceled")
_WORD = re.compile("[a-z]{5,}")


def _slips(word: str) -> Iterator[str]:
    """The word with one inner letter dropped, doubled, or swapped with the next."""
    for index in range(1, len(word) - 1):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:])


_MEANT = {slip: word for word in _CUES.split("|") for slip in _slips(word) if slip not in _REAL_WORDS}


def respell(text: str) -> str:
    return _WORD.sub(lambda word: _MEANT.get(word[0], word[0]), text)
