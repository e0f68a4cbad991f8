from copy import deepcopy
from decimal import Decimal

import pytest

from console.demo.backends import RefusalError, Shop

CARD, GIFT_CARD, PAYPAL = "credit_card_1001", "gift_card_1001", "paypal_1001"
WHITE_LAMP, BLUE_LAMP, BLACK_LAMP, SOLD_OUT_LAMP = "8000000101", "8000000102", "8000000103", "8000000104"
KETTLE, OAK_DESK, WALNUT_DESK = "8000000201", "8000000501", "8000000502"
LAMP_AND_KETTLE, DELIVERED = "#W1000002", "#W1000003"
ADDRESS = {
    "address1": "1 New Way",
    "address2": "",
    "city": "Reno",
    "state": "NV",
    "country": "USA",
    "zip": "89501",
}


@pytest.fixture
def shop():
    return Shop.sample()


def cancel(order_id, reason="ordered by mistake"):
    return "cancel_pending_order", {"order_id": order_id, "reason": reason}


def refund(order_id, amount):
    return "issue_refund", {"order_id": order_id, "amount": amount}


def pay_with(order_id, method):
    return "modify_pending_order_payment", {"order_id": order_id, "payment_method_id": method}


def send_back(order_id, items, method=CARD):
    arguments = {"order_id": order_id, "item_ids": items, "payment_method_id": method}
    return "return_delivered_order_items", arguments


def modify(order_id, old, new, method=CARD):
    return "modify_pending_order_items", send_back(order_id, old, method)[1] | {"new_item_ids": new}


def exchange(order_id, old, new, method=CARD):
    return "exchange_delivered_order_items", modify(order_id, old, new, method)[1]


def history(order):
    return [tuple(entry.values()) for entry in order["payment_history"][1:]]


def gift_card(shop):
    return shop.users["ada_park_1001"]["payment_methods"][GIFT_CARD]


def test_a_user_is_found_in_any_letter_case(shop):
    ada = {"user_id": "ada_park_1001"}
    assert shop.call("find_user_id_by_email", {"email": "Ada.Park@example.com"}) == ada
    name = {"first_name": "ada", "last_name": "PARK", "zip": "94110"}
    assert shop.call("find_user_id_by_name_zip", name) == ada
    shop.users["namesake"] = shop.users["ada_park_1001"]
    with pytest.raises(RefusalError, match="More than one"):
        shop.call("find_user_id_by_name_zip", name)


def test_cancelling_refunds_exactly_what_earlier_refunds_left(shop):
    shop.call(*refund(LAMP_AND_KETTLE, 0.1))
    shop.call(*refund(LAMP_AND_KETTLE, 0.2))
    order = shop.call(*cancel(LAMP_AND_KETTLE))
    assert (order["status"], order["cancel_reason"]) == ("cancelled", "ordered by mistake")
    assert history(order) == [("refund", Decimal(amount), CARD) for amount in ("0.1", "0.2", "89.2")]


def test_a_new_payment_method_pays_and_gets_any_later_refund(shop):
    order = shop.call(*pay_with(LAMP_AND_KETTLE, GIFT_CARD))
    assert order["status"] == "pending"
    assert history(order) == [("payment", 89.5, GIFT_CARD), ("refund", 89.5, CARD)]
    assert gift_card(shop)["balance"] == 110.5
    assert history(shop.call(*cancel(LAMP_AND_KETTLE)))[-1] == ("refund", 89.5, GIFT_CARD)
    assert gift_card(shop)["balance"] == 200


@pytest.mark.parametrize(
    ("new", "price", "movement"), [(BLUE_LAMP, 49.5, ("payment", 4.5)), (BLACK_LAMP, 42, ("refund", 3))]
)
def test_changing_items_settles_the_difference_and_locks_the_order(shop, new, price, movement):
    order = shop.call(*modify(LAMP_AND_KETTLE, [WHITE_LAMP], [new], PAYPAL))
    assert [(item["item_id"], item["price"]) for item in order["items"]] == [(new, price), (KETTLE, 44.5)]
    assert history(order) == [(*movement, PAYPAL)]
    for call in cancel(LAMP_AND_KETTLE), modify(LAMP_AND_KETTLE, [new], [WHITE_LAMP]):
        with pytest.raises(RefusalError, match="items modified"):
            shop.call(*call)
    shop.call(*refund(LAMP_AND_KETTLE, 10))
    assert history(shop.orders[LAMP_AND_KETTLE])[-1] == ("refund", 10, CARD)


