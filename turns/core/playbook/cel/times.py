"""Timestamps and durations, to the microsecond. Inside an expression a timestamp is in UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

from turns.core.playbook.cel.values import ExpressionError, TimeText
from turns.core.reasons.expressions import ExpressionReason

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)

_TIMESTAMP = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII
)
_DURATION_PART = re.compile(r"(\d+(?:\.\d*)?|\.\d+)(h|ms|m|s|us|ns)", re.ASCII)
_NANOSECONDS = {"h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}
_OFFSET = re.compile(r"([+-]?)([01]\d|2[0-3]):([0-5]\d)", re.ASCII)
_MAX_TEXT = 64


def read_timestamp(text: str, zone: str | None) -> datetime:
    """A bare date, or a time with no offset, is in `zone`. CEL itself makes those an error."""
    try:
        moment = datetime.fromisoformat(text.upper()) if _TIMESTAMP.fullmatch(text.upper()) else None
    except ValueError:
        moment = None
    if moment is None:
        raise ExpressionError(ExpressionReason.NOT_A_TIMESTAMP())
    return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(known_zone(zone)))).astimezone(UTC)


def known_zone(zone: str | None) -> str:
    if zone is None:
        raise ExpressionError(ExpressionReason.NO_OFFSET())
    return zone


def read_duration(text: str) -> timedelta:
    unsigned = text[1:] if text.startswith(("+", "-")) else text
    if not 0 < len(unsigned) <= _MAX_TEXT or (unsigned != "0" and _DURATION_PART.sub("", unsigned)):
        raise ExpressionError(ExpressionReason.NOT_A_DURATION())
    total = sum(Decimal(count) * _NANOSECONDS[unit] for count, unit in _DURATION_PART.findall(unsigned))
    return in_range(int(total) // 1000 * (-MICROSECOND if text.startswith("-") else MICROSECOND))


def in_range(length: timedelta) -> timedelta:
    """CEL keeps a duration in 64 bits of nanoseconds, which is about 292 years."""
    if abs(length // MICROSECOND) * 1000 >= 2**63:
        raise OverflowError
    return length


def read_zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(-ahead if offset[1] == "-" else ahead)
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ExpressionError(ExpressionReason.NOT_A_TIME_ZONE()) from None


def timestamp_text(moment: datetime) -> str:
    text = moment.replace(tzinfo=None).isoformat()
    return f"{text.rstrip('0') if moment.microsecond else text}Z"


def duration_text(length: timedelta) -> str:
    return f"{Decimal(length // MICROSECOND).scaleb(-6).normalize():f}s"


def time_text(time: datetime | timedelta, zone: str | None) -> TimeText:
    """A timestamp is written as the clock in `zone` shows it, with the offset."""
    if isinstance(time, timedelta):
        return TimeText(duration_text(time), time)
    return TimeText(time.astimezone(ZoneInfo(zone or "UTC")).isoformat(), time.astimezone(UTC))
