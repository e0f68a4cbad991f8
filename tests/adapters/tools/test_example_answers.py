"""The example playbooks have no `success.when`, so each answer of their back ends must show its write."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from console.demo.backends import Airline, Crm, RefusalError, Shop
from tests.console.demo.backends.test_airline import paying
from turns.adapters.tools.connections import Connection
from turns.adapters.tools.outcomes import judge
from turns.adapters.tools.transport import Reply
from turns.adapters.tools.write_context import WriteContext
from turns.core.playbook.loader import parse_playbook

ADDRESS = {
    "address1": "1 Elm St",
    "address2": "",
    "city": "Troy",
    "state": "NY",
    "country": "USA",
    "zip": "12180",
}


@cache
def tools_of(playbook):
    return parse_playbook(Path(f"console/demo/playbooks/{playbook}.yaml").read_text(encoding="utf-8")).tools


def succeeds(playbook, backend, name, **arguments):
    tool, body = tools_of(playbook)[name], backend.call(name, arguments)
    reply = Reply(200, json.dumps(body, default=float).encode())
    outcome = judge(
        "write", tool.http, reply, {}, WriteContext(name, tool, arguments), Connection("shop", {})
    )
    assert outcome.status == "success", (name, outcome.error)
    return body


def test_the_answers_of_the_crm():
    crm = Crm()
    made = succeeds("leads", crm, "submit_request", need="投影仪", organization_region="上海", wechat="wx_1")
    succeeds("leads", crm, "void_request", **made)


def test_the_answers_of_the_airline():
    airline = Airline.sample(lambda: datetime(2031, 3, 5, 20, tzinfo=UTC))
    booking = paying(credit_card_1000001=290)
    trip = {"reservation_id": succeeds("airline", airline, "book_reservation", **booking)["reservation_id"]}
    paid = trip | {"payment_id": "credit_card_1000001"}
    for name, arguments in {
        "update_reservation_flights": paid | {"cabin": "business", "flights": booking["flights"]},
        "update_reservation_baggages": paid | {"total_baggages": 4, "nonfree_baggages": 2},
        "update_reservation_passengers": trip | {"passengers": booking["passengers"]},
        "cancel_reservation": trip,
        "send_certificate": {"user_id": booking["user_id"], "amount": 50},
    }.items():
        succeeds("airline", airline, name, **arguments)


def shop_calls(shop, order):
    item, user = order["items"][0], shop.users[order["user_id"]]
    variants = shop.products[item["product_id"]]["variants"]
    others = [key for key, each in variants.items() if each["available"] and key != item["item_id"]]
    paid_with = order["payment_history"][0]["payment_method_id"]
    named = {"order_id": order["order_id"]}
    items = named | {"item_ids": [item["item_id"]], "payment_method_id": paid_with}
    swap = items | {"new_item_ids": others[:1]}
    method = next((key for key in user["payment_methods"] if key != paid_with), paid_with)
    return {
        "cancel_pending_order": named | {"reason": "no longer needed"},
        "issue_refund": named | {"amount": 5},
        "modify_pending_order_address": named | ADDRESS,
        "modify_user_address": {"user_id": order["user_id"]} | ADDRESS,
        "modify_pending_order_payment": named | {"payment_method_id": method},
        "modify_pending_order_items": swap,
        "return_delivered_order_items": items,
        "exchange_delivered_order_items": swap,
    }


def test_the_answers_of_the_shop():
    made = set()
    for order in Shop.sample().orders.values():
        for name, arguments in shop_calls(Shop.sample(), order).items():
            with suppress(RefusalError):
                succeeds("retail", Shop.sample(), name, **arguments)
                made.add(name)
    assert made == {name for name, tool in tools_of("retail").items() if tool.effect == "write"}
