"""A playbook with one kind of record needs no `shorthand` for "it" to mean the last one."""

from types import SimpleNamespace

import pytest

from tests.console.demo.retail.visits import ADA, Visit
from tests.core.playbook.tutorial import WORKSHOP, edited
from tests.pipeline.conversations.visits import visit_after
from turns.core.playbook.loader import parse_playbook

BOOKINGS = SimpleNamespace(get_booking=lambda booking_id: {"email": ADA, "status": "booked", "deposit": 20})


def after_a_lookup(words, source=WORKSHOP):
    visit = Visit(BOOKINGS, parse_playbook(source))
    visit.say(f"Is my bike ready? B12345, {ADA}", words)
    return visit


@pytest.mark.parametrize(
    ("words", "booking"),
    [
        ("I want to cancel it", "B12345"),
        ("please cancel that booking", "B12345"),
        ("cancel it, B54321", "B54321"),
        ("cancel another booking", None),
        ("I have another booking, cancel it", None),
    ],
)
def test_the_tutorial_takes_it_for_the_booking_that_was_looked_up(words, booking):
    visit = after_a_lookup(words)
    assert (visit.value("booking_id"), visit.writes) == (booking, [])
    assert visit.reasons == ["CONFIRMATION_NEEDED" if booking else "VALUE_MISSING"]


def test_with_two_kinds_of_record_it_is_asked_for():
    source = edited(
        "slots:\n", "slots:\n  part: {type: id, label: part, pattern: 'P[0-9]', ask: Which part}\n"
    )
    assert after_a_lookup("I want to cancel it", source).reasons == ["VALUE_MISSING"]


@pytest.mark.parametrize(
    ("words", "order"),
    [("把这个订单取消", "#W1000007"), ("取消其它订单", None), ("我昨天买了个台灯，把它取消", None)],
)
def test_in_chinese(words, order):
    assert visit_after("订单W1000007退款70元", "确认", words).value("order_id") == order
