"""A typed yes while older replies may still arrive. The channels' tests show when that is."""

import pytest

from console.demo.examples import example_source
from tests.guarded import Guarded
from tests.pipeline.steps import refund, refunded
from turns.channels.delivery.receipts import record_fetched
from turns.store import inputs
from turns.store.models import Message

LEAD = "想采购一批服务器，我们单位在上海，电话13800138000"


@pytest.fixture
def late(monkeypatch):
    return lambda count: monkeypatch.setattr(inputs, "count_late_replies", lambda conversation: count)


def with_a_summary(world, by_agent):
    if not by_agent:
        return refund(world, 25)
    chat = Guarded(world)
    chat.refund(25)
    return chat


@pytest.mark.parametrize("by_agent", [False, True])
def test_the_customer_is_told_why_and_the_next_yes_counts(world, late, by_agent):
    chat = with_a_summary(world, by_agent)
    late(1)

    assert "out of order, so I need to ask again. Shall I refund $25.00" in chat.say("yes")
    assert refunded(world) == []
    chat.say("yes")
    assert refunded(world) == [25]


@pytest.mark.parametrize("by_agent", [False, True])
def test_a_person_takes_over_instead_of_asking_a_fourth_time(world, late, by_agent):
    chat = with_a_summary(world, by_agent)
    late(5)

    reply = chat.say("yes", "yes", "yes")
    assert ("colleague" in reply, "ask again" in reply) == (True, False)
    assert (chat.state.control, refunded(world)) == ("person", [])


def test_an_agents_reply_in_between_takes_no_further_yes(world, late):
    chat = with_a_summary(world, by_agent=True)
    late(1)
    chat.say("yes")
    assert not chat.draft("Thank you.")
    record_fetched(Message.objects.all())
    chat.say("yes")

    assert refunded(world) == [25]


@pytest.fixture
def lead(world):
    """Its playbook asks whether it may call."""
    source = example_source("leads").replace("[phone, wechat]}]", "[phone, wechat]}, call]")
    world.load(source.replace("label: 电话联系", "label: 电话联系\n    ask: 可以给您打电话吗？"))
    return world.chat("leads")


@pytest.mark.parametrize(
    ("answers", "granted"),
    [(["可以"], []), (["可以", "可以"], [True]), (["可以给我打电话"], [True]), (["不要"], [False])],
)
def test_only_a_bare_yes_to_a_permission_is_asked_for_again(lead, late, answers, granted):
    lead.say(LEAD)
    late(1)

    assert ("再问您一次。可以给您打电话吗" in lead.say(*answers)) == (not granted)
    assert [each.granted for each in lead.state.permissions.values()] == granted


def test_a_yes_grants_no_permission_whose_question_was_not_delivered(lead):
    lead.act(LEAD)

    assert (lead.act("可以"), lead.state.permissions) == ("QUESTION_NOT_SEEN", {})
