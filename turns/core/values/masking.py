"""Mask personal data in text and JSON. Lengths never change, so spans stay valid."""

import json
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus

from turns.core.contracts.base import Span
from turns.core.values.text import fold

MASK = "•"

_MAILBOX = "[a-z0-9à-ɏ._%+'-]"
_LABEL = "[a-z0-9à-ɏ-]+"
_EMAIL = re.compile(
    rf"(?:(?<!{_MAILBOX}){_MAILBOX}+|[一-鿿]{{1,4}})"
    rf"(?:(?: ?@ ?|%40| ?[(\[]at[)\]] ?){_LABEL}(?:\.{_LABEL})*| at {_LABEL}(?: dot {_LABEL})+)"
)
_DIGIT = "[0-9〇零幺一二三四五六七八九]"
_PHONE = re.compile(rf"\+?\(?{_DIGIT}(?:(?:[-–—. ()_·\u200b]{{0,3}}|%20){_DIGIT}){{6,}}")
# Runs of digits that are something else: an id with letters, a time stamp, a date, an amount.
_NO_PHONE = re.compile(
    r"(?<![a-z0-9])(?:[a-z]{3}_)?[0-9a-f]{24,}"
    r"|(?<![a-z0-9])(?!tel|qq)[a-z]{1,4}[0-9]{1,9}(?![0-9]|[-. ][0-9]{3})"
    r"|(?<![0-9])[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])(?:t[0-9:.]+z?)?"
    r"|(?<![0-9.-])[0-9]{1,9}\.[0-9]{1,2}(?![0-9.])"
)
_SHORT_NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]+(?:Z|[+-][0-9:]+)?")
_TYPED = ("text", "quote", "comment", "note", "grounds", "reason")
# A playbook or a reason names their keys, and may well call one "id" or "code". Each is masked as given here.
_KEYED_BY_NAME = {"arguments": "value", "values": "value", "params": "text"}
# A tool's answer, and what a model is shown and writes: their keys mean nothing to us.
_FOREIGN = ("result", "material", "output", "template")
# Codes, names and ids. A short personal value must not break the record around it.
_STRUCTURE = re.compile(
    "type|kind|of|status|phase|lifecycle|steps|purpose|source|mode|check|rung|fate|via|doubt|point|verdict"
    "|control|cause|change|scope|slot|subject|task|tool|key|fact|id|evidence|votes|confirmation|approval"
    "|basis|playbook|conversation|code|rule|gates|blockers|actions|uses|phrasings|expression"
    "|permission|checked|today"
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
        foreign |= key in _FOREIGN
        if isinstance(node, dict) and foreign:
            return {_mask_key(name, values): walk(item, name, foreign) for name, item in node.items()}
        if isinstance(node, dict):
            return {name: walk(item, _KEYED_BY_NAME.get(key) or name, foreign) for name, item in node.items()}
        if isinstance(node, list):
            return [walk(item, key, foreign) for item in node]
        if foreign and str(node) in values:
            return MASK * len(str(node))
        if not isinstance(node, str) or (_STRUCTURE.fullmatch(key) and not foreign):
            return node
        is_figure = _SHORT_NUMBER.fullmatch(node) or _MOMENT.fullmatch(node)
        return node if is_figure and key not in _TYPED and node not in values else mask_text(node, values)

    return json.dumps(walk(json.loads(source), "", False), ensure_ascii=False, separators=(",", ":"))


def _mask_key(name: str, values: Collection[str]) -> str:
    """Only a key that is itself an address or a number: pages look the others up by name."""
    return name if name.isidentifier() else mask_text(name, values)


@lru_cache(maxsize=1024)
def _patterns(value: str) -> tuple[re.Pattern[str], ...]:
    """As written, as escaped in a model's raw output, and as quoted in the path of a tool's request."""
    spellings = {value, json.dumps(value)[1:-1]}
    spellings |= {spell(value, safe="", errors="replace") for spell in (quote, quote_plus)}
    patterns = []
    for spelling in map(fold, spellings):
        # A short word or number must not match inside a longer one.
        edge = "[a-z]" if spelling.isalpha() else "[0-9]" if spelling.isdigit() else None
        plain = re.escape(spelling)
        patterns.append(re.compile(f"(?<!{edge}){plain}(?!{edge})" if edge and spelling.isascii() else plain))
    return tuple(patterns)


def _spans(folded: str, values: Collection[str]) -> Iterator[Span]:
    for value in values:
        for pattern in _patterns(value) if len(value) > 1 else ():
            yield from (match.span() for match in pattern.finditer(folded))
    yield from (match.span() for match in _EMAIL.finditer(folded))
    yield from (
        match.span() for match in _PHONE.finditer(_NO_PHONE.sub(lambda match: "x" * len(match[0]), folded))
    )
