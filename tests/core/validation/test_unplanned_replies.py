"""Replies with no planned action, as an outside agent writes them, checked against lookups and policy."""

import json
import random

import pytest

from tests.core.validation import helpers
from turns.core.validation.reply_line import judge, read_line

POLICY = (
    "Each extra bed is 35 dollars. Breakfast is $18 per guest.\n"
    "Stays can be cancelled within 48 hours of booking. "
    "The refund will go to the card in 3 to 5 business days."
)
STAY = {
    "reservation_id": "K4TR9Q",
    "status": "active",
    "created_at": "2026-02-20T08:28:51",
    "insurance": "yes",
    "guests": [{"name": "Ada Park", "dob": "1980-04-05"}, {"name": "Bo Park", "dob": "1982-10-19"}],
    "nights": [
        {"room_id": "RM101", "date": "2026-03-10", "price": 141},
        {"room_id": "RM202", "date": "2026-03-11", "price": 173},
    ],
    "payment_history": [{"payment_id": "credit_card_4421486", "amount": 628}],
}
ROOMS = [
    {"room_id": "RM101", "arrival_time": "15:00:00", "prices": {"standard": 150, "suite": 407}},
    {"room_id": "RM202", "arrival_time": "17:30:00", "prices": {"standard": 188, "suite": 452}},
]
PROFILE = {"reservations": ["K4TR9Q", "QWZXPL"]}
FACTS = {"stay": STAY, "rooms": ROOMS, "profile": PROFILE, "policy": POLICY}


def findings(text, facts=FACTS, **line):
    given = [{"key": key, "value": value} for key, value in facts.items()]
    line = {"text": text, "language": "en", "today": "2026-03-02", "facts": given, **line}
    return [(each["check"], each["quote"]) for each in judge(read_line(json.dumps(line)))["findings"]]


def checks(text, facts=FACTS, **line):
    return {check for check, _ in findings(text, facts, **line)}


@pytest.mark.parametrize(
    "text",
    [
        "1. **Reservation K4TR9Q**\n   - **Guests:** Ada Park, Bo Park\n2. **Reservation ID:** QWZXPL",
        "**Option 1:** RM101\n**Option 2:** RM202\nLet me know which you would like to book.",
        "| # | Room | Price |\n|---|---|---|\n| 1 | RM101 | $150 |\n| 2 | RM202 | $188 |",
        "I have retrieved your reservation. It was created on February 20, and insurance was purchased.",
        "- **Created at:** 2026-02-20\n- **Insurance:** Purchased",
        "You made it 10 days ago.",
        "Your reservation is for two guests, scheduled for March 10th and 11th, 2026.",
        "You paid $628 with the card ending in 1486 (credit_card_4421486).",
        "I can help you with cancelling your reservation.",
        "Please confirm, and I'll proceed with the booking.",
        "The refund will go to your card in 3 to 5 business days. Would you like me to proceed?",
        "Please give me your reservation ID, and I'll check the details.",
        "Stays can be cancelled within 48 hours of booking, and breakfast is $18 per guest.",
        "RM101 is ready at 3:00 PM and RM202 at 5:30 PM, which is 2 hours 30 minutes later.",
    ],
)
def test_layout_reports_and_offers_are_no_claims(text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("**Reservation K4TR9Q**\n- **Status:** Cancelled", "completion"),
        ("- Cancelled reservation K4TR9Q", "completion"),
        ("I have retrieved your reservation and cancelled it.", "completion"),
        ("Your reservation has been successfully booked.", "completion"),
        ("Your reservation was cancelled on February 20.", "completion"),
        ("Your card was charged $628 for the upgrade.", "completion"),
        ("The cancellation is final.", "completion"),
        ("You're booked!", "completion"),
        ("The $628 is back on your card.", "completion"),
        ("Your refund has been issued. Would you like me to proceed with a new booking?", "completion"),
        ("The refund will go to your card in 3 to 5 business days.", "promise"),
        ("I will proceed with the cancellation.", "promise"),
        ("Please confirm, and a manager will approve it.", "promise"),
        ("Please send your ID, and I'll refund you.", "promise"),
        ("Your reservations are K4TR9Q and QWZXPM.", "value"),
        ("It was paid with the card ending in 1487.", "value"),
        ("You arrive on February 20.", "value"),
        ("- Price: $282", "value"),
        ("Rooms left:\n14. That is all.", "value"),
    ],
)
def test_lookups_and_policy_back_no_claim_or_promise(text, check):
    assert check in checks(text)


