"""Answers in the shapes that well-known and home-made APIs use, to tools with no `success.when`."""

import json

import pytest

from tests.adapters.tools.scripted import write
from turns.adapters.tools.connections import Connection
from turns.adapters.tools.outcomes import judge
from turns.adapters.tools.transport import Reply
from turns.adapters.tools.write_context import WriteContext

CALLS = {
    "refund_order": {"order_id": "1001", "amount": "19.90"},
    "cancel_order": {"order_id": "1001"},
    "update_address": {"order_id": "1001", "zip": "10001", "street": "1 Main St"},
    "create_ticket": {"subject": "Lamp broke"},
    "create_return": {"order_id": "1001", "item": "lamp"},
}
REFUND, CANCEL, ADDRESS, TICKET, RETURN = CALLS
ALIPAY = {"code": "10000", "msg": "Success", "trade_no": "2013", "out_trade_no": "1001"}
SHOPIFY = {"id": 1001, "order_number": 1, "cancelled_at": None, "test": False, "refunds": [{"id": 3}]}
WOO = {"id": 1001, "status": "processing", "transaction_id": "ch_9", "prices_include_tax": False}


def outcome(name, body, status=200):
    tool = write(
        {"path": "/x"}, arguments={a: {"type": "money"} if a == "amount" else {} for a in CALLS[name]}
    )
    reply, context = Reply(status, json.dumps(body).encode()), WriteContext(name, tool, CALLS[name])
    return judge("write", tool.http, reply, {}, context, Connection("shop", {})).status


def graphql(**mutations):
    return {"data": mutations, "extensions": {"cost": {"actualQueryCost": 10}}}


def graphql_refund(status):
    refund = {"id": "gid://shopify/Refund/9", "transactions": {"edges": [{"node": {"status": status}}]}}
    return graphql(refundCreate={"refund": refund, "userErrors": []})


def json_api(record_id, status):
    return {"data": {"id": record_id, "type": "things", "attributes": {"status": status}}}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (REFUND, graphql_refund("SUCCESS")),
        (REFUND, {"alipay_trade_refund_response": ALIPAY | {"fund_change": "Y"}, "sign": "ERIT"}),
        (REFUND, {"result": {"resultCode": "SUCCESS", "resultStatus": "S", "resultMessage": "success"}}),
        (REFUND, {"id": 726, "amount": "19.90", "reason": "damaged item", "refunded_payment": True}),
        (REFUND, {"id": "re_5", "amount": {"value": "19.90", "currency": "EUR"}, "status": "refunded"}),
        (REFUND, {"code": 0, "msg": "ok", "data": {"refundNo": "R2024", "refundAmount": 1990}}),
        (REFUND, {"code": 1, "msg": "success"}),
        (REFUND, {"code": 200, "msg": "退款成功，预计1-3个工作日到账"}),
        (REFUND, {"success": True, "message": "Refund successful. The money will arrive in 3 days."}),
        (REFUND, {"refund": {"id": "R1", "status": "succeeded"}, "order": WOO}),
        (REFUND, {"transactionId": "8841", "type": "REFUND", "amount": -19.9}),
        (REFUND, {"statusCode": 200, "body": '{"refund_id": "R1"}'}),
        (CANCEL, {"order": SHOPIFY | {"cancelled_at": "2026-01-02T09:00:00Z"}}),
        (CANCEL, json_api("1001", "cancelled")),
        (CANCEL, graphql(cancelOrder=True)),
        (CANCEL, {"id": "1001", "object": "order", "deleted": True}),
        (CANCEL, {"order_id": "1001", "previous_status": "pending", "new_status": "cancelled"}),
        (CANCEL, {"success": True, "message": "Order cancelled. You will be refunded within 5 days."}),
        (ADDRESS, WOO | {"shipping": {"address_1": "1 Main St", "state": "CA", "postcode": "10001"}}),
        (ADDRESS, {"id": 1001, "address": {"zip": "10001-1234", "street": "1 MAIN STREET"}}),
        (ADDRESS, {"acknowledged": True, "matchedCount": 1, "modifiedCount": 1, "upsertedCount": 0}),
        (ADDRESS, {"message": "Shipping address has been updated"}),
        (TICKET, {"ticket": {"id": 35, "status": "new", "has_incidents": False}}),
        (RETURN, {"id": "ret_12", "status": "created", "items": [{"sku": "lamp", "quantity": 1}]}),
        (REFUND, {"id": "re_2", "reason": "requested_by_customer", "status": "succeeded"}),
        (TICKET, {"key": "SUP-12", "url": "https://help.example/12"}),
    ],
)
def test_an_ordinary_success_is_a_success(name, body):
    assert outcome(name, body) == "success"


