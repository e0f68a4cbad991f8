import json
from datetime import timedelta

from tests.channels.delivery.conftest import configure, hook, receiver  # noqa: F401
from tests.guarded import refunds
from turns.channels.agent import proposals

REFUND = {"tool": "issue_refund", "arguments": {"order_id": "#W1000003", "amount": 25}}
DONE = "I have refunded $25.00 on order #W1000003."


def test_a_call_is_confirmed_polled_and_reported(world, guarded, hook):  # noqa: F811
    agent, url = guarded.agent, guarded.url
    assert agent.get(url).json()["control_mode"] == "agent"
    call = agent.post(f"{url}calls/", REFUND).json()
    assert (call["status"], call["result"]) == ("awaiting_confirmation", None)
    veto = agent.post(f"{url}replies/", {"text": DONE, "anyway": True}).json()
    assert (veto["verdict"], veto["findings"][0]["check"], "message" in veto) == ("veto", "completion", False)

    guarded.messages()
    guarded.say("yes")

    ended = agent.get(f"{url}calls/{call['id']}/").json()
    assert (ended["status"], ended["reasons"], len(refunds(world))) == ("succeeded", [], 1)
    assert agent.post(f"{url}replies/", {"text": DONE}).json()["message"]["text"] == DONE
    events = [json.loads(each.body) for each in hook.received]
    assert [(x["data"]["id"], x["data"]["status"]) for x in events if x["type"] == "call.ended"] == [
        (call["id"], "succeeded")
    ]


def test_the_agent_can_neither_speak_as_the_customer_nor_deliver_a_summary(world, guarded):
    agent, url = guarded.agent, guarded.url
    agent.post(f"{url}calls/", REFUND)

    assert agent.post(f"{url}messages/", {"text": "yes"}).json()["code"] == "AGENT_KEY"
    assert agent.post(f"{url}identity/", {"identity": {"email": "a@example.com"}}).status_code == 403
    assert len(agent.get(f"{url}messages/").json()["results"]) == 1
    guarded.say("yes")
    assert refunds(world) == []


def test_the_agents_key_reaches_no_other_conversation(world, guarded):
    other = f"/api/v1/conversations/{world.chat().id}/"

    answers = [guarded.agent.get(other + route) for route in ("", "messages/", "versions/0/", "tools/")]
    answers += [
        guarded.agent.post(f"{other}calls/", REFUND),
        guarded.agent.post(f"{other}replies/", {"text": "Hi"}),
    ]

    assert [answer.status_code for answer in answers] == [403] * 6


def test_calls_are_rate_limited(world, guarded, monkeypatch):
    monkeypatch.setattr(proposals, "RATE", 2)

    answers = [guarded.agent.post(f"{guarded.url}calls/", REFUND) for _ in range(3)]

    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "60"
    world.time += timedelta(seconds=60)
    assert guarded.agent.post(f"{guarded.url}calls/", REFUND).status_code == 200


def test_a_call_that_is_still_queued_can_be_polled(world, guarded):
    world.eager = False

    queued = guarded.agent.post(f"{guarded.url}calls/?wait=0", REFUND)
    world.settle()

    assert (queued.status_code, queued.json()["status"]) == (202, "unknown")
    assert (
        guarded.agent.get(f"{guarded.url}calls/{queued.json()['id']}/").json()["status"]
        == "awaiting_confirmation"
    )
    assert [guarded.agent.get(f"{guarded.url}calls/{id}/").status_code for id in ("call_1", "x")] == [
        404,
        404,
    ]


def test_arguments_that_cannot_be_stored_are_refused(guarded):
    for arguments in (
        "[]",
        '{"a": 1e999}',
        r'{"a": ["\u0000"]}',
        r'{"a": "\ud800"}',
        json.dumps({"a": "x" * 20_000}),
    ):
        body = f'{{"tool": "issue_refund", "arguments": {arguments}}}'
        answer = guarded.agent.post(f"{guarded.url}calls/", body, content_type="application/json")
        assert (answer.status_code, answer.json()["detail"][:9]) == (400, "arguments"), arguments


def test_the_tools_are_described_from_the_playbook(guarded):
    tools = {each["name"]: each for each in guarded.agent.get(f"{guarded.url}tools/").json()["results"]}

    cancel, exchange = tools["cancel_pending_order"], tools["exchange_delivered_order_items"]
    assert cancel["parameters"]["properties"]["reason"]["enum"] == ["no longer needed", "ordered by mistake"]
    assert exchange["parameters"]["properties"]["new_item_ids"]["type"] == "array"
    assert (cancel["read_only"], tools["get_order_details"]["read_only"]) == (False, True)
    assert tools["get_user_details"]["parameters"]["required"] == []
    assert "transfer_to_human_agents" in tools


def test_the_conversation_does_not_show_the_agent_that_another_customers_record_exists(guarded):
    for order in ("#W2000001", "#W9999999"):
        guarded.agent.post(
            f"{guarded.url}calls/", {"tool": "get_order_details", "arguments": {"order_id": order}}
        )

    assert [each["lifecycle"] for each in guarded.agent.get(guarded.url).json()["requests"]] == ["failed"] * 2
