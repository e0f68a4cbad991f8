"""Turns the other side's bytes into a value that any database can store."""

import json
import math
import re
from collections.abc import Iterable
from decimal import Decimal

from turns.adapters.tools.transport import MAX_ANSWER_BYTES
from turns.core.contracts.base import Value
from turns.core.reasons.tools import ToolReason
from turns.core.values.storable import storable_text

MAX_DEPTH = 32
HIDDEN = "[hidden]"
# Shorter secrets would match by chance, and hiding part of an order number would corrupt the answer.
_SHORTEST_SECRET = 8


class UnreadableError(ValueError):
    pass


def parse(content: bytes | None) -> Value:
    if content is None:
        raise UnreadableError(ToolReason.ANSWER_TOO_LARGE(limit=MAX_ANSWER_BYTES // 2**20))
    if not content.strip():
        return None
    try:
        value = json.loads(content, parse_float=_fraction, parse_int=_whole)
    except RecursionError:
        raise UnreadableError(ToolReason.ANSWER_TOO_DEEP(limit=MAX_DEPTH)) from None
    except (ValueError, ArithmeticError):
        raise UnreadableError(ToolReason.NOT_JSON()) from None
    return storable(value)


def _fraction(text: str) -> float | str:
    """Digits that a float would lose are kept, as text."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else text


def _whole(text: str) -> int | str:
    return int(text) if len(text) <= 20 and abs(int(text)) < 2**63 else text


def storable(value: object, hidden: re.Pattern[str] | None = None, depth: int = 0) -> Value:
    if depth > MAX_DEPTH:
        raise UnreadableError(ToolReason.ANSWER_TOO_DEEP(limit=MAX_DEPTH))
    match value:
        case dict():
            return {
                clean(str(name), hidden): storable(part, hidden, depth + 1) for name, part in value.items()
            }
        case list():
            return [storable(part, hidden, depth + 1) for part in value]
        case float():
            return value if math.isfinite(value) else None
        case None | bool() | int():
            return value
    return clean(str(value), hidden)


def clean(text: str, hidden: re.Pattern[str] | None = None) -> str:
    text = storable_text(text)
    return hidden.sub(HIDDEN, text) if hidden else text


def redaction_pattern(secrets: Iterable[str], host: str, port: int | None) -> re.Pattern[str]:
    """Matches the credentials and the connection's host, which servers like to repeat."""
    long_enough = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
    patterns = [re.escape(secret) for secret in sorted(long_enough, key=len, reverse=True)]
    # After @ it is someone's e-mail address, and a bare name such as "shop" is an ordinary word.
    before = r"(?<![\w.@-])" if "." in host or ":" in host else r"(?<=//)"
    patterns.append(rf"{before}(?i:{re.escape(host)})(?![\w-]|\.\w)(?::{port})?")
    return re.compile("|".join(patterns))
