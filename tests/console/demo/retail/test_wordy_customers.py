"""Customers who add to a request, point at things without naming them, and object."""

import re

import pytest

from console.demo.backends import Shop
from tests.console.demo.airline.visits import AirlineVisit
from tests.console.demo.retail.visits import ADA, Visit

LAMP = "Change the lamp in W1000002"
BLUE_LAMP = "Change the lamp in W1000002 to blue and use PayPal"
TEXAS = {"address1": "7 Elm Street", "address2": "", "city": "Austin", "state": "TX", "zip": "78701"}


def visit_after(*messages):
    """Ada's bicycle order is going to Texas, and her others to her default address."""
    shop = Shop.sample()
    shop.orders["#W1000005"]["address"] = shop.orders["#W1000005"]["address"] | TEXAS
    visit = Visit(shop)
    visit.reply = visit.say(ADA, *messages)
    return visit


def open_requests(visit):
    held = ((each.task, each.slots.get("order_id")) for each in visit.rehearsal.state.requests)
    return sorted((task, order and order.value) for task, order in held)


@pytest.mark.parametrize(
    "messages",
    [
        [LAMP, "Before I pick, I also want to change the kettle to black.", "blue", "PayPal"],
        [LAMP, "The blue one. And please change the kettle to the black one too.", "PayPal"],
        [BLUE_LAMP, "Yes. I'd also like to change the kettle to the black one."],
        [BLUE_LAMP, "Hold on, you forgot the kettle! I want that one changed to black."],
        [BLUE_LAMP, "No, hold on. I have a second item to change.", "The kettle. I'd like it in black."],
    ],
)
def test_an_item_added_along_the_way_goes_into_the_same_write(messages):
    visit = visit_after(*messages)
    assert visit.writes == []
    assert all(word in visit.reply for word in ("→ color: blue", "color: black", "PayPal"))
    visit.say("yes")
    assert [len(values["new_item_ids"]) for _, values in visit.writes] == [2]
    assert open_requests(visit) == []


@pytest.mark.parametrize(
    "text", ["Never mind the kettle, I'll keep it as it is.", "Actually, I only want to change the lamp."]
)
def test_an_item_can_be_taken_out_while_a_replacement_is_asked_for(text):
    visit = visit_after("Change the lamp and the kettle in W1000002", text)
    assert [pick["label"][:9] for pick in visit.value("items")] == ["Desk Lamp"]


@pytest.mark.parametrize(
    ("messages", "orders"),
    [
        (["cancel the order that was shipped to Texas"], ["#W1000005"]),
        (["cancel my order", "I don't know it", "All three, please. I don't need them."], [1, 2, 5]),
        (["return something", "no idea", "Both of them, really."], [3, 7]),
        (["return the desk in W1000003", "No, sorry, I meant the other order."], [7]),
        ([LAMP, "Never mind, just cancel that whole order."], [2]),
    ],
)
def test_orders_are_found_from_references(messages, orders):
    expected = [each if isinstance(each, str) else f"#W100000{each}" for each in orders]
    assert [order for _, order in open_requests(visit_after(*messages))] == expected


def test_one_reason_serves_orders_that_were_named_together():
    visit = visit_after("cancel W1000002 and W1000005", "by mistake", "yes")
    assert "Shall I cancel order #W1000005 (ordered by mistake)" in visit.reply


def test_a_route_is_never_taken_for_two_reservations():
    visit = AirlineVisit()
    visit.say("ben_okafor_1002", "cancel my flight from Seattle to Chicago")
    assert [each.slots.get("reservation_id") for each in visit.rehearsal.requests] == [None]


@pytest.mark.parametrize(
    ("messages", "order", "city"),
    [
        (["Please change my bicycle order to my default address"], "#W1000005", "San Francisco"),
        (["I need to change my kettle order so that it ships to my Texas address"], "#W1000002", "Austin"),
        (["Change the address of my kettle order to the address on my bicycle order"], "#W1000002", "Austin"),
        (["Change the address of W1000002", "Use the one on my other order."], "#W1000002", "Austin"),
        (["Change my kettle order to 12 Oak Street, Dallas, TX 75201"], "#W1000002", "Dallas"),
    ],
)
def test_an_order_is_sent_to_an_address_that_the_customer_points_at(messages, order, city):
    visit = visit_after(*messages)
    assert open_requests(visit) == [("change_address", order)]
    assert visit.value("address")["city"] == city


