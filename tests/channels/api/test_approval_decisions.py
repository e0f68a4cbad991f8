import pytest

from console.demo.examples import example_source
from tests.world import ADA


@pytest.fixture
def waiting(talk, api, support):
    def cancel(order="W1000001"):
        chat = talk()
        chat.say(f"Cancel {order}, I ordered it by mistake. {ADA}", "yes")
        [approval] = (
            api(support).get(f"/api/v1/approvals/?conversation={chat.id}&status=pending").json()["results"]
        )
        return chat, approval

    return cancel


@pytest.fixture
def decide(api):
    def post(user, approval, decision="approve", headers=None, **rest):
        url = f"/api/v1/approvals/{approval['id']}/decision/"
        return api(user).post(url, {"decision": decision, **rest}, headers=headers)

    return post


def test_an_approval_names_what_rests_on_the_customers_word(waiting, world):
    source = example_source("retail")
    world.load(source.replace("{when: paid > 500,", "{when: paid > 500, unverified: [reason],"))

    assert waiting()[1]["unverified"] == ["reason"]


def test_approving_makes_one_write_and_only_then_tells_the_customer(waiting, decide, support, world):
    chat, approval = waiting()
    assert (approval["tool"], approval["arguments"]) == (
        "cancel_pending_order",
        {"order_id": "#W1000001", "reason": "ordered by mistake"},
    )
    assert world.shop.write_requests == 0
    assert decide(support, approval).json()["status"] == "approved"
    assert decide(support, approval).status_code == 409
    assert world.shop.write_requests == 1
    assert chat.messages()[-1]["text"].startswith("Order #W1000001 is cancelled")


def test_a_rejection_is_told_without_its_comment(waiting, decide, support, world):
    chat, approval = waiting()
    answer = decide(support, approval, "reject", reason="suspected_fraud", comment="looks stolen")
    assert answer.json()["status"] == "rejected"
    told = chat.messages()[-1]["text"]
    assert "not approved" in told
    assert "stolen" not in told
    assert world.shop.write_requests == 0


def test_a_large_sum_needs_two_different_people(waiting, decide, support, support2, world):
    _, approval = waiting("W1000005")
    assert decide(support, approval).json()["status"] == "pending"
    assert decide(support, approval).status_code == 403
    assert world.shop.write_requests == 0
    assert decide(support2, approval).json()["status"] == "approved"
    assert world.shop.write_requests == 1


def test_an_unknown_reason_lists_the_presets(waiting, decide, support):
    answer = decide(support, waiting()[1], "reject", reason="meh")
    assert answer.status_code == 400
    assert "against_policy" in answer.json()["detail"]


def test_the_list_filters_by_status(waiting, decide, api, support):
    first, second = waiting()[1], waiting("W1000005")[1]
    decide(support, first, "reject")

    def listed(status):
        return [
            item["id"] for item in api(support).get(f"/api/v1/approvals/?status={status}").json()["results"]
        ]

    assert (listed("rejected"), listed("pending")) == ([first["id"]], [second["id"]])
    assert sorted(listed("")) == sorted([first["id"], second["id"]])
    assert api(support).get("/api/v1/approvals/?status=open").status_code == 400