@pytest.mark.parametrize("status", [200, 201])
@pytest.mark.parametrize(
    ("name", "body"),
    [
        *[(REFUND, graphql_refund(status)) for status in ("PENDING", "FAILURE")],
        *[(REFUND, json_api("9", status)) for status in ("pending", "failed")],
        (REFUND, graphql(refundCreate={"refund": None})),
        (REFUND, {"batch_header": {"payout_batch_id": "5UX", "batch_status": "PENDING"}}),
        (REFUND, {"ACK": "Success", "REFUNDSTATUS": "Delayed"}),
        (REFUND, {"pspReference": "8825", "response": "[refund-received]"}),
        (REFUND, {"alipay_trade_refund_response": ALIPAY | {"fund_change": "N"}}),
        (REFUND, {"id": 1, "order_id": 1001, "payments": [{"amount": 19.9, "is_declined": True}]}),
        (REFUND, {"id": "8ac", "result": {"code": "800.100.151", "description": "transaction declined"}}),
        (REFUND, {"statusCode": 200, "body": '{"success": false}'}),
        (REFUND, {"id": "R1", "requires_approval": True}),
        (REFUND, {"refund_id": "R1", "processed_at": None}),
        (REFUND, {"refund_id": "R1", "requested_amount": 19.9, "amount": 5, "status": "succeeded"}),
        (REFUND, {"id": "8f2c", "message": "Outside the 30-day window"}),
        (REFUND, {"success": True, "message": "Refund initiated successfully"}),
        (REFUND, {"code": 200, "msg": "success", "data": False}),
        (REFUND, {"code": 0, "msg": "order closed"}),
        (REFUND, {"msg": "退款申请成功"}),
        (REFUND, {"case_id": "C1"}),
        (REFUND, {"accepted": True}),
        (CANCEL, graphql(orderCancel={"job": {"id": "gid://shopify/Job/1"}})),
        (CANCEL, graphql(orderCancel={"orderCancelUserErrors": [{"field": ["orderId"]}]})),
        (CANCEL, {"success": True, "order": SHOPIFY}),
        (CANCEL, WOO | {"status": "completed"}),
        (CANCEL, json_api("1001", "shipped")),
        *[(CANCEL, {"order_id": "1001", "status": no}) for no in ("cancel_failed", "cancellation_denied")],
        (CANCEL, {"status": "delivered"}),
        (CANCEL, {"success": True, "message": "Order already shipped"}),
        (CANCEL, {"success": True, "cancel_requested": True}),
        (REFUND, {"refundId": "S01", "statusDetails": {"state": "RefundInitiated"}}),
        (REFUND, {"refund_id": "R1", "fraud_check": "failed"}),
        (ADDRESS, {"success": True, "data": {"id": 1001, "zip": "94105", "street": "9 Old Rd"}}),
        (ADDRESS, {"ok": True, "updated": 0}),
        (TICKET, {"suspended_ticket": {"id": 4, "subject": "Lamp broke"}}),
        (TICKET, {"compositeResponse": [{"body": [{"errorCode": "LOCKED"}], "referenceId": "ref1"}]}),
    ],
)
def test_a_refusal_or_unfinished_work_is_no_success(name, body, status):
    assert outcome(name, body, status) != "success"


