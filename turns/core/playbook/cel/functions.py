"""Each function and operator, with its types. The type checker and the evaluator share this table."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

import re2

from turns.core.playbook.cel import lists, times
from turns.core.playbook.cel.syntax import INT_RANGE, Apply
from turns.core.playbook.cel.values import (
    DURATION,
    FLAG,
    LIST,
    NUMBER,
    RECORD,
    TEXT,
    TIMESTAMP,
    ExpressionError,
    Kind,
    Type,
    common_type,
    exact,
    kind_of,
    list_of,
    unwrap,
    wrong_types,
)
from turns.core.reasons.expressions import ExpressionReason

MAX_TEXT = 2_000_000
_ORDERED = (NUMBER, TEXT, TIMESTAMP, DURATION, FLAG)


@dataclass(frozen=True)
class Overload:
    takes: tuple[Type, ...]
    gives: Type | Callable[..., Type]  # or a function of the arguments' types
    run: Callable[..., Any]
    needs_zone: bool = False  # the playbook's time zone is passed last


def overloads_for(call: Apply, kinds: Sequence[Kind]) -> list[Overload]:
    """Those that may fit arguments of these kinds. There is at least one."""
    if call.name not in _OVERLOADS:
        raise ExpressionError(ExpressionReason.UNKNOWN_FUNCTION(name=call.name))
    if call.name in (_PLAIN_ONLY if call.is_method else _METHOD_ONLY):
        example = f"{call.name}(value)" if call.is_method else f"value.{call.name}(…)"
        raise ExpressionError(ExpressionReason.BAD_MACRO(name=call.name, example=example))
    if fitting := _fitting(call.name, tuple(kinds)):
        return fitting
    if call.name in ("+", "-") and {*kinds} <= {Kind.NUMBER, Kind.ANY}:
        raise ExpressionError(ExpressionReason.INEXACT())
    raise wrong_types(call.source, call.name, kinds)


@lru_cache(maxsize=1024)
def _fitting(name: str, kinds: tuple[Kind, ...]) -> list[Overload]:
    return [
        overload
        for overload in _OVERLOADS[name]
        if len(overload.takes) == len(kinds)
        and all(kind in (wanted.kind, Kind.ANY) for kind, wanted in zip(kinds, overload.takes, strict=True))
    ]


def _whole(number: float) -> int:
    if not math.isfinite(number) or int(number) not in INT_RANGE:
        raise OverflowError
    return int(number)


def _read_int(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,30}", text):
        raise ExpressionError(ExpressionReason.NOT_A_NUMBER())
    return _whole(int(text))


def _double(number: Decimal) -> float:
    if not math.isfinite(result := float(number)):
        raise OverflowError
    return result


def _number_text(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{exact(number).normalize():f}"


@lru_cache(maxsize=256)
def read_pattern(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        raise ExpressionError(ExpressionReason.NOT_A_PATTERN()) from None


def _join(entries: Sequence[Any], between: str) -> str:
    if any(kind_of(entry) in (Kind.LIST, Kind.RECORD) for entry in entries):
        raise ExpressionError(ExpressionReason.MIXED_LIST())
    texts = [str(entry) for entry in entries]
    if sum(len(text) + len(between) for text in texts) > MAX_TEXT:
        raise OverflowError
    return between.join(texts)


def _extreme(choose: Callable[..., Any], entries: Sequence[Any]) -> Any:
    entries = [unwrap(entry) for entry in entries]
    if not entries:
        raise ExpressionError(ExpressionReason.EMPTY_LIST())
    if {kind_of(entry) for entry in entries} not in [{each.kind} for each in _ORDERED]:
        raise ExpressionError(ExpressionReason.MIXED_LIST())
    return choose(entries)


def _extremes(choose: Callable[..., Any]) -> list[Overload]:
    of_two = [Overload((each, each), each, choose) for each in _ORDERED]
    return [Overload((LIST,), lambda entries: entries.each, partial(_extreme, choose)), *of_two]


def _decimal(count: int, work: Callable[..., Decimal]) -> list[Overload]:
    """Back ends send money as numbers or as text, so each argument may be either."""
    pairs = [(first, second) for first in (NUMBER, TEXT) for second in (NUMBER, TEXT)]
    takes = dict.fromkeys(pair[:count] for pair in pairs)
    return [Overload(each, NUMBER, lambda *numbers: _double(work(*map(exact, numbers)))) for each in takes]


def _clock(read: Callable[[datetime], int], unit: timedelta | None = None) -> list[Overload]:
    in_zone = Overload((TIMESTAMP, TEXT), NUMBER, lambda at, zone: read(at.astimezone(times.read_zone(zone))))
    of_duration = [Overload((DURATION,), NUMBER, lambda length: int(length / unit))] if unit else []
    return [Overload((TIMESTAMP,), NUMBER, read), in_zone, *of_duration]


def _same(value: Any) -> Any:
    return value


_CONCAT = Overload(
    (LIST, LIST), lambda first, second: list_of(common_type([first.each, second.each])), lambda a, b: [*a, *b]
)
_SIZE = [Overload((each,), NUMBER, len) for each in (TEXT, LIST, RECORD)]
CLOCK_FUNCTIONS: Mapping[str, list[Overload]] = {
    "getFullYear": _clock(lambda at: at.year),
    "getMonth": _clock(lambda at: at.month - 1),
    "getDate": _clock(lambda at: at.day),
    "getDayOfMonth": _clock(lambda at: at.day - 1),
    "getDayOfYear": _clock(lambda at: at.timetuple().tm_yday - 1),
    "getDayOfWeek": _clock(lambda at: at.isoweekday() % 7),
    "getHours": _clock(lambda at: at.hour, timedelta(hours=1)),
    "getMinutes": _clock(lambda at: at.minute, timedelta(minutes=1)),
    "getSeconds": _clock(lambda at: at.second, timedelta(seconds=1)),
}
_OVERLOADS: Mapping[str, list[Overload]] = {
    "!": [Overload((FLAG,), FLAG, operator.not_)],
    "<": [Overload((each, each), FLAG, operator.lt) for each in _ORDERED],
    "<=": [Overload((each, each), FLAG, operator.le) for each in _ORDERED],
    ">": [Overload((each, each), FLAG, operator.gt) for each in _ORDERED],
    ">=": [Overload((each, each), FLAG, operator.ge) for each in _ORDERED],
    "+": [
        Overload((TIMESTAMP, DURATION), TIMESTAMP, operator.add),
        Overload((DURATION, TIMESTAMP), TIMESTAMP, operator.add),
        Overload((DURATION, DURATION), DURATION, lambda first, second: times.in_range(first + second)),
        Overload((TEXT, TEXT), TEXT, operator.add),
        _CONCAT,
    ],
    "-": [
        Overload((NUMBER,), NUMBER, lambda number: _whole(-number) if isinstance(number, int) else -number),
        Overload((TIMESTAMP, TIMESTAMP), DURATION, lambda first, second: times.in_range(first - second)),
        Overload((TIMESTAMP, DURATION), TIMESTAMP, operator.sub),
        Overload((DURATION, DURATION), DURATION, lambda first, second: times.in_range(first - second)),
    ],
    "size": _SIZE,
    "contains": [Overload((TEXT, TEXT), FLAG, operator.contains)],
    "startsWith": [Overload((TEXT, TEXT), FLAG, str.startswith)],
    "endsWith": [Overload((TEXT, TEXT), FLAG, str.endswith)],
    "matches": [Overload((TEXT, TEXT), FLAG, lambda text, pattern: bool(read_pattern(pattern).search(text)))],
    "int": [
        Overload((NUMBER,), NUMBER, _whole),
        Overload((TEXT,), NUMBER, _read_int),
        Overload((TIMESTAMP,), NUMBER, lambda at: (at - times.EPOCH) // timedelta(seconds=1)),
    ],
    "double": _decimal(1, _same),
    "string": [
        Overload((TEXT,), TEXT, _same),
        Overload((NUMBER,), TEXT, _number_text),
        Overload((FLAG,), TEXT, lambda flag: str(flag).lower()),
        Overload((TIMESTAMP,), TEXT, times.timestamp_text),
        Overload((DURATION,), TEXT, times.duration_text),
    ],
    "timestamp": [
        Overload((TEXT,), TIMESTAMP, times.read_timestamp, needs_zone=True),
        Overload((NUMBER,), TIMESTAMP, lambda seconds: times.EPOCH + timedelta(seconds=seconds)),
        Overload((TIMESTAMP,), TIMESTAMP, _same),
    ],
    "duration": [Overload((TEXT,), DURATION, times.read_duration), Overload((DURATION,), DURATION, _same)],
    **CLOCK_FUNCTIONS,
    # The rest are Warrant's own.
    "timezone": [Overload((), TEXT, times.known_zone, needs_zone=True)],
    "sum": [Overload((LIST,), NUMBER, lambda numbers: _double(sum(map(exact, numbers), Decimal())))],
    "minus": _decimal(2, operator.sub),
    "times": _decimal(2, operator.mul),
    "number": _decimal(1, _same),
    "max": _extremes(max),
    "min": _extremes(min),
    "length": _SIZE,
    "values": [
        Overload(
            (RECORD,),
            lambda record: list_of(record.each),
            lambda record: [record[key] for key in sorted(record, key=str)],
        )
    ],
    "join": [Overload((LIST, TEXT), TEXT, _join)],
    "last": [
        Overload(
            (LIST, NUMBER),
            lambda entries, _: list_of(entries.each),
            lambda entries, count: list(entries[-_whole(count) :]) if count >= 1 else [],
        )
    ],
    "concat": [_CONCAT],
    "flatten": [Overload((LIST,), LIST, lists.flatten)],
    "sort_by": [Overload((LIST, TEXT), lambda entries, _: list_of(entries.each), lists.sort_by)],
    "allocate": [Overload((each, LIST), list_of(RECORD), lists.allocate) for each in (NUMBER, TEXT)],
}
_METHOD_ONLY = ("contains", "startsWith", "endsWith", *CLOCK_FUNCTIONS)
_PLAIN_ONLY = ("int", "double", "string")
FUNCTIONS = tuple(name for name in _OVERLOADS if name.isidentifier())
