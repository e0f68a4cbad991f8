from contextlib import closing
from urllib.parse import parse_qs

import pytest

from tests.adapters.tools import tutorial
from tests.adapters.tools.scripted import answer, drop
from turns.adapters.tools import HttpTools
from turns.core.playbook.loader import parse_playbook

TOOLS = parse_playbook(tutorial.PLAYBOOK).tools
CREDIT = ("credit_member", TOOLS["credit_member"], {"member_id": "M-1042", "amount": "19.90"}, "k1")
TOKEN = answer(200, {"access_token": "billing-token"})


@pytest.fixture
def billing(server):
    with closing(HttpTools(tutorial.settings(server))) as tools:
        yield tools


def hits(*records):
    return answer(
        200, {"hits": [{"no": "CR-7", "client_ref": key, "state": state} for key, state in records]}
    )


def test_the_read_keeps_no_bank_details(server, billing):
    server.will(
        TOKEN, answer(200, {"member": {"state": "active", "email": "kim@example.com", "iban": "XX00"}})
    )
    assert billing.call("get_member", TOOLS["get_member"], {"member_id": "M-1042"}).result == {
        "state": "active",
        "email": "kim@example.com",
    }
    assert [arrival.target for arrival in server.arrivals] == ["/oauth/token", "/v2/members/M-1042"]


def test_a_credit_is_booked_in_cents_with_its_key(server, billing):
    server.will(TOKEN, answer(200, {"result": "booked", "credit": {"no": "CR-7"}}))
    observation = billing.call(*CREDIT)
    assert (observation.status, observation.result) == ("success", {"number": "CR-7"})
    sent = server.arrivals[1]
    assert (sent.target, sent.headers["Authorization"]) == (
        "/v2/members/M-1042/credits",
        "Bearer billing-token",
    )
    assert parse_qs(sent.body.decode()) == {
        "credit[cents]": ["1990"],
        "credit[currency]": ["EUR"],
        "client_ref": ["k1"],
    }


def test_a_denial_with_status_200_is_a_failure(server, billing):
    server.will(TOKEN, answer(200, {"result": "denied", "why": "Account frozen."}))
    observation = billing.call(*CREDIT)
    assert (observation.status, observation.error) == ("failure", "Account frozen.")


@pytest.mark.parametrize(
    ("search", "status"),
    [
        (hits(("k10", "denied"), ("k1", "booked")), "success"),
        (hits(("k1", "denied")), "failure"),
        (hits(("k1", "queued")), "unknown"),
        (hits(("k10", "booked")), "unknown"),
        (hits(("k1", "denied"), ("k1", "booked")), "unknown"),
        (hits(), "unknown"),
        (answer(200, {}), "unknown"),
        (answer(400, {"error": "Bad search."}), "unknown"),
    ],
)
def test_a_lost_answer_is_settled_only_by_its_own_record(server, billing, search, status):
    server.will(TOKEN, drop, search)
    assert billing.call(*CREDIT).status == "unknown"
    found = billing.look_up(*CREDIT)
    assert (found.status, found.result) == (status, {"number": "CR-7"} if status == "success" else None)
    assert [arrival.target for arrival in server.arrivals[2:]] == ["/v2/credits?search=k1"]
