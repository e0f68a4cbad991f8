"""A 2xx proves nothing by itself, and neither does an error to a later request."""

import pytest

from tests.adapters.tools.scripted import ARGUMENTS, answer, read, write

S, F, U = "success", "failure", "unknown"
STRIPE = {
    "path": "/v1/refunds",
    "headers": {"Idempotency-Key": "{key}"},
    "replayed": 'headers["idempotent-replayed"] == "true"',
}
ORDER = {"order_id": "#W1", "user_id": "u1", "address": {"zip": "10001", "state": "NY"}}
CALLS = {
    "issue_refund": ARGUMENTS,
    "cancel_pending_order": {"order_id": "#W1"},
    "change_address": {"order_id": "#W1", "zip": "10001"},
    "return_items": {"order_id": "#W1", "item": "lamp"},
    "create_ticket": {"subject": "Lamp"},
}


def stripe_refund(status, **rest):
    return {
        "id": "re_1",
        "object": "refund",
        "amount": 1990,
        "status": status,
        "failure_reason": None,
        **rest,
    }


def send(server, tools, body, name="issue_refund", http=None):
    server.will(answer(200, body))
    types = {each: {"type": "money" if each == "amount" else "text"} for each in CALLS[name]}
    return tools.call(name, write(http, arguments=types), CALLS[name], "k1")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (stripe_refund("succeeded"), S),
        (stripe_refund("pending"), U),
        (stripe_refund("requires_action"), U),
        (stripe_refund("failed", failure_reason="expired_or_canceled_card"), F),
        (stripe_refund("canceled"), F),
        ({"pspReference": "881", "paymentPspReference": "993", "status": "received"}, U),
        ({"pspReference": "881", "resultCode": "Refused", "refusalReason": "Blocked Card"}, F),
        ({"success": False, "error": "order is locked"}, F),
        ({"ok": False}, F),
        *[({"Success": no}, F) for no in (0, "False", "no")],
        ({"success": 1}, S),
        ({"Ack": "Failure"}, F),
        ({"responseStatus": "FAILURE"}, F),
        ({"httpStatus": 500}, U),
        ({"approved": False}, U),
        ({"job_id": "j1"}, U),
        ({"id": "r1", "status": {"name": "pending"}}, U),
        ({"id": "r1", "paymentStatus": "pending"}, U),
        ({"id": "r1", "transactions": [{"status": "pending"}]}, U),
        ({"id": "r1", "transactions": [{"status": "success"}]}, S),
        ({"message": "Your request will be reviewed."}, U),
        (False, F),
        ({"error": {"message": "No."}}, F),
        ({"status": "error", "message": "No."}, F),
        ({"errcode": 40001, "errmsg": "余额不足"}, F),
        ({"data": {"refundCreate": {"refund": None, "userErrors": [{"message": "No."}]}}}, U),
        ({"code": 40004, "msg": "Business Failed"}, U),
        ({"message": "The order cannot be refunded."}, U),
        ({"success": False, "error": "timeout at the bank"}, U),
        ({"success": False, "status": "pending"}, U),
        ({"refund_id": "RF1", "error": "the e-mail was not sent"}, U),
        ({"success": True, "data": {"status": "failed"}}, U),
        ({"status": "pending"}, U),
        ({"status": "处理中"}, U),
        ({"status": "with_finance"}, U),
        ({"order_id": "#W1", "amount": "19.90", "status": "pending"}, U),
        ({"ok": True, "refund": {"id": "r1", "state": "IN_PROGRESS"}}, U),
        ({"order_id": "#W1", "refund_status": "queued"}, U),
        ({"name": "operations/1", "done": False}, U),
        ({"refunded": False}, U),
        ([{"status": "succeeded"}, {"status": "failed"}], U),
        ({"refund_id": "RF1", "error": None, "errors": []}, S),
        ({"errcode": 0, "errmsg": "ok"}, S),
        ({"code": 0, "msg": "success", "data": {"refund_id": "RF1"}}, S),
        (ORDER | {"status": "delivered"}, U),
        (ORDER | {"status": "delivered", "payments": [{"kind": "refund", "amount": 19.9}]}, S),
    ],
)
def test_a_refund_is_judged_by_its_body(server, tools, body, status):
    assert send(server, tools, body).status == status


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("cancel_pending_order", ORDER | {"status": "cancelled"}, S),
        ("cancel_pending_order", {"status": "canceled"}, S),
        ("cancel_pending_order", ORDER | {"status": "pending"}, U),
        ("cancel_pending_order", ORDER | {"status": "shipped"}, U),
        ("cancel_pending_order", ORDER | {"status": "cancellation requested"}, U),
        ("cancel_pending_order", {"status": "not cancelled"}, U),
        ("change_address", ORDER | {"status": "pending"}, S),
        ("change_address", {"order": ORDER | {"status": "processing"}}, S),
        ("change_address", ORDER | {"status": "queued"}, U),
        ("change_address", ORDER | {"status": "pending", "address": {"zip": "94105"}}, U),
        ("change_address", ORDER | {"status": "pending", "job_id": "j1"}, U),
        ("change_address", {"order_id": "#W1", "status": "pending"}, U),
        ("return_items", ORDER | {"status": "return requested", "return_items": ["lamp"]}, S),
        ("create_ticket", {"id": 7, "status": "open", "state": "CA"}, S),
        ("create_ticket", {"id": 7, "status": "submitted"}, S),
        ("create_ticket", {"id": 7, "status": "queued"}, U),
    ],
)
def test_a_status_is_read_in_the_light_of_what_was_asked(server, tools, name, body, status):
    assert send(server, tools, body, name).status == status


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "body",
    [
        {"reason": "order is locked"},
        {"reason": "the parcel has left the warehouse"},
        {"message": "Only pending orders can be cancelled"},
        {"note": "too late, sorry", "request_id": "req_81", "at": "2026-01-01T10:00:00Z"},
        {"code": "WINDOW_CLOSED"},
        {"warning": "frozen"},
        {"data": {"messages": ["Please ring the branch"]}},
        {"msg": "订单已发货"},
        {"说明": "只有待发货的订单才能修改成功"},
        {"order_id": "#W1", "amount": "19.90", "note": "more than was paid", "limit": 5},
        {"order_id": "#W1", "user_id": "u1", "reason": "on the van"},
        {"order_id": "#W1", "eligible": False},
        {"updated": 0},
        {"affected_rows": 0},
        "Sorry, come back tomorrow",
    ],
)
def test_words_that_do_not_report_success_are_no_success(server, tools, name, body):
    assert send(server, tools, body, name).status == U


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("issue_refund", {}),
        ("issue_refund", {"balance": 0}),
        ("issue_refund", {"refund": "RF1", "note": "back on the card soon", "livemode": False}),
        ("issue_refund", {"credit": {"no": 81, "reason": "goodwill gesture"}}),
        ("issue_refund", {"message": "Refund of $19.90 issued successfully."}),
        ("issue_refund", {"success": True, "message": "See you soon"}),
        ("issue_refund", {"msg": "退款成功"}),
        ("cancel_pending_order", {"message": "Your order #W1 has been cancelled."}),
        ("cancel_pending_order", {"msg": "订单已取消"}),
        ("change_address", {"updated": 1}),
        ("change_address", ORDER | {"note": "leave at the door", "gift": False}),
        ("create_ticket", {"id": 7, "message": "We will be in touch"}),
    ],
)
def test_a_new_record_or_a_plain_report_is_a_success(server, tools, name, body):
    assert send(server, tools, body, name).status == S