@pytest.mark.parametrize("name", [REFUND, CANCEL, ADDRESS])
@pytest.mark.parametrize(
    "body",
    [
        {"estado": "rechazado"},
        {"メッセージ": "キャンセルできません"},
        {"rc": 8},
        {"code": "E102"},
        {"data": None},
        {"id": 0},
        {"id": 1001, "zip": "94105"},
        {"order": SHOPIFY},
        [],
        -1,
    ],
)
def test_an_answer_with_no_sign_of_success_is_unknown(name, body):
    assert outcome(name, body) == "unknown"


@pytest.mark.parametrize(
    "body",
    [
        {"data": None, "errors": [{"message": "Cannot return null.", "path": ["refundCreate", "refund"]}]},
        {"refund_id": "R1", "email_result": {"status": "failed"}},
        {"refund": "R1", "notifications": [{"status": "failed"}]},
        {"return_code": "FAIL", "return_msg": "SYSTEMERROR"},
        {"success": False, "error": "Something went wrong"},
        {"success": False, "error": "Zeitüberschreitung bei der Bank"},
        {"success": False, "message": "No answer from the bank"},
        {"success": False, "refund_id": "R1"},
        {"success": False, "code": 504},
        {"success": False, "error": "Invalid response from bank"},
    ],
)
def test_an_error_that_may_have_come_after_the_payment_is_no_failure(body):
    assert outcome(REFUND, body) == "unknown"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (REFUND, {"id": "216749f7", "статус": "в обработке"}),
        (REFUND, {"id": 45, "durum": "reddedildi"}),
        (REFUND, {"id": "rf_13", "stage": "risk_screening"}),
        (REFUND, {"refund_id": "R1", "aprobado": False}),
        (REFUND, {"refund_id": "R1", "note": "en attente"}),
        (REFUND, {"refund_id": "R1", "approved_at": None}),
        (REFUND, {"resultCode": "0000", "resultMsg": "请求成功", "bizCode": "B1021"}),
        (REFUND, {"code": 0, "msg": "success", "data": {"refundNo": "TK1", "auditStatus": 0}}),
        (REFUND, {"message": "Successfully passed to our finance team"}),
        (REFUND, {"msg": "转人工成功"}),
        (CANCEL, {"status": "ok", "cancelled_items": ["sku-1"], "skipped_items": ["sku-2"]}),
        (CANCEL, {"message": "Success. We will cancel your order soon."}),
        (CANCEL, {"success": True, "message": "Your order will be cancelled"}),
        (ADDRESS, {"success": True, "message": "We have asked the carrier to redirect the parcel."}),
        (ADDRESS, {"order_id": "1001", "zip": "10001", "street": "1 Main St", "statut": "refusé"}),
        (RETURN, {"code": 0, "data": {"id": "H1", "state": "候补"}}),
        (RETURN, {"return": {"id": "gid://shop/Return/9", "status": "REQUESTED"}}),
        (RETURN, {"message": "Return request submitted"}),
        (REFUND, {"code": 0, "msg": "E1021"}),
        (REFUND, {"id": "r1", "status": "completed", "fehler": "E102"}),
        (REFUND, {"id": "abc1", "name": "PaymentError"}),
        (CANCEL, {"message": "Order completed"}),
        (CANCEL, {"msg": "订单已完成"}),
        (ADDRESS, {"message": "Order has been delivered"}),
        (ADDRESS, {"message": "0 rows updated"}),
        (TICKET, {"trace_id": "abc1"}),
        (TICKET, {"id": 44, "esito": "KO"}),
    ],
)
def test_a_sign_of_success_does_not_explain_the_rest_of_the_answer(name, body):
    assert outcome(name, body) == "unknown"
