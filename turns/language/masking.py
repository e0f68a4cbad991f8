"""Hides personal values in text. Lengths never change, so spans into the text stay true."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from turns.contracts.base import Span
from turns.language.text import fold

MASK = "•"

_EMAIL = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]+ ?@ ?[a-z0-9-]+(?:\.[a-z0-9-]+)*")
_DIGIT = "[0-9〇零幺一二三四五六七八九]"
_PHONE = re.compile(rf"\+?\(?{_DIGIT}(?:[-–—. ()]{{0,3}}{_DIGIT}){{6,}}")
# Runs of digits that are something else: an id with letters, a time stamp, a date, an amount.
_NO_PHONE = re.compile(
    r"(?<![a-z0-9])(?:[a-z]{3}_)?[0-9a-f]{24,}|(?<![a-z0-9])[a-z]{1,4}[0-9]{1,9}(?![0-9]|[-. ][0-9]{3})"
    r"|(?<![0-9])[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])(?:t[0-9:.]+z?)?"
    r"|(?<![0-9.-])[0-9]{1,9}\.[0-9]{1,2}(?![0-9.])"
)
_SHORT_NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_TYPED = ("text", "quote")
# Codes, names and ids. A short personal value must not break the record around it.
_STRUCTURE = re.compile(
    "type|kind|of|status|phase|lifecycle|steps|purpose|source|mode|check|rung|fate|via|doubt|point|verdict"
    "|control|cause|change|scope|slot|subject|task|tool|key|fact|id|evidence|votes|confirmation|approval"
    "|basis|playbook|conversation|code|rule|gates|blockers|actions|uses|phrasings|expression"
    "|permission|checked"
)


def mask_text(text: str, values: Collection[str]) -> str:
    """Hide these values, and anything that looks like a phone number or an e-mail address."""
    characters = list(text)
    for start, end in _spans(fold(text), values):
        characters[start:end] = MASK * (end - start)
    return "".join(characters)


def mask_json(source: str, values: Collection[str]) -> str:
    """The same in each string of a stored record, leaving it a valid record."""

    def walk(node: Any, key: str, foreign: bool) -> Any:
        foreign |= key == "result"  # a tool's answer, whose keys mean nothing to us
        if isinstance(node, dict):
            return {name: walk(item, name, foreign) for name, item in node.items()}
        if isinstance(node, list):
            return [walk(item, key, foreign) for item in node]
        if foreign and str(node) in values:
            return MASK * len(str(node))
        if not isinstance(node, str) or (_STRUCTURE.fullmatch(key) and not foreign):
            return node
        is_amount = key not in _TYPED and node not in values and _SHORT_NUMBER.fullmatch(node)
        return node if is_amount else mask_text(node, values)

    return json.dumps(walk(json.loads(source), "", False), ensure_ascii=False)


def _spans(folded: str, values: Collection[str]) -> Iterator[Span]:
    for value in values:
        # A model's raw output may spell Chinese as escapes.
        for spelling in {fold(value), fold(json.dumps(value)[1:-1])} if len(value) > 1 else ():
            bounded = (
                rf"(?<![a-z]){re.escape(spelling)}(?![a-z])"
                if spelling.isalpha() and spelling.isascii()
                else re.escape(spelling)
            )
            yield from (match.span() for match in re.finditer(bounded, folded))
    yield from (match.span() for match in _EMAIL.finditer(folded))
    yield from (
        match.span() for match in _PHONE.finditer(_NO_PHONE.sub(lambda match: "_" * len(match[0]), folded))
    )