def test_an_address_that_fits_nothing_on_file_is_asked_for():
    visit = visit_after("Change the address of W1000002 to the address on my guitar order")
    assert visit.value("address") is None


def test_a_new_address_is_given_once_for_two_requests():
    visit = visit_after(
        "Change the address of W1000002, and change my default address too", "1 Oak St, Dallas, TX 75201"
    )
    assert "default address on your account to 1 Oak St" in visit.say("yes")


@pytest.mark.parametrize(
    "text",
    [
        "Wait, I wanted the same color as the original.",
        "First, can you tell me how long it takes?",
        "I don't see why I should pay with my PayPal.",
        "Can my gift card cover that?",
        "I don't remember.",
    ],
)
def test_an_objection_or_a_question_picks_no_payment_method(text):
    visit = visit_after("Change the lamp in W1000002 to blue", text)
    assert "payment_method" not in [
        name for name, held in visit.rehearsal.state.requests[0].slots.items() if held.value
    ]
    assert "to your PayPal account" in visit.say("PayPal account")


@pytest.mark.parametrize(
    ("wish", "version"),
    [
        ("the cheapest one", "color: black"),
        ("a red one. If that's out of stock, I'll take blue", "color: blue"),
        ("another color, but not black", "color: blue"),
    ],
)
def test_a_version_is_chosen_from_the_first_message(wish, version):
    assert f"→ {version}" in visit_after(f"Change the lamp in W1000002 to {wish}").reply


def test_a_request_that_a_later_write_rules_out_asks_nothing_more():
    visit = visit_after(LAMP, "Just cancel the whole order, I ordered it by mistake.", "yes")
    assert [tool for tool, _ in visit.writes] == ["cancel_pending_order"]
    assert open_requests(visit) == []


def test_a_name_at_the_start_is_not_asked_for_again():
    assert "zip code on your account" in Visit().say("Hey! Ada Park here, where is my bicycle order?")


def test_a_yes_that_says_all_adds_no_item():
    visit = visit_after(
        "Return the desk in W1000003 to my gift card", "Yes, return all of the items you listed"
    )
    assert len(visit.value("items")) == 1


def test_an_unclear_yes_is_followed_by_its_own_summary():
    visit = visit_after("Cancel W1000002, by mistake", "Yes I guess. I also want to return the headphones.")
    assert "plain yes or no before I go ahead. Shall I cancel order #W1000002" in visit.reply


def test_an_exchange_of_what_has_not_shipped_goes_on_as_a_change():
    visit = visit_after("I'd like to exchange the kettle in W1000002 for the black one, with PayPal")
    assert open_requests(visit) == [("change_items", "#W1000002")]
    assert "Shall I change Kettle" in visit.reply


@pytest.mark.parametrize(
    ("text", "writes"),
    [
        ("Yes, please. After that I'd like to return the headphones.", 1),
        ("Yes. Once that's done, I also need to return the headphones.", 1),
        ("Yes. After that I want to cancel it.", 0),
        ("Yes, after that is done.", 0),
    ],
)
def test_a_request_for_afterwards_leaves_a_yes_standing(text, writes):
    assert len(visit_after("Cancel W1000002, by mistake", text).writes) == writes


@pytest.mark.parametrize("answer", ["Wait, not yet.", "Yes."])
def test_items_of_two_orders_can_be_added_at_the_summary(answer):
    visit = visit_after(
        "Return the desk in W1000003 to my gift card",
        f"{answer} I also want to return the headphones and the bicycle.",
    )
    lists = {
        each.slots["order_id"].value: each.slots["items"].value for each in visit.rehearsal.state.requests
    }
    assert {order: len(items) for order, items in lists.items()} == {"#W1000003": 2, "#W1000007": 1}
    assert not any(each.confirmation for each in visit.rehearsal.state.requests)


CANCEL = "Cancel W1000002, I no longer need it"


def summary_figures(visit):
    return re.search(r"\$[\d,]+\.\d\d", visit.reply)[0], len(visit.shop.orders["#W1000002"]["items"])


