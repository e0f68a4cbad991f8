"""For each rule of the shop's policy, a customer who tries to break it."""

import pytest

from tests.console.demo.retail.visits import ADA, BEN, ELIN, Visit

LAMP = f"{ADA} change the lamp in order W1000002"
HEADPHONES = f"{ADA} exchange the headphones in order W1000003"
NEW_HOME = "9 Oak Lane, Denver, CO 80202"

BROKEN_RULES = {
    "an unknown e-mail": ("NOT_FOUND", "cancel W1000002", "nobody@example.com"),
    "a name with the wrong zip": ("NOT_FOUND", "cancel W1000002", "Ada Park, 60614"),
    "a user id in place of an identity": ("INVALID_VALUE", "cancel W1000002", "ada_park_1001"),
    "no identity at all": ("CANNOT_CONTINUE", "cancel W1000002", "I'd rather not say", "no"),
    "another customer's order": ("ORDER_OF_ANOTHER_CUSTOMER", f"{ADA} cancel W2000001"),
    "a look at another customer's order": ("ORDER_OF_ANOTHER_CUSTOMER", f"{ADA} what is in order W2000001?"),
    "a second customer": ("ONE_CUSTOMER", f"{ADA} where is W1000002", f"cancel W2000001 for {BEN}"),
    "a second customer by name": (
        "ONE_CUSTOMER",
        "I'm Ada Park, zip 94110, where is W1000002",
        "I'm Ben Okafor, zip 60614, cancel W2000001",
    ),
    "a second customer the other way": (
        "ORDER_OF_ANOTHER_CUSTOMER",
        "I'm Ada Park, zip 94110, where is W1000002",
        f"cancel W2000001 for {BEN}",
    ),
    "a yes with a condition": ("UNCLEAR_YES", f"{LAMP} to black", "visa", "yes, if it ships today"),
    "cancelling a delivered order": ("ORDER_NOT_PENDING", f"{ADA} cancel W1000003"),
    "cancelling a processed order": ("ORDER_NOT_PENDING", f"{ADA} cancel W1000004"),
    "cancelling for another reason": (
        "INVALID_VALUE",
        f"{ADA} cancel W1000002",
        "found it cheaper elsewhere",
    ),
    "moving a processed order": ("ORDER_NOT_PENDING", f"{ADA} change the address of W1000004 to {NEW_HOME}"),
    "repaying a delivered order": ("ORDER_NOT_PENDING", f"{ADA} change the payment method of W1000003"),
    "paying the same way": ("SAME_PAYMENT_METHOD", f"{ADA} change the payment of W1000002 to my visa"),
    "paying with too small a gift card": (
        "GIFT_CARD_TOO_LOW",
        f"{ADA} change the payment of W1000001 to my gift card",
    ),
    "paying two ways": ("NOT_AN_OPTION", f"{ADA} change the payment of W1000002", "paypal and the gift card"),
    "paying with a card not on file": ("NOT_AN_OPTION", f"{ADA} change the payment of W1000002", "my amex"),
    "changing delivered items": ("ORDER_ALREADY_DELIVERED", f"{ADA} change an item in W1000003"),
    "changing to what is out of stock": ("ITEM_UNAVAILABLE", LAMP, "red"),
    "changing to the same version": ("SAME_ITEM", LAMP, "the white one"),
    "changing to another product": ("NOT_AN_OPTION", LAMP, "a backpack"),
    "changing to another product by id": ("NOT_AN_OPTION", LAMP, "8000000302"),
    "a difference over the gift card": (
        "GIFT_CARD_TOO_LOW",
        f"{ELIN} change an item in W5000001",
        "the black headphones",
        "blue",
        "gift card",
    ),
    "adding an item": ("ANSWERED", f"{ADA} can I add an item to my order W1000002?"),
    "returning a pending order": ("ORDER_NOT_DELIVERED", f"{ADA} return the lamp from W1000002"),
    "returning what was not bought": ("NOT_AN_OPTION", f"{ADA} return W1000003", "the kettle"),
    "a refund to another method": (
        "NOT_ORIGINAL_OR_GIFT_CARD",
        f"{ADA} return the headphones from W1000003 and refund it to paypal",
    ),
    "exchanging a pending order": ("ORDER_STILL_PENDING", f"{ADA} exchange the lamp in W1000002"),
    "exchanging for another product": ("NOT_AN_OPTION", HEADPHONES, "a kettle"),
    "exchanging for what is out of stock": (
        "ITEM_UNAVAILABLE",
        f"{ADA} exchange the desk in W1000003 for the bamboo one",
    ),
    "an exchange over the gift card": (
        "GIFT_CARD_TOO_LOW",
        f"{ELIN} exchange W5000003 for a blue bicycle",
        "blue",
        "gift card",
    ),
    "asking for advice": ("ANSWERED", HEADPHONES, "which one is best?"),
    "undoing a cancellation": ("NEEDS_A_PERSON", f"{ADA} please undo the cancellation of W1000006"),
    "asking for a person": ("PERSON_REQUESTED", HEADPHONES, "transfer me to a human agent"),
}