@pytest.mark.parametrize(
    ("http", "body", "status"),
    [
        ({"success": {"when": 'answer.note == "all yours"'}}, {"note": "all yours"}, S),
        ({"success": {"when": "answer.ok"}}, {"ok": True, "message": "Refund 7 initiated"}, U),
        ({"success": {"when": 'answer.message.endsWith("ated")'}}, {"message": "Refund 7 initiated"}, S),
        ({"success": {"when": "has(answer.id)"}}, stripe_refund("pending"), U),
        ({"success": {"when": 'answer.status != "failed"'}}, stripe_refund("pending"), U),
        ({"success": {"when": 'answer.status in ["pending", "succeeded"]'}}, stripe_refund("pending"), S),
        ({"success": {"when": "has(answer.id)"}}, stripe_refund("with_finance"), S),
        ({"failure": {"when": 'answer.status != "succeeded"'}}, stripe_refund("pending"), U),
        ({"failure": {"when": "has(answer.error)"}}, {"success": False}, U),
        ({"failure": {"when": "has(answer.error)"}}, {"error": "No."}, F),
        *[({"failure": {"when": "has(answer.error)"}}, {"error": no}, S) for no in (None, "", False, {})],
        ({"success": {"when": "!has(answer.error)"}}, {"error": None}, S),
        ({"success": {"when": "answer.error == null"}}, {"error": None}, S),
        ({"success": {"when": "has(answer.id)"}}, {"id": None}, U),
    ],
)
def test_a_condition_settles_only_what_it_names(server, tools, http, body, status):
    assert send(server, tools, body, http=http).status == status


