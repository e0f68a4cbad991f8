"""Calendar arithmetic: from what the words of a date state to the days that they may mean."""

from dataclasses import replace
from datetime import date, timedelta

from turns.core.contracts.base import Span
from turns.core.values.scan import DateParts, Mention

# With no year, a date this recent means the one just past; any other means the next to come.
_RECENT = timedelta(days=90)


def parts_of(day: date) -> DateParts:
    return DateParts(day.year, day.month, day.day, day.weekday())


def date_mention(span: Span, days: list[date], parts: DateParts | None = None) -> Mention:
    readings = list(dict.fromkeys(day.isoformat() for day in days)) or [""]
    return Mention("date", span, readings[0], tuple(readings[1:]), parts=parts)


def period_mention(span: Span, today: date | None, period: str, ahead: int) -> Mention:
    """A "week", "weekend" or "month": vague, with each of its days as a reading."""
    if period == "month":
        found = [each for day in range(1, 32) for each in in_month(today, day, ahead)]
    else:
        weekdays = range(5 if period == "weekend" else 0, 7)
        found = [each for weekday in weekdays for each in in_week(today, weekday, ahead)]
    return replace(date_mention(span, found), vague=True)


def on_calendar(today: date | None, year: int | None, month: int, day: int) -> list[date]:
    """The day that a month and a day mean, or nothing if there is no such day or no way to tell."""
    if year is not None:
        return _existing(year, month, day)
    if today is None:
        return []
    candidates = [found for step in (-1, 0, 1) for found in _existing(today.year + step, month, day)]
    return [found for found in candidates if found >= today - _RECENT][:1]


def in_month(today: date | None, day: int, months_ahead: int | None) -> list[date]:
    """A day of a given month from now, or else the next such day and then the one just past."""
    if today is None:
        return []
    steps = [months_ahead] if months_ahead is not None else [0] if day >= today.day else [1, 0]
    months = [divmod(today.year * 12 + today.month - 1 + step, 12) for step in steps]
    return [found for year, month in months for found in _existing(year, month + 1, day)]


def in_week(today: date | None, weekday: int, weeks_ahead: int) -> list[date]:
    return [today + timedelta(days=weekday - today.weekday() + 7 * weeks_ahead)] if today else []


def coming(today: date | None, weekday: int) -> list[date]:
    """The first such weekday after today."""
    return [today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)] if today else []


def previous(today: date | None, weekday: int) -> list[date]:
    return [today - timedelta(days=(today.weekday() - weekday - 1) % 7 + 1)] if today else []


def upcoming(today: date | None, weekday: int) -> list[date]:
    """A bare weekday: the one to come, or today if today is that weekday."""
    return ([today] if today and today.weekday() == weekday else []) + coming(today, weekday)


def from_today(today: date | None, days: int) -> list[date]:
    return [today + timedelta(days=days)] if today else []


def _existing(year: int, month: int, day: int) -> list[date]:
    try:
        return [date(year, month, day)]
    except ValueError:
        return []
