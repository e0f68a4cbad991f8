from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx2
import pytest

from console.demo.backends import Response, Shop, serve
from tests.console.demo.backends.calls import CANCEL, REFUND, answer, get, post


def test_a_key_quoted_or_bare_gets_its_first_answer_again():
    with serve(Shop.sample()) as server:
        first = answer(post(server, "issue_refund", REFUND, '"a/b c"'))
        respelt = b'{"amount":100.00, "order_id":"#W1000003"}'
        assert answer(post(server, "issue_refund", key="a/b c", content=respelt)) == first
        assert answer(get(server, "receipts/a%2Fb%20c")) == first
        assert [entry.key for entry in server.ledger] == ["a/b c"]
        assert server.write_requests == 2


def test_a_failure_is_repeated_even_when_the_write_would_now_succeed():
    shop = Shop.sample()
    shop.orders["#W1000001"]["status"] = "processed"
    with serve(shop) as server:
        first = answer(post(server, "cancel_pending_order", CANCEL, "k"))
        shop.orders["#W1000001"]["status"] = "pending"
        assert first[0] == 422
        assert answer(post(server, "cancel_pending_order", CANCEL, "k")) == first
        assert server.ledger == []


def test_a_key_cannot_be_used_for_another_body():
    with serve(Shop.sample()) as server:
        first = answer(post(server, "issue_refund", REFUND, "k"))
        assert post(server, "issue_refund", REFUND | {"amount": 101}, "k").status_code == 422
        assert answer(get(server, "receipts/k")) == first
        assert len(server.ledger) == 1


def test_a_receipt_is_not_changed_by_later_writes():
    with serve(Shop.sample()) as server:
        change = {"order_id": "#W1000001", "payment_method_id": "paypal_1001"}
        post(server, "modify_pending_order_payment", change, "k")
        assert post(server, "cancel_pending_order", CANCEL, "later").is_success
        assert get(server, "receipts/k").json()["status"] == "pending"


def test_a_stored_not_found_differs_from_an_unknown_key():
    with serve(Shop.sample()) as server:
        post(server, "issue_refund", REFUND | {"order_id": "#W9"}, "k")
        assert answer(get(server, "receipts/k")) == (404, {"error": "There is no order #W9."})
        assert answer(get(server, "receipts/other")) == (404, {})


def test_without_deduplication_each_repeat_takes_effect_and_the_receipt_is_the_first():
    with serve(Shop.sample(), deduplicates=False) as server:
        first, second = (post(server, "issue_refund", REFUND, "k").json() for _ in range(2))
        assert first["refund_id"] != second["refund_id"]
        assert len(server.ledger) == 2
        assert get(server, "receipts/k").json() == first


def test_a_write_that_is_still_running_has_no_receipt_and_refuses_its_repeat():
    arrived, release = Event(), Event()

    def hold_the_first(request, proceed):
        if not arrived.is_set():
            arrived.set()
            release.wait(10)
        return proceed()

    with serve(Shop.sample(), around=hold_the_first) as server, ThreadPoolExecutor() as pool:
        first = pool.submit(post, server, "issue_refund", REFUND, "k")
        assert arrived.wait(10)
        assert [post(server, "issue_refund", REFUND, "k").status_code for _ in range(2)] == [409, 409]
        assert post(server, "issue_refund", REFUND | {"amount": 1}, "k").status_code == 422
        assert answer(get(server, "receipts/k")) == (404, {})
        release.set()
        assert answer(first.result()) == answer(get(server, "receipts/k"))
        assert len(server.ledger) == 1


def test_racing_refunds_never_give_back_more_than_was_paid():
    with serve(Shop.sample()) as server, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: post(server, "issue_refund", REFUND, f"key-{n // 2}"), range(40)))
        assert len(server.ledger) == len({entry.key for entry in server.ledger}) == 9


@pytest.mark.parametrize("commits", [True, False])
def test_a_retry_after_a_dropped_connection_makes_one_effect(commits):
    seen = []

    def drop_the_first(request, proceed):
        seen.append((request.method, request.tool, request.key, request.is_write))
        if len(seen) > 1:
            return proceed()
        if commits:
            proceed()
        return None

    with serve(Shop.sample(), around=drop_the_first) as server:
        with pytest.raises(httpx2.TransportError):
            post(server, "issue_refund", REFUND, "k")
        assert get(server, "receipts/k").is_success is commits
        assert post(server, "issue_refund", REFUND, "k").is_success
        assert len(server.ledger) == 1
    assert seen[:2] == [("POST", "issue_refund", "k", True), ("GET", "receipts", "k", False)]


def test_a_failure_after_committing_leaves_the_true_receipt():
    def fail_after(request, proceed):
        response = proceed()
        return Response(500, {"error": "down"}) if request.is_write else response

    with serve(Shop.sample(), around=fail_after) as server:
        assert post(server, "issue_refund", REFUND, "k").status_code == 500
        assert get(server, "receipts/k").json()["amount"] == 100