@pytest.mark.parametrize(
    "response",
    [
        answer(
            422, {"status": 422, "errorCode": "704", "message": "request already processed or in progress"}
        ),
        answer(400, {"error": {"type": "idempotency_error", "message": "Keys can only be used once."}}),
        answer(200, {"success": False, "error": "order is locked"}),
        answer(200, stripe_refund("pending")),
    ],
)
@pytest.mark.parametrize("http", [{}, STRIPE, {"failure": {"when": "has(answer.error)"}}])
def test_an_error_to_a_resend_or_a_lookup_settles_nothing(server, tools, response, http):
    server.will(response)
    tool = write(http, deduplicates=True)
    assert [ask("refund", tool, ARGUMENTS, "k1").status for ask in (tools.resend, tools.look_up)] == [U, U]


@pytest.mark.parametrize(("replayed", "status"), [(STRIPE["replayed"], F), (None, U)])
def test_a_playbook_can_say_how_to_recognise_the_stored_answer(server, tools, replayed, status):
    server.will(answer(400, {"error": {"message": "No such charge."}}, Idempotent_Replayed="true"))
    tool = write(STRIPE | {"replayed": replayed}, deduplicates=True)
    assert tools.resend("refund", tool, ARGUMENTS, "k1").status == status


@pytest.mark.parametrize(
    ("lookup", "body", "status"),
    [
        ({"find": "answer.data"}, {"data": [stripe_refund("pending")]}, U),
        ({"find": "answer.data"}, {"data": [stripe_refund("failed")]}, F),
        ({"find": "answer.data"}, {"data": [stripe_refund("succeeded")]}, S),
        (
            {"success": {"when": "has(answer.id)"}, "failure": {"when": "has(answer.error)"}},
            {"error": "no k1"},
            U,
        ),
    ],
)
def test_a_lookup_is_judged_by_the_record_that_it_finds(server, tools, lookup, body, status):
    server.will(answer(200, body))
    tool = write(STRIPE | {"lookup": {"path": "/refunds/{key}", **lookup}})
    assert tools.look_up("refund", tool, ARGUMENTS, "k1").status == status


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"success": False}, U),
        ({"error": "down"}, U),
        ({"code": 40001, "msg": "token expired", "data": []}, U),
        ({"status": False, "message": "down", "data": {"refunds": []}}, U),
        ({"error": "down", "refunds": [], "timestamp": "2026-01-01"}, U),
        ({"data": {"order": {"id": "1", "refunds": None}}, "errors": [{"message": "Access denied"}]}, U),
        ({"trade_query_response": {"code": "20000", "msg": "Service Unavailable"}, "sign": "x"}, U),
        ({"jsonrpc": "2.0", "id": 1, "error": {"code": -32000}}, U),
        ({"code": 0, "msg": "", "data": []}, S),
        ({"code": 1, "msg": "查询成功", "data": []}, S),
        ({"data": [], "errors": []}, S),
        (ORDER | {"status": "failed", "error": "card"}, S),
    ],
)
def test_an_error_in_place_of_a_record_is_no_reading(server, tools, body, status):
    server.will(answer(200, body))
    assert tools.call("order", read(), {"order_id": "#W1"}).status == status


@pytest.mark.parametrize(
    ("link", "location"),
    [
        ("/v2/jobs/1?a=b", "/jobs/1?a=b"),
        ("{own}/v2/jobs/1", "/jobs/1"),
        ("{other}/v2/jobs/1", None),
        ("/admin", None),
        ("/v2/%2e%2e/admin", None),
    ],
)
def test_a_location_is_kept_only_on_the_same_connection(server, other_server, connect, link, location):
    server.will(answer(202, Location=link.format(own=server.url, other=other_server.url)))
    assert connect(URL=f"{server.url}/v2").call("refund", write(), ARGUMENTS, "k1").location == location


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (answer(200, {"status": "completed"}), S),
        (answer(200, {"status": "failed"}), F),
        (answer(200, {"status": "running"}), U),
        (answer(200, {"ok": True}), U),
        (answer(200, ORDER | {"status": "done"}), U),
        (answer(200, {"error": "no such job"}), U),
        (answer(404, {"error": "no such job"}), U),
    ],
)
def test_a_status_page_must_say_how_the_work_ended(server, tools, response, status):
    server.will(response)
    assert tools.poll("refund", write(), ARGUMENTS, "k1", "/jobs/1").status == status
    assert [(each.method, each.target) for each in server.arrivals] == [("GET", "/jobs/1")]
