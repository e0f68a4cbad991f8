import pytest

from tests.world import ADA
from turns.channels.api import pagination
from turns.pipeline import submit
from turns.store.models import Conversation, Input


def test_a_message_is_answered_with_its_turn_and_replies(talk):
    chat = talk()
    answer = chat.post("I want to cancel my order").json()
    [reply] = answer["replies"]
    assert reply["text"] == "Which e-mail address is on your account?"
    assert [(m["role"], m["turn"]) for m in chat.messages()] == [
        ("customer", answer["turn"]),
        ("assistant", answer["turn"]),
    ]
    assert chat.messages()[1]["id"] == reply["id"]


def test_the_wait_includes_the_write(talk, world):
    chat = talk()
    reply = chat.say(f"Refund $40.50 on W1000003, {ADA}", "yes")
    assert reply.startswith("I have refunded $40.50 on order #W1000003.")
    assert len(world.shop.ledger) == 1


def test_the_state_shows_open_and_closed_requests_with_money_as_a_string(talk):
    chat = talk()
    chat.say(f"where is W1000002? I'm {ADA}", "I want a refund of $20")
    state = chat.state()
    assert state["control_mode"] == "assistant"
    unknown = {"status": "unknown", "value": None}
    assert state["slots"] == {
        "email": {"status": "valid", "value": ADA},
        "full_name": unknown,
        "zip": unknown,
    }
    assert [(r["task"], r["lifecycle"], r["slots"]) for r in state["requests"]] == [
        (
            "order_status",
            "completed",
            {"order_id": {"status": "valid", "value": "#W1000002"}, "listed_order": unknown},
        ),
        (
            "refund",
            "open",
            {
                "order_id": unknown,
                "listed_order": unknown,
                "amount": {"status": "valid", "value": "20.00"},
            },
        ),
    ]


def test_a_declined_slot_and_a_refused_permission_are_shown_apart(talk):
    declined, forbidden = talk("leads"), talk("leads")
    assert "微信" in declined.say("我们单位在上海，电话就不留了")
    forbidden.say("我的手机是138 0013 8000，但是别给我打电话")
    assert declined.state()["slots"]["phone"] == {"status": "declined", "value": None}
    assert declined.state()["permissions"] == {"call": None}
    assert forbidden.state()["slots"]["phone"] == {"status": "valid", "value": "13800138000"}
    assert forbidden.state()["permissions"] == {"call": False}


def test_an_earlier_version_reads_as_it_was(talk):
    chat = talk()
    chat.say("cancel my order")
    then = chat.state()
    chat.say("never mind")
    old = chat.state(f"versions/{then['state_version']}/")
    assert "open" in [event["type"] for event in old.pop("events")]
    assert old == then != chat.state()
    assert chat.client.get(f"{chat.url}versions/{10**30}/").status_code == 404


def test_a_turn_that_is_not_done_in_time_is_accepted_and_answered_later(talk, world):
    chat = talk()
    world.eager = False
    answer = chat.post("hello", "?wait=0")
    assert (answer.status_code, list(answer.json())) == (202, ["turn"])
    world.settle()
    assert chat.messages()[-1]["turn"] == answer.json()["turn"]


def test_a_yes_confirms_only_a_summary_that_the_channel_has_fetched(talk, world):
    chat = talk()
    world.eager = False
    chat.post(f"Refund $40 on W1000003, {ADA}", "?wait=0")
    world.settle()
    world.eager = True
    assert chat.say("yes") == "Shall I refund $40.00 on order #W1000003?"
    assert world.shop.write_requests == 0
    assert "I have refunded" in chat.say("yes")


def test_messages_are_paged_oldest_first(talk, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 3)
    chat = talk()
    chat.say("cancel my order", ADA)
    first = chat.state("messages/")
    second = chat.client.get(first["next"]).json()
    assert [m["role"] for m in first["results"] + second["results"]] == ["customer", "assistant"] * 2
    assert second["next"] is None
    assert chat.state(f"messages/?after={second['results'][-1]['id']}")["results"] == []


def test_a_backlog_is_refused_until_it_clears(talk, world, monkeypatch):
    monkeypatch.setattr(submit, "MAX_WAITING", 2)
    chat = talk()
    world.eager = False
    answers = [chat.post("hello", "?wait=0") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [202, 202, 429]
    assert answers[-1]["Retry-After"] == "1"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"text": ""}', 400, "text: The text is empty"),
        ('{"text": " \\n\\u200b"}', 400, "empty"),
        ('{"text": "' + "a" * 4001 + '"}', 400, "limit of 4000"),
        ('{"text": "' + "a" * 70_000 + '"}', 413, "64 kB"),
        ('{"text": "a\\u0000b"}', 400, "Null characters"),
        ('{"text": "a\\ud800"}', 400, "Surrogate"),
        ('{"text": 5}', 400, "must be a string"),
        ('{"text": null}', 400, "null"),
        ("{}", 400, "text: This field is required"),
        ("[]", 400, "Expected a dictionary"),
        ('{"text": ', 400, "JSON parse error"),
        ('{"text": NaN}', 400, "JSON parse error"),
        ("[" * 30_000, 400, "nested too deeply"),
        (b'{"text": "\xff"}', 400, "utf-8"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_message_names_its_cause_and_changes_nothing(talk, body, status, cause):
    chat = talk()
    answer = chat.client.post(f"{chat.url}messages/", body, content_type="application/json")
    assert (answer.status_code, answer["Content-Type"]) == (status, "application/problem+json")
    assert cause in answer.json()["detail"]
    assert not Input.objects.exists()


@pytest.mark.parametrize("wait", ["soon", "-1", "61", "nan"])
def test_a_bad_wait_is_refused_before_the_message_is_stored(talk, wait):
    answer = talk().post("hello", f"?wait={wait}")
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith("wait: ")
    assert not Input.objects.exists()


def test_an_unknown_playbook_is_named_beside_the_loaded_ones(talk, api):
    answer = api().post("/api/v1/conversations/", {"playbook": "retial"})
    assert answer.status_code == 400
    assert answer.json()["detail"] == "There is no playbook named 'retial'. Loaded playbooks: leads, retail."
    assert not Conversation.objects.exists()


def test_an_unknown_conversation_is_not_found(talk, api):
    assert api().post("/api/v1/conversations/cnv_none/messages/", {"text": "hi"}).status_code == 404
