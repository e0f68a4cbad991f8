"""Working hours, and deadlines counted in them."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from turns.core.playbook.fields import Section, as_list
from turns.core.reasons.playbook_format import FormatReason

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# No deadline lies further off than this, however few hours a week are worked.
MAX_LOOKAHEAD = timedelta(days=366)

_CLOCK = r"([01]?[0-9]|2[0-4]):([0-5][0-9])"
_SHIFT = re.compile(rf"{_CLOCK} ?[-–] ?{_CLOCK}")
_WHOLE_DAY = timedelta(days=1)


def _weekdays(text: str) -> list[int]:
    ends = text.lower().split("-")
    if len(ends) > 2 or not set(ends) <= set(DAYS):
        raise ValueError(FormatReason.BAD_DAYS())
    first, last = DAYS.index(ends[0]), DAYS.index(ends[-1])
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def _shift(text: str) -> tuple[timedelta, timedelta]:
    if match := _SHIFT.fullmatch(text):
        start, end = (timedelta(hours=int(match[at]), minutes=int(match[at + 1])) for at in (1, 3))
        if start < end <= _WHOLE_DAY:
            return start, end
    raise ValueError(FormatReason.BAD_HOURS())


Days = Annotated[str, AfterValidator(lambda text: _weekdays(text) and text)]
Shift = Annotated[str, AfterValidator(lambda text: _shift(text) and text)]
Shifts = Annotated[
    tuple[Shift, ...],
    BeforeValidator(as_list),
    Field(min_length=1),
]


class WorkingHours(Section):
    week: Annotated[dict[Days, Shifts], Field(min_length=1)]
    closed: tuple[date, ...] = ()

    def next_open(self, now: datetime, timezone: str) -> datetime:
        """`now` itself during working hours."""
        return next((start for start, _ in self._open_periods(now, timezone)), now + MAX_LOOKAHEAD)

    def after(self, now: datetime, worked: timedelta, timezone: str) -> datetime:
        """When this much working time will have passed."""
        for start, end in self._open_periods(now, timezone):
            if worked <= end - start:
                return start + worked
            worked -= end - start
        return now + MAX_LOOKAHEAD

    @cached_property
    def _shifts(self) -> list[list[tuple[timedelta, timedelta]]]:
        return [
            sorted(
                _shift(shift)
                for days, shifts in self.week.items()
                if day in _weekdays(days)
                for shift in shifts
            )
            for day in range(7)
        ]

    def _open_periods(self, now: datetime, timezone: str) -> Iterator[tuple[datetime, datetime]]:
        """Working time from `now` on, in UTC, so that a change of the clocks adds or loses nothing."""
        zone = ZoneInfo(timezone)
        today, reached = now.astimezone(zone).date(), now
        for day in (today + timedelta(days=ahead) for ahead in range(MAX_LOOKAHEAD.days)):
            midnight = datetime.combine(day, time(), zone)
            for opens, closes in () if day in self.closed else self._shifts[day.weekday()]:
                start, end = (
                    max(reached, (midnight + opens).astimezone(UTC)),
                    (midnight + closes).astimezone(UTC),
                )
                if start < end:
                    yield start, end
                    reached = end
