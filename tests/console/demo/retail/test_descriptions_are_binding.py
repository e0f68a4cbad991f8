"""A description that cannot be met leads to a question, and never to a pick that contradicts it."""

from decimal import Decimal

import pytest

from console.demo.backends import Shop
from tests.console.demo.airline import visits as airline
from tests.console.demo.retail.visits import ADA, ELIN, Visit

KEYBOARDS = {  # by id: color, backlight, size, price, and whether it is in stock
    "700": ("black", "none", "full", 100, True),
    "701": ("white", "RGB", "full", 110, True),
    "702": ("white", "none", "compact", 105, True),
    "703": ("black", "soft RGB", "compact", 120, True),
    "704": ("grey", "RGB", "full", 80, False),
    "705": ("grey", "RGB", "compact", 70, False),
}


def visit_after(*messages):
    """Ada has keyboard 700 on order. Her headphones cost $260 in W1000003 and $190 in W1000007."""
    shop = Shop.sample()
    variants = {
        key: {
            "item_id": key,
            "options": {"color": color, "backlight": backlight, "size": size},
            "price": Decimal(price),
            "available": available,
        }
        for key, (color, backlight, size, price, available) in KEYBOARDS.items()
    }
    shop.products["7"] = {"name": "Keyboard", "product_id": "7", "variants": variants}
    shop.orders["#W1000002"]["items"].append({"name": "Keyboard", "product_id": "7", **variants["700"]})
    shop.orders["#W1000007"]["items"].append(shop.orders["#W3000004"]["items"][0])
    visit = Visit(shop)
    visit.reply = visit.say(ADA, *messages)
    return visit


def replacements(visit):
    return [pick["id"] for pick in visit.value("new_items") or ()]


@pytest.mark.parametrize(
    ("messages", "order"),
    [
        (["Return the more expensive headphones. The cheaper ones are fine"], "#W1000003"),
        (["I got two headphones, the cheaper one is good. Return the more expensive one"], "#W1000003"),
        (["I want to return headphones", "the more expensive one"], "#W1000003"),
        (["Return the cheaper headphones"], "#W1000007"),
        (["Return the cheaper bicycle"], "#W1000005"),
    ],
)
def test_a_price_says_which_order_is_meant(messages, order):
    assert visit_after(*messages).value("order_id") == order


def test_the_price_of_a_replacement_does_not_say_which_item_is_meant():
    visit = Visit()
    visit.say(ELIN, "Change an item in W5000001", "the more expensive headphones for a cheaper one")
    assert [pick["id"] for pick in visit.value("items")] == ["8000000403"]


@pytest.mark.parametrize(
    ("wish", "picked"),
    [
        ("compact, no RGB", ["702"]),
        ("compact but not RGB", ["702"]),
        ("a non-black compact one", ["702"]),
        ("not black, and full size", ["701"]),
        ("white, not backlit", []),
    ],
)
def test_a_negated_trait_is_applied_or_asked_about(wish, picked):
    assert replacements(visit_after("Change the keyboard in W1000002", wish)) == picked


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("the kettle in W1000002 to blue, everything else the same", "can't find an available option"),
        ("the kettle in W1000002 to blue with the same capacity", "can't find an available option"),
        ("the keyboard in W1000002 to a cheaper one", "can't find an available option"),
        ("the keyboard in W1000002 to grey", "out of stock"),
    ],
)
def test_a_replacement_that_cannot_be_had_is_called_unavailable(text, said):
    visit = visit_after(f"Change {text}")
    assert (replacements(visit), said in visit.reply) == ([], True)


def test_the_cheapest_is_never_dearer_than_what_it_replaces():
    visit = visit_after("Change the lamp and the keyboard in W1000002 to the cheapest ones")
    assert "can't find an available option" in visit.reply
    assert "in place of the Keyboard" in visit.reply
    assert "→ color: black, $42.00" in visit.say("the cheapest")


@pytest.mark.parametrize(
    ("customer", "text", "found"),
    [
        (airline.BEN, "Cancel all my reservations that are in business class", []),
        (airline.BEN, "Downgrade all my reservations that are in business class to economy", []),
        (airline.ADA, "Cancel all my reservations that are not in business class", []),
        (airline.ADA, "Downgrade all my reservations that are in business class", ["PK5T9C"]),
        (airline.ADA, "Cancel all my reservations excluding the business ones", []),
        (airline.ADA, "Downgrade all my business reservations", ["PK5T9C"]),
        (airline.ADA, "I booked a flight last week and need to cancel it", []),
    ],
)
def test_only_records_that_fit_the_description_are_picked(customer, text, found):
    visit = airline.AirlineVisit()
    visit.say(f"I'm {customer}", text)
    held = [request.slots.get("reservation_id") for request in visit.rehearsal.requests]
    assert held
    assert [each.value for each in held if each] == found


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("Which of my reservations are in business class?", ["list_reservations"]),
        ("Which of my bookings can be upgraded?", ["list_reservations"]),
        ("Why doesn't a cancellation refund to a gift card?", []),
        ("I recently booked a round trip to Denver", []),
        ("I bought a plane ticket a while ago", []),
    ],
)
def test_a_question_or_a_report_starts_no_write(text, tasks):
    visit = airline.AirlineVisit()
    visit.say(text)
    assert [request.task for request in visit.rehearsal.requests] == tasks


def test_asking_why_a_task_fails_gets_its_refusal():
    assert "only cancel pending orders" in visit_after("Why can't I cancel W1000003?").reply
