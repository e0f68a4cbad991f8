"""Expand contractions and correct typos, so that neither hides a claim or a denial."""

import re
import string
from collections.abc import Iterator

_CONTRACTIONS = {
    r"\b(?:can'?t|cannot)\b": "can not",
    r"'nt\b": "n't",
    r"\b(was|am|are|were) enable to\b": r"\1 unable to",
    r"\bwon'?t\b": "will not",
    r"\b(is|was|are|were|do|does|did|has|have|had|could|would|should|need|must)n'?t\b": r"\1 not",
    r"'ve\b|(?<=\bi)ve\b": " have",
    r"'ll\b": " will",
    r"'re\b": " are",
    r"'m\b|(?<=\bi)m\b": " am",
    r"'d\b": " would",
    r"\blet's\b": "let us",
    r"'s (?=been|gone|got\b)": " has ",
    r"\b(it|that|there|here|what|who|where|how|when|everything|nothing|all)'s\b": r"\1 is",
    r"'s (?=(?:\w+ed|yours|all|now|on|in|not|being|done|sent|set|paid|back)\b)": " is ",
    r"\be-mail": "email",
    r"\bgonna\b": "going to",
}
_SPELLINGS = [(re.compile(short), full) for short, full in _CONTRACTIONS.items()]
_MAY_BE_SHORT = re.compile(r"'|nt\b|\bi(?:m|ve)\b|cannot|e-mail|gonna|enable to")

_CUES = (
    "successful|successfully|reserved|reservation|booked|booking|confirmed|scheduled|appointment|purchased"
    "|transferred|completed|cancelled|refunded|submitted|processed|initiated|playing|started|tickets|unable"
    "|unsuccessful|failed|complete"
)
_REAL_WORDS = (
    "competed",
    "paying",
    "plying",
    "stated",
    "stared",
    "canceled",
    "filed",
    "compete",
    "professed",
)
_WORD = re.compile("[a-z]{5,}")


def _typos(word: str) -> Iterator[str]:
    """The word with one inner letter dropped, doubled, mistyped, or swapped with the next."""
    for index in range(1, len(word) - 1):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:])
        # Only in a long word is a wrong letter unlikely to make another word.
        if len(word) > 8:
            yield from (head + other + tail for other in string.ascii_lowercase)


# Narrower than an edit distance of 1, which would read "startled" as "started" and "flailed" as "failed".
_CORRECTIONS = {typo: word for word in _CUES.split("|") for typo in _typos(word) if typo not in _REAL_WORDS}


def respell(text: str) -> str:
    text = _WORD.sub(lambda word: _CORRECTIONS.get(word[0], word[0]), text)
    if not _MAY_BE_SHORT.search(text):
        return text
    for short, full in _SPELLINGS:
        text = short.sub(full, text)
    return text
