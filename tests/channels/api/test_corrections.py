import pytest

from tests.world import ADA
from turns.store.models import Input

pytestmark = pytest.mark.any_database


@pytest.fixture
def correct(api, supervisor):
    def post(chat, *changes, **rest):
        body = {
            "base_version": chat.state()["state_version"],
            "reason": "misheard",
            "changes": changes,
            **rest,
        }
        return api(supervisor).post(f"{chat.url}corrections/", body)

    return post


def test_a_correction_is_a_new_version_and_the_old_one_reads_as_before(talk, correct):
    chat = talk("leads")
    chat.say("我们单位在上海，电话就不留了")
    before = chat.state()["state_version"]
    old = chat.state(f"versions/{before}/")
    answer = correct(chat, {"slot": "organization_region", "value": "杭州"})
    assert (answer.status_code, answer.json()["state_version"]) == (201, before + 1)
    new = chat.state(f"versions/{before + 1}/")
    assert new["slots"]["organization_region"]["value"] == "杭州"
    assert {"type": "correct"} in new["events"]
    assert chat.state(f"versions/{before}/") == old


def test_a_request_slot_is_corrected_by_scope_and_cleared_by_null(talk, correct):
    chat = talk()
    chat.say(f"Refund $40 on W1000003, {ADA}")
    scope = chat.state()["requests"][0]["scope"]
    correct(chat, {"scope": scope, "slot": "amount", "value": 45.5})
    assert chat.messages()[-1]["text"] == "Shall I refund $45.50 on order #W1000003?"
    correct(chat, {"scope": scope, "slot": "amount", "value": None})
    assert chat.state()["requests"][0]["slots"]["amount"] == {"status": "unknown", "value": None}


@pytest.mark.parametrize(
    ("change", "rest", "status", "cause"),
    [
        ({"slot": "email", "value": ADA}, {"base_version": 0}, 409, "at version 1"),
        ({"slot": "email", "value": "li.wei"}, {}, 422, "email: "),
        ({"slot": "colour", "value": "red"}, {}, 422, "no slot colour"),
        ({"slot": "amount", "value": "5"}, {}, 422, "scope"),
        ({"slot": "amount", "value": "5", "scope": "r9"}, {}, 422, "No request with"),
        ({"slot": "amount", "value": "-5", "scope": "r1"}, {}, 422, "amount: "),
        ({"slot": "email", "value": [[ADA]]}, {}, 400, "changes.0.value"),
        ({"slot": "email", "value": "a\0"}, {}, 400, "Null"),
        ({"slot": "email"}, {}, 400, "value: This field is required"),
        ({"slot": "email", "value": ADA}, {"reason": " "}, 400, "reason: "),
    ],
)
def test_a_bad_correction_names_its_cause_and_changes_nothing(talk, correct, change, rest, status, cause):
    chat = talk()
    chat.say("I want a refund")
    answer = correct(chat, change, **rest)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert (chat.state()["state_version"], Input.objects.count()) == (1, 1)


def test_a_slot_is_marked_as_declined_and_a_permission_is_set(talk, correct):
    chat = talk("leads")
    chat.say("我们单位在上海")
    [permission, *_] = chat.state()["permissions"]
    correct(chat, {"slot": "phone", "value": None, "declined": True}, permissions={permission: False})
    assert chat.state()["slots"]["phone"]["status"] == "declined"
    assert chat.state()["permissions"][permission] is False


def test_a_confirmation_is_withdrawn_and_a_misread_request_is_replaced(talk, correct):
    chat = talk()
    chat.say(f"Refund $700 on W1000003, {ADA}")
    chat.say("yes")
    assert correct(chat, unconfirm=["r1"]).status_code == 201
    assert chat.state()["requests"][0]["phase"] == "confirming"
    assert correct(chat, close=["r1"], start="cancel_order").status_code == 201
    requests = [(each["task"], each["lifecycle"]) for each in chat.state()["requests"]]
    assert requests == [("refund", "withdrawn"), ("cancel_order", "open")]


@pytest.mark.parametrize(
    ("rest", "status", "cause"),
    [
        ({}, 400, "at least one"),
        ({"changes": [{"slot": "email", "value": ADA, "declined": True}]}, 400, "must be null"),
        ({"permissions": {"fly": True}}, 422, "fly"),
        ({"close": ["r9"]}, 422, "r9"),
        ({"start": "fly"}, 422, "fly"),
    ],
)
def test_a_correction_must_name_something_that_exists(talk, correct, rest, status, cause):
    answer = correct(talk(), **rest)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_closed_request_is_corrected_in_the_slots_that_it_had(talk, correct):
    chat = talk()
    for text in (f"Refund $40 on W1000007, {ADA}", "yes"):
        chat.say(text)
    assert correct(chat, {"scope": "r1", "slot": "reason", "value": "no longer needed"}).status_code == 422
    assert correct(chat, {"scope": "r1", "slot": "amount", "value": "30"}).status_code == 201
    assert chat.state()["requests"][0]["slots"]["amount"]["value"] == "30.00"
