import pytest

from console.demo.backends import Shop
from tests.console.demo.retail.visits import ADA, BEN, ELIN, Visit


def orders(visit):
    held = (request.slots.get("order_id") for request in visit.rehearsal.requests)
    return [each.value for each in held if each]


def labels(visit):
    return [choice.label for choice in visit.rehearsal.state.asked.choices]


@pytest.mark.parametrize(
    ("messages", "found"),
    [
        (["cancel my bicycle order"], ["#W1000005"]),
        (["I want to return my bicycle"], ["#W1000007"]),
        (["My headphones arrived broken. I want to return them"], ["#W1000003"]),
        (["where is my latest order?"], ["#W1000007"]),
        (["cancel my latest order"], ["#W1000005"]),
        (["where is my order?", "the latest one"], ["#W1000007"]),
        (["where is my order?", "I don't have the number, it's the one with the backpack"], ["#W1000004"]),
        (["where is W1000002?", "cancel that order"], ["#W1000002", "#W1000002"]),
        (["where is W1000002?", "what was the total?"], ["#W1000002", "#W1000002"]),
        (["where is W1000002?", "return the bicycle, I don't like it"], ["#W1000002", "#W1000007"]),
        (["where is W1000003?", "please return it to my gift card"], ["#W1000003", "#W1000003"]),
        (["cancel all my pending orders"], ["#W1000001", "#W1000002", "#W1000005"]),
        (["return the bicycle and the headphones"], ["#W1000003", "#W1000007"]),
        (["cancel my order", "I don't have the number", "1 and 3"], ["#W1000001", "#W1000005"]),
        (["return all the items in my order"], []),
        (["cancel my order, but not the latest one"], []),
    ],
)
def test_an_order_is_found_among_the_customers_own(messages, found):
    visit = Visit()
    visit.say(f"{ADA} {messages[0]}", *messages[1:])
    assert orders(visit) == found


def test_the_words_are_kept_until_the_customer_is_known():
    visit = Visit()
    visit.say("cancel my bicycle order", ADA)
    assert orders(visit) == ["#W1000005"]


def test_orders_that_fit_alike_are_listed_with_what_tells_them_apart():
    visit = Visit()
    visit.say(f"{ADA} I want to return the desk")
    assert [(label[:9], "top: oak" in label) for label in labels(visit)] == [
        ("#W1000003", True),
        ("#W1000007", True),
    ]


def test_another_customers_order_is_never_found_by_its_contents():
    visit = Visit()
    visit.say(f"{BEN} cancel my bicycle order")
    assert (orders(visit), [label[:9] for label in labels(visit)]) == ([], ["#W2000001"])


def test_one_item_cannot_be_cancelled_alone_and_the_whole_order_is_offered():
    visit = Visit()
    assert "can't cancel an item alone" in visit.say(f"{ADA} cancel the kettle in W1000002")
    assert labels(visit) == ["Cancel the whole order", "No"]
    assert "the whole order: Desk Lamp and Kettle" in visit.say("1", "I no longer need the kettle")


@pytest.mark.parametrize(
    "text",
    [
        "cancel my kettle order",
        "cancel the order with the kettle",
        "cancel the lamp and the kettle in W1000002",
        "cancel W1000002, I already have a kettle",
    ],
)
def test_naming_an_item_need_not_ask_for_it_alone(text):
    visit = Visit()
    visit.say(f"{ADA} {text}")
    assert (orders(visit), "ONLY_WHOLE_ORDERS" in visit.reasons) == (["#W1000002"], False)


@pytest.mark.parametrize("answer", ["yes", "1"])
def test_an_exchange_of_a_pending_order_goes_on_as_a_change_of_items(answer):
    visit = Visit()
    visit.say(f"{ADA} exchange the kettle for a blue one", answer, "visa", "yes")
    assert [(tool, values["new_item_ids"]) for tool, values in visit.writes] == [
        ("modify_pending_order_items", ["8000000202"])
    ]


def test_a_price_and_the_card_used_come_from_the_lookups():
    reply = Visit().say(f"{ADA} how much did I pay for the backpack?")
    assert ("$120.00" in reply, "visa ending in 4241" in reply) == (True, True)


def test_a_refund_method_named_during_an_exchange_is_an_answer_within_it():
    visit = Visit()
    visit.say(f"{ADA} exchange something in W1000003", "I'd like the refund on a gift card", "2", "1")
    assert [request.task for request in visit.rehearsal.requests] == ["exchange_items"]
    assert visit.value("payment_method")["id"] == "gift_card_1001"


@pytest.mark.parametrize("method", ["my Mastercard", "cash", "a gift card"])
def test_the_only_payment_method_is_not_taken_for_another_that_was_asked_for(method):
    shop = Shop.sample()
    del shop.users["ada_park_1001"]["payment_methods"]["gift_card_1001"]
    visit = Visit(shop)
    reply = visit.say(f"{ADA} return the headphones in W1000003, refund to {method}")
    assert (visit.value("refund_method"), "on your account" in reply) == (None, True)


@pytest.mark.parametrize(
    ("messages", "line"),
    [
        (["change the address of W5000002 to unit 9"], "90 Fiction Court, Unit 9, Boston, MA 02118"),
        (
            ["change the address of W5000002", "the zip code should be 02119"],
            "90 Fiction Court, Unit 7, Boston, MA 02119",
        ),
        (
            ["change my default address", "the house number is 92, not 90"],
            "92 Fiction Court, Unit 7, Boston, MA 02118",
        ),
        (
            ["change the address of W5000002 to 9 Oak Lane, Denver, CO 80202", "oh, and it's suite 4"],
            "9 Oak Lane, Suite 4, Denver, CO 80202",
        ),
        (
            ["change the address of W5000002 to 10 High Street, Oxford OX1 4AP, UK"],
            "10 High Street, Oxford, OX1 4AP, United Kingdom",
        ),
    ],
)
def test_an_address_is_changed_in_part_or_to_one_abroad(messages, line):
    visit = Visit()
    assert f"to {line}?" in visit.say(f"{ELIN} {messages[0]}", *messages[1:])
    assert f"changed to {line}." in visit.say("yes")
