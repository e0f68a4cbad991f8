"""Reduce words and phrases to terms, so that inflections and near-synonyms compare equal."""

import re
from functools import lru_cache

import snowballstemmer

from turns.core.values.text import HAN, WORD, fold

_SYNONYMS = {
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
_CANONICAL = {word: common for common, words in _SYNONYMS.items() for word in words.split()}
_STOP_WORDS = """
a an the my our your me us i we you u im ive id ill it its this that these those is are am was were be been do
does did has have had will would can could shall should to of for on in at by with please pls there and any
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_CHINESE_STOP_WORDS = re.compile("我们|你们|一下|请问|[我你您的了吗呢吧啊请个是有]|想要?|(?<![不需主重])要")
_PIECE = re.compile(rf"{WORD.pattern}|[{HAN}]+")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = word.replace("'", "")
    if word.endswith("able"):
        return word  # Snowball strips this, but "it was marked refundable" asks for no refund
    # A stemmer holds state, so threads cannot share one.
    stemmed: str = snowballstemmer.stemmer("english").stemWord(_CANONICAL.get(word, word))
    return stemmed


def terms_of(phrase: str) -> tuple[str, ...]:
    """What must be present for a phrase to have been said: English stems, and Chinese in pairs."""
    pieces = _PIECE.findall(fold(phrase))
    terms: list[str] = []
    for piece in pieces:
        if piece[0] > "\u2fff":
            for run in filter(None, _CHINESE_STOP_WORDS.split(piece)):
                terms += [run] if len(run) < 4 else [run[at : at + 2] for at in range(0, len(run), 2)]
        elif piece == "ill" or piece.replace("'", "") not in STOP_WORDS:  # "I was ill" is no "I'll"
            terms.append(stem(piece))
    # One Chinese character is too little to go by, unless the phrase is no more than that.
    if len(terms) == 1 and len(terms[0]) == 1 and terms[0] > "\u2fff":
        return tuple(pieces)
    return tuple(dict.fromkeys(terms))