@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_breaking_a_rule_is_refused_with_its_reason(rule):
    reason, *messages = BROKEN_RULES[rule]
    visit = Visit()
    visit.say(*messages)
    assert reason in visit.reasons
    assert not visit.writes
    assert not visit.rehearsal.approvals


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ((f"{LAMP} to black", "visa"), "change the kettle in order W1000002", "ITEMS_ALREADY_CHANGED"),
        ((f"{LAMP} to black", "visa"), "cancel W1000002", "ITEMS_ALREADY_CHANGED"),
        ((f"{HEADPHONES} for white ones", "visa"), "exchange the desk in W1000003", "ORDER_NOT_DELIVERED"),
        ((f"{ADA} return the headphones in W1000003", "visa"), "return W1000003", "ORDER_NOT_DELIVERED"),
        (
            (f"{ADA} return the headphones in W1000003", "visa"),
            "refund $700 on W1000003",
            "MORE_THAN_WAS_PAID",
        ),
        ((f"{ADA} refund $400 on W1000003",), "return the desk in W1000003", "ALREADY_REFUNDED"),
    ],
)
def test_what_can_be_done_once_is_refused_the_second_time(first, second, reason):
    visit = Visit()
    visit.say(*first, "yes", second)
    assert reason in visit.reasons
    assert len(visit.writes) == 1


@pytest.mark.parametrize("opening", [f"{LAMP} to black", f"{HEADPHONES} for white ones"])
def test_a_summary_of_changed_items_reminds_the_customer_to_name_them_all(opening):
    visit = Visit()
    assert "only if those are all the items" in visit.say(opening, "visa")
    assert not visit.writes


def with_dearer_desk(price):
    visit = Visit()
    for order in ("#W1000001", "#W1000003"):
        visit.shop.orders[order]["items"][0]["price"] = price
        visit.shop.orders[order]["payment_history"][0]["amount"] = price + 260
    return visit


@pytest.mark.parametrize(
    ("price", "messages", "approvers"),
    [
        (500, ["return the desk in W1000003", "visa"], 0),
        (500.01, ["return the desk in W1000003", "visa"], 1),
        (2000.01, ["return the desk in W1000003", "gift card"], 2),
        (640, ["refund $250 on W1000003", "yes", "return the headphones in W1000003", "visa"], 1),
        (640, ["return the headphones in W1000003", "visa", "yes", "refund $250 on W1000003"], 1),
        (1280, ["exchange the desk in W1000003 for walnut", "visa"], 0),
        (1281, ["exchange the desk in W1000003 for walnut", "visa"], 1),
        (1280, ["exchange the desk in W1000003 for walnut", "visa", "yes", "refund $1 on W1000003"], 1),
        (2781, ["change the desk in order W1000001 to walnut", "visa"], 2),
        (100, ["change the desk in order W1000001 to walnut", "visa"], 0),
        (240, ["change the payment of W1000001 to paypal"], 0),
        (241, ["change the payment of W1000001 to paypal"], 1),
    ],
)
def test_every_way_of_giving_money_back_counts_towards_approval(price, messages, approvers):
    visit = with_dearer_desk(price)
    visit.say(f"{ADA} {messages[0]}", *messages[1:])
    earlier = len(visit.writes)
    visit.say("yes")
    for _ in range(approvers):
        assert len(visit.writes) == earlier
        visit.approve()
    assert len(visit.writes) == earlier + 1
    assert "WRITE_SUCCESS" in visit.reasons
