from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from turns.core.playbook.hours import WorkingHours

pytestmark = pytest.mark.any_database

NEW_YORK = "America/New_York"
OFFICE = WorkingHours(week={"mon-fri": ["09:00-12:00", "13:00-17:00"]}, closed=["2026-03-04"])


def utc(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=UTC)


@pytest.mark.parametrize(
    ("start", "hours", "end"),
    [
        (utc(2, 14), 2, utc(2, 16)),
        (utc(2, 16), 2, utc(2, 19)),  # over lunch
        (utc(2, 21), 1, utc(2, 22)),  # at closing time
        (utc(3, 21), 2, utc(5, 15)),  # over a closed day
        (utc(6, 21), 2, utc(9, 14)),  # over a weekend on which the clocks go forward
    ],
)
def test_only_working_time_counts(start, hours, end):
    assert OFFICE.after(start, timedelta(hours=hours), NEW_YORK) == end


def test_overlapping_shifts_count_once_and_runs_of_days_wrap():
    hours = WorkingHours(week={"sat-mon": "09:00-11:00", "mon": "10:00-12:00"})
    assert hours.after(utc(2, 9), timedelta(hours=4), "UTC") == utc(7, 10)


@pytest.mark.parametrize(
    "week", [{}, {"monday": "09:00-17:00"}, {"mon": "17:00-09:00"}, {"mon": "9 to 5"}, {"mon": []}]
)
def test_hours_that_cannot_be_read_are_refused(week):
    with pytest.raises(ValidationError):
        WorkingHours(week=week)


def test_out_of_hours_the_customer_hears_when_staff_are_back_and_the_deadline_waits(world, refund):
    world.time = utc(7, 3)  # Friday night
    chat = refund(700)
    assert chat.replies[-1].endswith("resume on March 9, 2026 at 9:00 AM EDT, so it may take until then.")
    world.wait(days=2, hours=13)
    assert chat.approvals[0].status == "pending"
    world.wait(hours=1)
    assert chat.approvals[0].status == "expired"


def test_a_hand_over_says_so_too_and_in_hours_neither_does(world, refund):
    assert "usual hours" not in refund(700).replies[-1] + world.chat().say("I want a person")
    world.time = utc(2, 23)
    assert (
        world.chat()
        .say("I want a person")
        .endswith("March 3, 2026 at 9:00 AM EST, so it may take until then.")
    )
