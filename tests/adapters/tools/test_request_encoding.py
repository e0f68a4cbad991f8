import json
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from tests.adapters.tools.scripted import ARGUMENTS, read, write

AWKWARD = [
    "#W1",
    "a/b",
    "?x=1&y=2",
    "a\r\nX-Evil: 1",
    "上海 é",
    "%2e%2e",
    "{key}",
    'a"\\b',
    "a+b;c",
    "a\x00b",
    "a..b",
]


def test_the_default_protocol_posts_exact_json_with_the_key(server, tools):
    arguments = {"order_id": "#W1", "amount": "12345678901234567.10", "note": None}
    tool = write(arguments={"order_id": {}, "amount": {"type": "money"}, "note": {"optional": True}})
    observation = tools.call("refund", tool, arguments, "k1")
    tools.look_up("refund", tool, arguments, "k1")
    sent, lookup = server.arrivals
    assert sent.body == b'{"order_id":"#W1","amount":12345678901234567.10}'
    assert sent.headers["Idempotency-Key"] == "k1"
    assert (lookup.method, lookup.target) == ("GET", "/receipts/k1")
    assert (observation.request, observation.http_status, observation.key) == ("POST /refund", 200, "k1")


def test_a_resend_is_the_same_bytes_whatever_order_the_arguments_were_stored_in(server, tools):
    tools.call("refund", write(deduplicates=True), ARGUMENTS, "k1")
    tools.resend("refund", write(deduplicates=True), dict(reversed(ARGUMENTS.items())), "k1")
    first, second = server.arrivals
    assert (first.body, first.headers.items()) == (second.body, second.headers.items())


def test_a_described_body_has_nesting_constants_and_forms_of_money(server, tools):
    body = {
        "lines": [{"cents": "{amount:x100}", "text": "{amount:text}"}],
        "memo": "Order {order_id}",
        "notify": False,
    }
    tool = write({"method": "PUT", "path": "/refunds", "query": {"ref": "{key}"}, "body": body})
    tools.call("refund", tool, ARGUMENTS, "k1")
    [sent] = server.arrivals
    assert (sent.method, sent.target, sent.headers["Idempotency-Key"]) == ("PUT", "/refunds?ref=k1", None)
    assert sent.body == b'{"lines":[{"cents":1990,"text":"19.90"}],"memo":"Order #W1","notify":false}'


def test_a_form_spells_out_nested_fields(server, tools):
    body = {"lines": [{"sum": "{amount}"}], "tags": ["{order_id}", True]}
    tools.call("refund", write({"encoding": "form", "body": body}), ARGUMENTS, "k1")
    assert parse_qs(server.arrivals[0].body.decode()) == {"lines[0][sum]": ["19.90"], "tags": ["#W1", "true"]}


def test_a_get_sends_unplaced_arguments_in_its_query(server, tools):
    tools.call("order", read({"method": "GET", "path": "/orders"}), {"order_id": "#W1"})
    assert (server.arrivals[0].target, server.arrivals[0].body) == ("/orders?order_id=%23W1", b"")


@pytest.mark.parametrize("value", AWKWARD)
def test_a_value_stays_data_wherever_it_goes(server, connect, value):
    places = {
        "query": {"q": "{order_id}"},
        "headers": {"X-Order": "{order_id}"},
        "body": {"id": "{order_id}"},
    }
    tool = read({"path": "/orders/{order_id}/lines", **places})
    assert connect(URL=f"{server.url}/api/").call("order", tool, {"order_id": value}).status == "success"
    [sent] = server.arrivals
    target = urlsplit(sent.target)
    assert [unquote(part) for part in target.path.split("/")] == ["", "api", "orders", value, "lines"]
    assert parse_qs(target.query) == {"q": [value]}
    assert (unquote(sent.headers["X-Order"]), sent.headers["X-Evil"]) == (value, None)
    assert json.loads(sent.body) == {"id": value}


@pytest.mark.parametrize("value", ["", ".", "..", "../", "../admin", "a/../../b", "..\\a", "..;", "/", "//a"])
def test_a_value_that_would_move_the_path_is_not_sent(server, tools, value):
    observation = tools.call("order", read({"path": "/orders/{order_id}"}), {"order_id": value})
    assert (observation.status, server.arrivals) == ("failure", [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"amount": "0.005"}, "never rounded"),
        ({"amount": "NaN"}, "not a number"),
        ({"amount": None}, "amount has no value"),
        ({"order_id": "\ud800"}, "not valid Unicode"),
        ({"order_id": "a" * 70_000}, "too long"),
    ],
)
def test_a_value_that_cannot_be_sent_exactly_is_not_sent(server, tools, changes, cause):
    tool = write({"path": "/orders/{order_id}", "body": {"cents": "{amount:x100}"}})
    observation = tools.call("refund", tool, ARGUMENTS | changes, "k1")
    assert (observation.status, server.arrivals) == ("failure", [])
    assert cause in observation.error
