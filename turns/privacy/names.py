"""Finds where a person's name may stand, even if it is made of common words in lower case."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib.resources import files

from turns.core.values.text import fold

# Never taken for part of a name.
_GRAMMAR = """
a an the my our your his her their its this that these those some any all both each every no not many much
more i i'd i'll i'm i've me we us you he him she it it's they them who what which when where why how there
here else am is are was were be been being do does did don't have has had can could would should about after
as at before by for from in into of off on out over to up with without and or but if because than so very
too also just only still really already now then again today soon never please thanks ok okay see numbers
"""
_GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
_ORDINARY_USE = re.compile(
    r"\b(?:(?:i|we|he|she|they|when|how) (?:will|may)|(?:how|too|so|very) long)\b"
    r"|\b(?:will|may)(?= (?:i|we|you|it|they|be|not|have|my|the|this|that|there)\b)"
)
_INTRODUCTION = re.compile(
    r"\b(?:this is|i am|i'?m|call me|ask(?: for)?|tell|(?:speak|spoke|talk|talked) (?:to|with)|signed|regards"
    r"|husband|wife|partner|son|daughter|mother|father|brother|sister|friend|colleague|manager)[,:]? "
)


def possible_names(
    tokens: Sequence[re.Match[str]], pairs: Collection[tuple[str, str]], harmless: Collection[str]
) -> Iterator[int]:
    """Positions of a given name and the word after it, and of two words after a phrase such as "this is".

    `pairs` are neighbours that a playbook or Warrant itself writes, in lower case.
    """
    text = fold(tokens[0].string) if tokens else ""
    ordinary = {match.end() for match in _ORDINARY_USE.finditer(text)}
    introduced = {match.end() for match in _INTRODUCTION.finditer(text)}

    def word(at: int) -> str:
        return tokens[at][0].lower() if 0 <= at < len(tokens) else ""

    def can_be_name(at: int) -> bool:
        name = word(at).removesuffix("'s")
        return name.isascii() and name.isalpha() and name not in _GRAMMAR_WORDS and name not in harmless

    for at, token in enumerate(tokens):
        is_given = word(at).removesuffix("'s") in _given_names() and token.end() not in ordinary
        if not ((is_given or token.start() in introduced) and can_be_name(at)):
            continue
        if (word(at), word(at + 1)) in pairs:
            continue
        if can_be_name(at + 1) and text[token.end() : tokens[at + 1].start()] in (" ", "-"):
            yield from (at, at + 1)
        elif is_given and (word(at - 1), word(at)) not in pairs:
            yield at


@cache
def _given_names() -> frozenset[str]:
    return frozenset(files("turns.privacy").joinpath("given_names.txt").read_text("utf-8").split())
