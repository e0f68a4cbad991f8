import pytest

from tests.world import ADA

pytestmark = pytest.mark.any_database


def post(channel, body):
    return channel.client.post(f"{channel.url}messages/", body)


def test_a_summary_carries_choices_and_a_press_confirms_it(talk):
    channel = talk()
    [reply] = channel.post(f"Refund $20 on order W1000003, {ADA}").json()["replies"]
    assert [choice["label"] for choice in reply["choices"]] == ["Yes", "No"]
    assert channel.messages()[-1]["choices"] == reply["choices"]
    [done] = post(channel, {"choice": reply["choices"][0]["id"]}).json()["replies"]
    assert "I have refunded $20.00" in done["text"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"choice": "c7-1"}, "offered"), ({"choice": "c1-1", "text": "no"}, "alone"), ({}, "text")],
)
def test_a_bad_choice_is_refused_with_its_cause(talk, body, cause):
    channel = talk()
    channel.say(f"Refund $20 on order W1000003, {ADA}")
    answer = post(channel, body)
    assert (answer.status_code, len(channel.messages())) == (400, 2)
    assert cause in answer.json()["detail"]
