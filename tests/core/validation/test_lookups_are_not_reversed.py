import pytest

from tests.core.validation.helpers import checks, fact
from turns.core.contracts.replies import Purpose

FOUND = (fact("order_id", "W1000002"), fact("status", "shipped"))
REPORT = {"purpose": Purpose.REPORT, "facts": FOUND, "phrasings": ("Order {order_id} shows as {status}.",)}
NOT_FOUND = {"purpose": Purpose.REFUSAL, "phrasings": ("I can't find an order with that number.",)}


@pytest.mark.parametrize(
    "text",
    [
        "I can't find order W1000002.",
        "Sorry, I was unable to locate that order.",
        "There is no order W1000002.",
        "We have no record of it.",
        "That order doesn't exist.",
        "Order W1000002 has not shipped.",
        "没有查到这个订单。",
        "订单W1000002不存在。",
    ],
)
def test_a_report_may_not_deny_what_the_lookup_found(text):
    assert checks(text, **REPORT) == {"action"}


@pytest.mark.parametrize(
    "text",
    ["I found order W1000002, and it shows as shipped.", "It shows as shipped. It is not delivered yet."],
)
def test_a_report_may_be_reworded(text):
    assert checks(text, **REPORT) == set()


def test_a_report_of_nothing_may_say_so():
    text = "I couldn't find any refunds."
    assert checks(text, **REPORT | {"phrasings": ("I found no refunds on {order_id}.",)}) == set()
    assert checks(text, **REPORT | {"facts": (*FOUND, fact("refunds", "0"))}) == set()


def test_a_refusal_may_not_find_what_the_lookup_did_not():
    assert checks("Sorry for the wait, I found your order.", **NOT_FOUND) == {"action"}
    assert checks("Sorry, I found no order with that number.", **NOT_FOUND) == set()
