"""Requests, responses and their JSON encoding."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NoReturn

Record = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """A call of a tool, or a GET whose `tool` is `receipts` or `ledger`."""

    method: str
    tool: str
    key: str | None = None
    is_write: bool = False
    body: bytes = b""


@dataclass(frozen=True)
class Response:
    status: int
    body: Record


class Replay(Response):
    """The stored response for a repeated idempotency key."""


def failure(status: int, cause: str) -> Response:
    return Response(status, {"error": cause})


def encode(value: object) -> bytes:
    # A float prints any decimal of up to 15 digits unchanged, and money is held within that.
    return json.dumps(value, default=float).encode()


def decode(data: bytes) -> Any:
    """Read JSON with exact fractions. Every kind of bad input raises ValueError."""
    try:
        return json.loads(data, parse_float=Decimal, parse_constant=_refuse_constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ArithmeticError:
        raise ValueError("a number is out of range") from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")
