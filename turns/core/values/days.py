"""Calendar arithmetic: from what the words of a date state to the days that they may mean."""

from dataclasses import replace
from datetime import date, timedelta

from turns.core.contracts.base import Span
from turns.core.values.scan import DateParts, Mention
from turns.core.values.years import full_years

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
        return [found for each in full_years(year, today) for found in _existing(each, month, day)]
    if today is None:
        return []
    candidates = [found for step in (-1, 0, 1) for found in _existing(today.year + step, month, day)]
    return [found for found in candidates if found >= today - _RECENT][:1]


def in_month(today: date | None, day: int, months_ahead: int | None) -> list[date]:
    """A day of a given month from now, or else the next such day and then the one just past."""
    if today is None:
        return []
    steps = [months_ahead] if months_ahead is not None else [0] if day >= today.day else [1, 0]
    return [found for step in steps for found in _existing(*month_from(today, step), day)]


def nth_in_month(
    today: date | None, year: int | None, month: int, nth: int, weekday: int | None
) -> list[date]:
    """The nth such weekday of a month, or its nth day. The last one is number -1."""
    if year is not None:
        years = full_years(year, today)
    else:
        years = [today.year + step for step in (-1, 0, 1)] if today else []
    found, is_settled = [], year is not None
    for each in years:
        every = (day for number in range(1, 32) for day in _existing(each, month, number))
        fitting = [day for day in every if weekday in (None, day.weekday())]
        if is_settled or (today and fitting and fitting[-1] >= today - _RECENT):
            found += fitting[-1:] if nth == -1 else fitting[nth - 1 : nth]
            if not is_settled:
                break  # a month with no fifth Monday does not mean next year's
    return found


def month_from(today: date, months_ahead: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months_ahead, 12)
    return year, month + 1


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