def test_cheaper_items_never_give_back_more_than_is_left(shop):
    shop.call(*refund(LAMP_AND_KETTLE, 88.5))
    assert history(shop.call(*modify(LAMP_AND_KETTLE, [WHITE_LAMP], [BLACK_LAMP])))[-1] == ("refund", 1, CARD)


@pytest.mark.parametrize("method", [CARD, GIFT_CARD])
def test_a_return_is_noted_and_moves_no_money_yet(shop, method):
    order = shop.call(*send_back(DELIVERED, [OAK_DESK], method))
    assert (order["status"], order["return_items"]) == ("return requested", [OAK_DESK])
    assert (order["return_payment_method_id"], history(order)) == (method, [])


def test_an_exchange_notes_the_difference_that_a_gift_card_must_cover(shop):
    call = exchange(DELIVERED, [OAK_DESK], [WALNUT_DESK], GIFT_CARD)
    gift_card(shop)["balance"] = 139.99
    with pytest.raises(RefusalError, match="less than 140"):
        shop.call(*call)
    gift_card(shop)["balance"] = 140
    order = shop.call(*call)
    assert (order["status"], order["exchange_price_difference"]) == ("exchange requested", 140)
    assert (order["exchange_items"], order["exchange_new_items"]) == ([OAK_DESK], [WALNUT_DESK])


def test_the_addresses_of_an_order_and_its_user_change_apart(shop):
    shop.call("modify_pending_order_address", {"order_id": LAMP_AND_KETTLE} | ADDRESS)
    assert shop.orders[LAMP_AND_KETTLE]["address"] == ADDRESS != shop.users["ada_park_1001"]["address"]
    user = shop.call("modify_user_address", {"user_id": "ada_park_1001"} | ADDRESS)
    assert user["address"] == ADDRESS != shop.orders["#W1000001"]["address"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("find_user_id_by_email", {"email": "nobody@example.com"}), "No user"),
        (("find_user_id_by_name_zip", {"first_name": "Ada", "last_name": "Park", "zip": "60614"}), "No user"),
        (cancel("#W1000004"), "is 'processed'"),
        (cancel("#W1000001", "too dear"), "'no longer needed' or 'ordered by mistake'"),
        (refund(DELIVERED, 900.01), "more than the 900.00 left"),
        (refund("#W1000006", 1), "more than the 0.00 left"),
        (refund(DELIVERED, 0), "more than 0"),
        (("modify_pending_order_address", {"order_id": DELIVERED} | ADDRESS), "must be 'pending'"),
        (pay_with(DELIVERED, PAYPAL), "must be 'pending'"),
        (pay_with("#W1000001", CARD), "already paid with"),
        (pay_with("#W1000001", GIFT_CARD), "less than 640.00"),
        (pay_with("#W1000001", "paypal_1002"), "no payment method"),
        (modify(DELIVERED, [OAK_DESK], [WALNUT_DESK]), "must be 'pending'"),
        (modify(LAMP_AND_KETTLE, [WHITE_LAMP], [SOLD_OUT_LAMP]), "not available"),
        (modify(LAMP_AND_KETTLE, [WHITE_LAMP], [WHITE_LAMP]), "cannot replace itself"),
        (modify(LAMP_AND_KETTLE, [WHITE_LAMP, KETTLE], [BLUE_LAMP, OAK_DESK]), "not the same product"),
        (modify(LAMP_AND_KETTLE, [WHITE_LAMP, KETTLE], [BLUE_LAMP]), "same length"),
        (modify("#W2000001", ["8000000301"], ["8000000302"], "gift_card_1002"), "less than 44.75"),
        (send_back("#W1000001", [OAK_DESK]), "must be 'delivered'"),
        (send_back(DELIVERED, [OAK_DESK], PAYPAL), "original payment method"),
        (send_back(DELIVERED, [OAK_DESK, OAK_DESK]), "does not hold"),
        (send_back(DELIVERED, []), "item_ids"),
        (exchange("#W1000001", [OAK_DESK], [WALNUT_DESK]), "must be 'delivered'"),
        (exchange(DELIVERED, [OAK_DESK], [KETTLE]), "not the same product"),
    ],
)
def test_a_call_against_the_rules_is_refused_and_changes_nothing(shop, call, cause):
    before = deepcopy((shop.orders, shop.users))
    with pytest.raises(RefusalError, match=cause):
        shop.call(*call)
    assert (shop.orders, shop.users) == before