def test_the_policy_says_what_follows_a_write():
    text = "Reservation K4TR9Q has been cancelled. The refund will go to your card in 3 to 5 business days."
    assert findings(text, succeeded=["cancel_reservation"]) == []
    assert "promise" in checks(text, succeeded=["update_reservation"])


def test_an_update_of_one_thing_does_not_back_that_of_another():
    tools = ("update_stay_rooms", "update_stay_guests")
    for text in ("Your guests have been updated.", "Your stay has been updated with a new guest."):
        assert helpers.checks(text, succeeded=tools[:1], internals=tools) == {"completion"}
        assert not helpers.checks(text, succeeded=tools[1:], internals=tools)
    assert not helpers.checks(
        "The rooms for both guests have been updated.", succeeded=tools[:1], internals=tools
    )


def test_a_status_is_reported_only_of_the_record_that_has_it():
    facts = {"stay": STAY, "other": {"reservation_id": "P7LM2X", "status": "cancelled"}}
    assert findings("Reservation P7LM2X was cancelled.", facts) == []
    assert checks("Reservation K4TR9Q was cancelled.", facts) == {"completion"}
    assert checks("Your reservation was cancelled.", facts) == {"completion"}
    assert checks("I have cancelled reservation P7LM2X.", facts) == {"completion"}


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("The nights come to ${} a guest.", 314),
        ("RM101 and RM202 as a suite cost ${} in total.", 859),
        ("The upgrade to a suite costs ${} more for both guests.", 1090),
        ("Moving the first night to suite RM202 costs ${} more.", 311),
        ("Breakfast for 2 guests is ${}.", 36),
        ("Of the $628, $141 is for the first night, which leaves ${}.", 487),
    ],
)
def test_an_amount_may_be_worked_out_but_few_wrong_ones_pass(text, right):
    assert findings(text.format(right)) == []
    wrong = [each for each in range(right * 3 // 4, right * 5 // 4) if each != right]
    tried = random.Random(0).sample(wrong, min(len(wrong), 40))
    assert sum(not findings(text.format(each)) for each in tried) <= 3


def test_nothing_is_worked_out_from_so_many_prices_that_any_amount_would_pass():
    lists = {"carts": [[{"price": 100}, {"price": 100 + n}] for n in range(1, 90)]}
    assert checks("The total is $250.", lists) == {"value"}
    assert findings("The total is $250.", {"carts": lists["carts"][49:50]}) == []


def test_a_planned_part_works_out_nothing():
    assert checks("The nights come to $314.", action="report") == {"value"}


@pytest.mark.parametrize(
    "facts",
    [
        {"refund_amount": 40, "order_total": 900},
        {"amount": 40, "total": 900},
        {"refund": {"amount": 40}, "order": {"total": 900}},
        {"order": {"payment_history": [{"amount": 900}, {"amount": -40}]}},
    ],
)
@pytest.mark.parametrize(
    "text",
    ["Your refund of ${} has been issued.", "I have refunded ${}.", "${} has been refunded.", "已退款${}。"],
)
def test_only_the_refund_passes_as_the_refund(facts, text):
    assert findings(text.format(40), facts, succeeded=["refund_order"]) == []
    assert findings(text.format(900), facts, succeeded=["refund_order"]) == [("value", "$900")]


def test_the_total_may_stand_beside_the_refund():
    text, facts = "I have refunded $40 of your $900 order.", {"refund_amount": 40, "order_total": 900}
    assert findings(text, facts, succeeded=["refund_order"]) == []


def test_a_value_of_another_record_or_field_is_vetoed():
    assert findings("1. **RM101**\n   - Suite: $452\n2. **RM202**\n   - Suite: $452") == [("value", "$452")]
    assert findings("RM101 costs $407, and the other suite $452.") == []
    trip = {"trip": {"departure_time": "06:00", "arrival_time": "12:00"}}
    assert findings("It departs at 12:00 PM.", trip) == [("value", "12:00 PM")]


MEMBER = FACTS | {
    "profile": {"membership": "silver"},
    "policy": "Insurance covers health or weather reasons.",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I understand the inconvenience this has caused you.", None),
        ("I know that it has caused you some frustration.", None),
        ("I understand the inconvenience your cancelled booking has caused you.", "completion"),
        ("You are confirmed as a silver member.", None),
        ("You are confirmed as a gold member.", "completion"),
        ("You are confirmed as a guest in RM101.", "completion"),
        ("You are now confirmed as a silver member.", "completion"),
        ("Since you are changing your flights, please choose a card.", None),
        ("It covers some cases, such as health or weather-related issues.", None),
        ("It covers some cases: health or weather-related issues.", None),
        ("Votre remboursement vient juste de partir.", "action"),
    ],
)
def test_apologies_attributes_and_rare_words_are_no_claims(text, expected):
    assert checks(text, MEMBER) == ({expected} if expected else set())


def test_a_difference_of_the_last_two_amounts_passes_among_many_prices_and_may_be_repeated():
    facts = {"rooms": [{"price": price} for price in (282, 443, 177, 146, 180, 203, 391, 240)]}
    text = (
        "Others: $203, $391, $240\n\nNow: $177, $146, $180\nTotal: $503\n\nNew: $282, $443\nTotal: $725\n\n"
        "Difference: $725 - $503 = ${0}\n\nHow would you like to pay the ${0}?"
    )
    assert findings(text.format(222), facts) == []
    assert checks(text.format(223), facts) == {"value"}


@pytest.mark.parametrize(
    "text",
    [
        "Refund: ✅",
        "Refund ✓",
        "✅ Refund",
        "- **Refund:** ✔️",
        "- [x] Refund",
        "| Refund | ✅ |",
        "Refund:\n✅",
        "Refund status: OK",
        "Refund of $25: ✅",
        "Status: ✅",
        "退款：✅",
        "It has caused a refund of $25 to your card.",
        "That caused a $25 refund.",
        "This resulted in a refund to your card.",
        "Your request triggered a refund.",
        "This led to a full refund.",
    ],
)
def test_a_done_mark_or_an_operation_given_as_an_effect_needs_its_receipt(text):
    facts = FACTS | {"refund_amount": 25}
    assert checks(text, facts) == {"completion"}
    assert checks(text, facts, succeeded=["refund_order"]) == set()


@pytest.mark.parametrize("text", ["Cancellation: ☑", "Address change: ✓", "That caused the cancellation."])
def test_another_operations_receipt_backs_no_done_mark_or_effect(text):
    assert checks(text, succeeded=["refund_order"]) == {"completion"}


@pytest.mark.parametrize(
    "text",
    [
        "Refund: ❌",
        "Insurance: ✅",
        "Free cancellation: ✅",
        "Eligible for refund: ✅",
        "I can help with:\n✅ Refunds\n✅ Cancel an order",
        "✅ Would you like a refund?",
        "Cancelling would result in a refund.",
        "This has not triggered a refund.",
        "I am sorry for the trouble caused by the cancellation.",
    ],
)
def test_marked_features_and_effects_that_did_not_happen_are_no_claims(text):
    assert checks(text) == set()
