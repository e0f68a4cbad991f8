import gzip
import socket
import threading

import pytest

from tests.adapters.tools.scripted import ARGUMENTS, answer, drip, drop, hang, read, write

S, F, U = "success", "failure", "unknown"
NO = {"error": "No."}
LARGE = b'"' + b"a" * 2**21 + b'"'


def four_ways(tools):
    tool = write(deduplicates=True)
    return [
        tools.call("refund", tool, ARGUMENTS, "k1"),
        tools.resend("refund", tool, ARGUMENTS, "k1"),
        tools.look_up("refund", tool, ARGUMENTS, "k1"),
        tools.call("order", read(), {"order_id": "#W1"}),
    ]


def statuses(observations):
    return [observation.status for observation in observations]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (answer(200), [S, S, S, S]),
        (answer(201), [S, S, S, S]),
        (answer(204, b""), [S, S, S, S]),
        (answer(200, gzip.compress(b"{}"), Content_Encoding="gzip"), [S, S, S, S]),
        (answer(200, b"\xef\xbb\xbf{}"), [S, S, S, S]),
        *[(answer(status, NO), [F, U, U, F]) for status in (400, 404, 422)],
        *[(answer(status, NO, Idempotent_Replayed="true"), [F, F, F, F]) for status in (400, 404, 422)],
        (answer(404, b""), [F, U, U, F]),
        *[(answer(status, b"<html>"), [U, U, U, U]) for status in (400, 404, 422)],
        (answer(400, {"error": "Upstream timed out"}), [U, U, U, U]),
        *[(answer(status, NO), [F, U, U, U]) for status in (401, 403, 429)],
        *[(answer(status, NO), [U, U, U, U]) for status in (202, 408, 409, 500, 502, 503)],
        (answer(200, b""), [U, U, U, U]),
        (answer(200, b"<html>"), [U, U, U, U]),
        (answer(200, b'"\xff"'), [U, U, U, U]),
        (answer(200, b"[" * 40 + b"]" * 40), [U, U, U, U]),
        (answer(200, b"[" * 100_000), [U, U, U, U]),
        (answer(200, LARGE), [U, U, U, U]),
        (answer(200, gzip.compress(LARGE), Content_Encoding="gzip"), [U, U, U, U]),
        (answer(200, b"{}", Content_Encoding="gzip"), [U, U, U, U]),
        (answer(200, b"{}", Content_Length=9, Connection="close"), [U, U, U, U]),
        (drop, [U, U, U, U]),
    ],
)
def test_only_a_definite_answer_settles_a_call(server, tools, response, expected, caplog):
    server.will(response)
    observations = four_ways(tools)
    assert statuses(observations) == expected
    assert [observation.via for observation in observations] == ["call", "resend", "lookup", "call"]
    assert all(bool(observation.error) == (observation.status != S) for observation in observations)
    assert [arrival.target for arrival in server.arrivals].count("/refund") == 2
    assert not caplog.records


