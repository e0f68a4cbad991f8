import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from console.demo.backends import Crm, Shop, serve
from tests.console.demo.backends.calls import CANCEL, REFUND, answer, get, post

LEAD = {"need": "采购 20 台投影仪", "organization_region": "上海"}


@pytest.fixture
def server():
    with serve(Shop.sample()) as server:
        yield server


def test_a_read_answers_with_money_as_a_number_and_leaves_no_mark(server, capfd):
    order = post(server, "get_order_details", {"order_id": "#W1000002"}).json()
    assert order["payment_history"][0]["amount"] == 89.5
    assert (server.ledger, server.write_requests) == ([], 0)
    assert capfd.readouterr() == ("", "")


def test_the_ledger_lists_effects_and_the_count_takes_in_refused_writes(server):
    order = post(server, "cancel_pending_order", CANCEL, "first").json()
    assert post(server, "cancel_pending_order", CANCEL, "second").status_code == 422
    assert [(entry.tool, entry.arguments, entry.key) for entry in server.ledger] == [
        ("cancel_pending_order", CANCEL, "first")
    ]
    assert get(server, "ledger").json() == {
        "effects": [{"tool": "cancel_pending_order", "arguments": CANCEL, "key": "first", "result": order}],
        "write_requests": 2,
    }


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"order_id": ', "not valid JSON"),
        (b'{"order_id": "\xff"}', "not valid JSON"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b"[]", "JSON object"),
        (b'{"amount": 5}', "order_id: is missing"),
        (b'{"order_id": 1000003, "amount": 5}', "order_id: Input should be a valid string"),
        (b'{"order_id": "#W1000003", "amount": 5, "self": 1}', "self: is not an argument"),
        (b'{"order_id": "#W1000003", "amount": "5"}', "amount: must be a number"),
        (b'{"order_id": "#W1000003", "amount": true}', "amount: must be a number"),
        (b'{"order_id": "#W1000003", "amount": NaN}', "NaN is not a number"),
        (b'{"order_id": "#W1000003", "amount": -5}', "amount: must be at least 0"),
        (b'{"order_id": "#W1000003", "amount": 1e999999999}', "amount: must be at least 0 and below"),
        (b'{"order_id": "#W1000003", "amount": 1e99999999999999999999}', "out of range"),
        (b'{"order_id": "#W1000003", "amount": 5.001}', "whole number of cents"),
        (b'{"order_id": "\\ud800", "amount": 5}', "order_id"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(server, body, cause):
    response = post(server, "issue_refund", key="k", content=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert server.ledger == []


def test_an_unknown_tool_or_record_is_not_found(server):
    status, body = answer(post(server, "sample", {}))
    assert status == 404
    assert "There is no tool 'sample'" in body["error"]
    assert answer(post(server, "get_order_details", {"order_id": "#W9"})) == (
        404,
        {"error": "There is no order #W9."},
    )


def test_a_tool_is_not_run_by_get(server):
    assert get(server, "issue_refund").status_code == 405


def test_an_oversized_body_is_refused_unread(server):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    connection.request("POST", "/issue_refund", headers={"Content-Length": "1000001"})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_sender_that_dies_part_way_leaves_its_key_unused(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
        connection.sendall(b"POST /issue_refund HTTP/1.1\r\nIdempotency-Key: k\r\nContent-Length: 9\r\n\r\n{")
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""
    assert post(server, "issue_refund", REFUND, "k").status_code == 200


def test_a_connection_stays_open_until_the_server_closes(server):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=5)
    connection.connect()
    opened = connection.sock
    for _ in range(2):
        connection.request("POST", "/no_such_tool", b"{}")
        connection.getresponse().read()
    assert connection.sock is opened
    server.close()
    assert opened.recv(1) == b""
    connection.close()


def test_a_token_guards_every_route():
    with serve(Shop.sample(), token="secret") as server:
        assert post(server, "issue_refund", REFUND, "k").status_code == 401
        assert post(server, "issue_refund", REFUND, "k", {"Authorization": "Bearer other"}).status_code == 401
        assert [get(server, path).status_code for path in ("ledger", "receipts/k")] == [401, 401]
        assert server.ledger == []
        assert post(server, "issue_refund", REFUND, "k", {"Authorization": "Bearer secret"}).is_success


@pytest.mark.parametrize(
    "contact",
    [{"phone": "13800138000", "may_call": False}, {"wechat": "li_wei"}, {"wechat": "li_wei", "phone": None}],
)
def test_the_crm_takes_a_request_and_voids_it_once(contact):
    crm = Crm()
    with serve(crm) as server:
        receipt = post(server, "submit_request", LEAD | contact, "a").json()
        stored = crm.requests[receipt["request_id"]]
        assert stored.items() >= (LEAD | contact).items()
        assert answer(post(server, "void_request", receipt, "b")) == (200, receipt)
        assert stored["status"] == "void"
        assert post(server, "void_request", receipt, "c").status_code == 422


@pytest.mark.parametrize("contact", [{}, {"phone": " "}, {"phone": "13800138000", "wechat": "li_wei"}])
def test_the_crm_wants_exactly_one_contact(contact):
    with serve(Crm()) as server:
        assert "phone" in post(server, "submit_request", LEAD | contact, "a").json()["error"]
        assert server.ledger == []
