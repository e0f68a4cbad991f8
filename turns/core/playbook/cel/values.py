"""The values that an expression works on, and their types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum
from functools import reduce
from typing import Any, Self

from turns.core.reasons.expressions import ExpressionReason


class ExpressionError(ValueError):
    pass


class Kind(Enum):
    ANY = ExpressionReason.TYPE_ANY
    NULL = ExpressionReason.TYPE_NULL
    FLAG = ExpressionReason.TYPE_FLAG
    NUMBER = ExpressionReason.TYPE_NUMBER
    TEXT = ExpressionReason.TYPE_TEXT
    LIST = ExpressionReason.TYPE_LIST
    RECORD = ExpressionReason.TYPE_RECORD
    TIMESTAMP = ExpressionReason.TYPE_TIMESTAMP
    DURATION = ExpressionReason.TYPE_DURATION

    @property
    def label(self) -> str:
        return self.value()


# Compared by identity: facts share parts, and comparing those field by field could take exponential time.
@dataclass(frozen=True, eq=False)
class Type:
    """What is known of a value at load. A value of any type may be null."""

    kind: Kind
    entry: "Type | None" = None  # of a list, or of a record with any keys
    fields: "Mapping[str, Type] | None" = None  # of a record, if they are all known
    options: tuple[str, ...] = ()  # of a text, if they are all known

    @property
    def each(self) -> "Type":
        return self.entry or (JSON if self is JSON else ANY)


ANY, NULL, FLAG, NUMBER, TEXT, LIST, RECORD, TIMESTAMP, DURATION = map(Type, Kind)
# Any value that a back end can send. It is never a timestamp or a duration.
JSON = Type(Kind.ANY)


def list_of(entry: Type) -> Type:
    return Type(Kind.LIST, entry)


def common_type(types: Sequence[Type]) -> Type:
    """What is known of a value that has one of these types."""
    known = [each for each in types if each.kind is not Kind.NULL]
    if not known or any(each.kind is not known[0].kind for each in known):
        return ANY
    return known[0] if all(each is known[0] for each in known) else Type(known[0].kind)


class TimeText(str):
    """A timestamp or duration outside an expression: text in JSON, and itself in the next expression."""

    __slots__ = ("time",)
    time: datetime | timedelta

    def __new__(cls, text: str, time: datetime | timedelta) -> Self:
        made = super().__new__(cls, text)
        made.time = time
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return TimeText, (str(self), self.time)


def unwrap(value: Any) -> Any:
    return value.time if isinstance(value, TimeText) else value


_KINDS: Mapping[type, Kind] = {
    bool: Kind.FLAG,  # before int, of which it is a subclass
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    str: Kind.TEXT,
    list: Kind.LIST,
    tuple: Kind.LIST,
    dict: Kind.RECORD,
    datetime: Kind.TIMESTAMP,
    timedelta: Kind.DURATION,
    type(None): Kind.NULL,
}


def kind_of(value: object) -> Kind:
    return _KINDS.get(type(value)) or next(
        (_KINDS[each] for each in _KINDS if isinstance(value, each)), Kind.ANY
    )


def wrong_types(source: str, name: str, kinds: Sequence[Kind]) -> ExpressionError:
    labels = [kind.label for kind in kinds] or [ExpressionReason.NO_ARGUMENTS()]
    types = reduce(lambda first, second: ExpressionReason.TWO_TYPES(first=first, second=second), labels[:4])
    return ExpressionError(ExpressionReason.WRONG_TYPES(source=source, name=name, types=types))


def wrong_type(source: str, found: Kind, wanted: Kind) -> ExpressionError:
    return ExpressionError(ExpressionReason.WRONG_TYPE(source=source, found=found.label, wanted=wanted.label))


def exact(number: object) -> Decimal:
    """The decimal that a JSON or CEL number was written as."""
    if isinstance(number, bool) or not isinstance(number, int | float | str):
        raise ExpressionError(ExpressionReason.NOT_A_NUMBER())
    try:
        value = Decimal(str(number))
    except ArithmeticError:
        raise ExpressionError(ExpressionReason.NOT_A_NUMBER()) from None
    if not value.is_finite():
        raise ExpressionError(ExpressionReason.NOT_A_NUMBER())
    return value