@pytest.mark.parametrize(
    "response",
    [hang, drip(b"HTTP/1.1 200 OK\r\nX-Slow: a"), drip(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n")],
)
def test_an_answer_that_never_ends_is_unknown_at_the_time_out(server, connect, response):
    server.will(response)
    observation = connect(TIMEOUT="0.5").call("refund", write(), ARGUMENTS, "k1")
    assert observation.status == U
    assert "WARRANT_CONNECTION_SHOP_TIMEOUT" in observation.error
    assert len(server.arrivals) == 1


def test_a_refused_connection_fails_only_a_first_send(connect, refusing_url):
    observations = four_ways(connect(URL=refusing_url))
    assert statuses(observations) == [F, U, U, U]
    assert {observation.error for observation in observations} == {
        "not sent: could not connect (connection refused); check WARRANT_CONNECTION_SHOP_URL"
    }


def test_a_write_survives_one_refused_connection(server, tools, monkeypatch):
    refusals, create = [ConnectionRefusedError()], socket.create_connection

    def refuse_once(*arguments, **options):
        if refusals:
            raise refusals.pop()
        return create(*arguments, **options)

    monkeypatch.setattr(socket, "create_connection", refuse_once)
    assert tools.call("refund", write(), ARGUMENTS, "k1").status == S
    assert len(server.arrivals) == 1


def test_a_write_reported_unsent_does_not_leave_later(server, connect, monkeypatch):
    reported, create, flights = threading.Event(), socket.create_connection, []

    def connect_late(*arguments, **options):
        flights.append(threading.current_thread())
        reported.wait()
        return create(*arguments, **options)

    monkeypatch.setattr(socket, "create_connection", connect_late)
    observation = connect(TIMEOUT="0.3").call("refund", write(), ARGUMENTS, "k1")
    reported.set()
    flights[0].join()
    assert observation.status == F
    assert server.arrivals == []


def test_a_tool_that_does_not_deduplicate_is_never_resent(server, tools):
    assert tools.resend("refund", write(), ARGUMENTS, "k1").status == U
    assert server.arrivals == []


def test_a_write_without_a_key_is_not_sent(server, tools):
    assert tools.call("refund", write(), ARGUMENTS).status == F
    assert server.arrivals == []


def test_reads_share_a_connection_and_each_write_has_its_own(server, tools):
    for key in ("k1", "k2"):
        tools.call("order", read(), {"order_id": "#W1"})
        tools.call("refund", write(), ARGUMENTS, key)
    first_read, first_write, second_read, second_write = (arrival.port for arrival in server.arrivals)
    assert first_read == second_read
    assert len({first_read, first_write, second_write}) == 3


def test_a_read_survives_a_kept_connection_that_died(server, tools):
    server.will(answer(), drop, answer())
    assert statuses(tools.call("order", read(), {"order_id": "#W1"}) for _ in range(2)) == [S, S]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(server, other_server, tools, status):
    server.will(answer(status, Location=other_server.url))
    assert statuses(four_ways(tools)) == [U, U, U, U]
    assert other_server.arrivals == []


@pytest.mark.parametrize(
    ("body", "status", "error"),
    [
        ({"ok": True, "denied": False}, S, None),
        ({"ok": False, "denied": True, "why": "Too late."}, F, "Too late."),
        ({"ok": False, "denied": True}, F, "failure.when holds"),
        ({"ok": False, "denied": False}, U, "success.when does not hold"),
        ({"ok": True, "denied": True}, U, "both"),
        ({"ok": "yes", "denied": False}, U, "neither true nor false"),
        ({"denied": False}, U, "success.when cannot be evaluated"),
        ({"ok": True}, U, "failure.when cannot be evaluated"),
        ([], U, "cannot be evaluated"),
    ],
)
def test_conditions_judge_a_200(server, tools, body, status, error):
    server.will(answer(200, body))
    tool = write(
        {"success": {"when": "answer.ok"}, "failure": {"when": "answer.denied"}, "error": "answer.why"}
    )
    observation = tools.call("refund", tool, ARGUMENTS, "k1")
    assert observation.status == status
    assert error in observation.error if error else observation.error is None


@pytest.mark.parametrize(
    ("amount", "paid", "status"), [("19.90", 19.9, S), ("20.00", 20, S), ("20.00", 2, U)]
)
def test_a_condition_can_compare_the_answer_with_the_arguments(server, tools, amount, paid, status):
    server.will(answer(200, {"paid": paid}))
    tool = write({"success": {"when": "answer.paid == arguments.amount"}})
    assert tools.call("refund", tool, ARGUMENTS | {"amount": amount}, "k1").status == status


def test_a_listed_conflict_fails_a_first_send_but_not_a_resend(server, tools):
    server.will(answer(409, NO))
    tool = write({"failure": {"status": 409}}, deduplicates=True)
    assert statuses(send("refund", tool, ARGUMENTS, "k1") for send in (tools.call, tools.resend)) == [F, U]


def test_a_missing_kept_field_spoils_a_read_but_not_a_write(server, tools):
    server.will(answer(200, {"status": "refunded"}))
    http = {"keep": {"number": "answer.id"}}
    written = tools.call("refund", write(http), ARGUMENTS, "k1")
    assert (written.status, written.result) == (S, {"number": None})
    assert tools.call("order", read(http), {"order_id": "#W1"}).status == U


@pytest.mark.parametrize("http", [{"lookup": "none"}, {"path": "/refunds"}])
def test_receipts_are_not_asked_of_an_api_that_has_none(server, tools, http):
    assert write().can_be_looked_up
    assert not write(http).can_be_looked_up
    assert tools.look_up("refund", write(http), ARGUMENTS, "k1").status == U
    assert server.arrivals == []


def test_a_result_holds_only_what_a_database_can_store(server, tools):
    server.will(
        answer(
            200, rb'{"a\u0000": ["\ud800", NaN, 0.1, 0.10000000000000000001, 1e999, 99999999999999999999]}'
        )
    )
    assert tools.call("order", read(), {"order_id": "#W1"}).result == {
        "a\ufffd": ["\ufffd", None, 0.1, "0.10000000000000000001", "1e999", "99999999999999999999"]
    }


def test_an_error_is_cleaned_and_cut_short(server, tools):
    server.will(answer(400, {"error": {"message": "\x00" + "a" * 900}}))
    assert tools.call("refund", write(), ARGUMENTS, "k1").error == "\ufffd" + "a" * 499


@pytest.mark.parametrize("body", [b"", {}])
@pytest.mark.parametrize(
    ("http", "returns", "status"),
    [
        ({"keep": {"refund_id": "answer.id"}}, "any", "unknown"),
        ({}, {"id": "text"}, "unknown"),
        ({}, "any", "success"),
        ({}, {"*": "any"}, "success"),
        ({"keep": {"at": "headers.date"}}, "any", "success"),
        ({"success": {"when": "status == 200"}}, {"id": "text"}, "success"),
    ],
)
def test_an_empty_200_is_no_success_where_fields_are_expected(server, tools, body, http, returns, status):
    server.will(answer(200, body))
    tool = write({"path": "/refunds", **http}, returns=returns)
    assert tools.call("refund", tool, ARGUMENTS, "k1").status == status