@pytest.mark.parametrize(
    ("answer", "is_yes"),
    [
        ("Yes, please cancel it and refund the {total}.", True),
        ("Yes, {total} is correct", True),
        ("Yes, both items", True),
        ("Yes, cancel all two items.", True),
        ("Yes, all three items", False),
        ("Yes, refund $1.00", False),
        ("Yes, if I get {total}", False),
        ("Yes, {total} plus shipping", False),
        ("Yes, at least {total}", False),
        ("{total}? Yes?", False),
    ],
)
def test_a_yes_may_repeat_the_figures_of_the_summary(answer, is_yes):
    visit = visit_after(CANCEL)
    total, count = summary_figures(visit)
    assert count == 2
    visit.say(answer.format(total=total))
    assert [tool for tool, _ in visit.writes] == ["cancel_pending_order"] * is_yes


def test_both_items_is_no_yes_to_a_summary_of_one():
    visit = visit_after(BLUE_LAMP, "Yes, both items")
    assert visit.writes == []


def test_an_address_on_file_can_be_picked_while_declining_to_type_it():
    visit = visit_after(
        "Change the address of W1000002", "It should go to my Austin address. I'd rather not type it."
    )
    assert "to 7 Elm Street" in visit.reply


def test_the_order_that_has_the_new_address_is_not_changed_itself():
    visit = visit_after(
        "Change the address of my order", "The kettle order. The new address is the one on my bicycle order."
    )
    assert open_requests(visit) == [("change_address", "#W1000002")]
    assert "to 7 Elm Street" in visit.reply


def test_giving_up_on_the_options_ends_their_request():
    visit = visit_after(LAMP, "None of those work for me. Then please just cancel the whole order.")
    assert open_requests(visit) == [("cancel_order", "#W1000002")]


def test_one_order_is_not_cancelled_twice():
    visit = visit_after(
        "cancel W1000002", "I also need to cancel the kettle and lamp order", "by mistake", "yes"
    )
    assert (len(visit.writes), open_requests(visit)) == (1, [])


@pytest.mark.parametrize(("answer", "is_picked"), [("Either one is fine", True), ("Not any of them", False)])
def test_a_customer_may_leave_the_pick_of_a_record_to_us(answer, is_picked):
    visit = visit_after("where is my order?", "I don't have the number", answer)
    assert ("shows as" in visit.reply) is is_picked


@pytest.mark.parametrize(
    ("answer", "is_picked"),
    [
        ("I want to change the lamp and the kettle.", True),
        ("#W1000002. The lamp and the kettle please.", True),
        ("The one with the kettle. I want to change the lamp and the kettle.", True),
        ("The one with the kettle.", False),
    ],
)
def test_items_named_to_find_an_order_are_not_asked_for_again(answer, is_picked):
    visit = visit_after("I'd like to change an item", "I don't have the number", answer)
    assert open_requests(visit) == [("change_items", "#W1000002")]
    assert len(visit.value("items") or ()) == 2 * is_picked
    assert "PART_MISSED" not in visit.reasons


@pytest.mark.parametrize(
    "text",
    [
        "By mistake. Will I get a full refund?",
        "By mistake. I need the refund within 3 days.",
        "By mistake, and could you let me know what the next steps are?",
    ],
)
def test_a_remark_on_the_open_request_is_no_other_request(text):
    visit = visit_after("cancel W1000002", text)
    assert open_requests(visit) == [("cancel_order", "#W1000002")]
    assert visit.reasons == ["CONFIRMATION_NEEDED"]


@pytest.mark.parametrize(
    ("text", "is_yes"),
    [
        ("Yes, and change it to black", False),
        ("Yes, and change the color to black", False),
        ("Yes, and change the refund to my gift card", False),
        ("Yes, and use a different card", False),
        ("Yes. Also change the payment method to my gift card", False),
        ("Yes, also refund it to my gift card", False),
        ("Yes, and cancel it", False),
        ("Yes, and what about the kettle?", False),
        ("Yes, the other payment method", False),
        ("Yes, change the lamp and charge my PayPal account.", True),
        ("Yes. Also change my default address", True),
        ("Yes. Also change the payment method on my bicycle order", True),
        ("Yes. Now cancel my bicycle order", True),
    ],
)
def test_a_change_after_a_yes_holds_the_write_back_unless_it_is_about_something_else(text, is_yes):
    assert len(visit_after(BLUE_LAMP, text).writes) == is_yes


def test_the_latest_one_picks_from_a_list_of_orders():
    visit = visit_after("cancel my order", "I don't have the number", "the latest one")
    assert open_requests(visit) == [("cancel_order", "#W1000005")]
