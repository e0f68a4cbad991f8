"""People typing freely, in both examples."""

import pytest

from tests.pipeline.steps import awaiting, events, refund, refunded, values
from tests.world import ADA

pytestmark = pytest.mark.any_database

LEAD = "想采购一批服务器，我们单位在上海，电话13800138000"


def lead(world):
    chat = world.chat("leads")
    assert "确认提交吗" in chat.say(LEAD)
    return chat


def test_several_things_in_one_message(world):
    reply = world.chat().say(f"I'm {ADA}, please cancel w1000002, I ordered it by mistake")
    assert reply.startswith("Shall I cancel order #W1000002 (ordered by mistake) and refund $89.50?")

    chat = lead(world)
    assert values(chat.state) == {"organization_region": "上海", "phone": "13800138000"}
    assert values(chat.requests[0]) == {"need": "一批服务器"}


def test_a_value_given_early_is_not_asked_for(world):
    chat = world.chat()
    chat.say("W1000002", ADA)
    assert "shows as pending" in chat.say("where is my order?")

    chat = world.chat("leads")
    chat.say("我的电话是13800138000", "想采购一批服务器")
    assert "确认提交吗" in chat.say("上海")


def test_a_change_of_mind_replaces_the_value_and_is_confirmed_afresh(world):
    chat = refund(world, 200)
    assert chat.say("actually make it $150") == "Shall I refund $150.00 on order #W1000003?"
    chat.say("yes")
    assert refunded(world) == [150]

    chat = lead(world)
    assert "单位在北京" in chat.say("不对，我们单位在北京")
    chat.say("确认")
    assert [effect.arguments["organization_region"] for effect in world.crm.ledger] == ["北京"]


def test_a_denied_summary_can_be_come_back_to(world):
    chat = refund(world, 200)
    chat.say("no", "make it $150")
    assert "Shall I refund $200.00" in chat.say("make it $200")


def test_saying_all_of_it_again_keeps_a_confirmation_of_the_same_amount(world):
    chat = awaiting(world, 900)
    chat.say("in full")
    assert [record.status for record in chat.approvals] == ["pending"]


def test_a_second_request_and_back_keeps_each_requests_values_apart(world):
    chat = refund(world, 200)
    reply = chat.say("also where is W1000002?")

    assert reply.index("#W1000002") < reply.index("Shall I refund $200.00 on order #W1000003?")
    assert [values(request) for request in chat.requests] == [
        {"order_id": "#W1000003", "amount": "200.00"},
        {"order_id": "#W1000002"},
    ]
    parts = chat.traces[-1].stages.spoken[0].parts
    assert [(part.purpose, part.scope) for part in (parts[0], parts[-1])] == [
        ("report", "r2"),
        ("confirm", "r1"),
    ]


def test_an_amount_does_not_leak_into_the_next_refund(world):
    chat = refund(world, 200)
    chat.say("yes")
    assert "How much" in chat.say("I want a refund on W1000007")


def test_a_second_lead_reuses_the_contact_but_not_the_need(world):
    chat = lead(world)
    chat.say("确认", "我还想采购十台打印机", "确认")
    assert [effect.arguments["need"] for effect in world.crm.ledger] == ["一批服务器", "十台打印机"]


@pytest.mark.parametrize(
    ("start", "never_mind", "yes"), [(refund, "never mind", "yes"), (lead, "算了", "确认")]
)
def test_never_mind_ends_the_request_for_good(world, start, never_mind, yes):
    chat = start(world)
    chat.say(never_mind, yes)
    assert chat.requests[0].lifecycle == "withdrawn"
    assert world.shop.ledger == world.crm.ledger == []


@pytest.mark.parametrize(
    ("start", "question", "answer"),
    [(refund, "how long do refunds take?", "5 to 7 business days"), (lead, "你们几点上班？", "周一至周五")],
)
def test_a_side_question_is_answered_and_the_summary_put_again(world, start, question, answer):
    chat = start(world)
    summary = chat.replies[-1]
    reply = chat.say(question)
    assert answer in reply
    assert reply.endswith(summary)


@pytest.mark.parametrize(
    ("start", "plea", "yes"), [(refund, "I want a human", "yes"), (lead, "转人工", "确认")]
)
def test_asking_for_a_person_hands_over_and_the_assistant_falls_silent(world, start, plea, yes):
    chat = start(world)
    assert chat.say(plea)
    assert (chat.state.control, chat.state.control_reason) == ("person", "PERSON_REQUESTED")
    assert chat.say(yes) == ""
    assert world.shop.ledger == world.crm.ledger == []


@pytest.mark.parametrize("start", [refund, lead])
def test_the_third_misunderstanding_in_a_row_hands_over(world, start):
    chat = start(world)
    chat.say("@@@", "###")
    assert chat.state.control == "assistant"
    chat.say("%%%")
    assert chat.state.control_reason == "NOT_UNDERSTOOD"


@pytest.mark.parametrize(
    ("playbook", "opening", "refrain"),
    [
        ("retail", "cancel my order", "cancel my order"),
        ("retail", "cancel my order", "yes"),
        ("retail", "cancel my order", "li.wei"),
        ("retail", "cancel my order", "nobody@example.com"),
        ("retail", f"cancel my order, {ADA}", "W2000001"),
        ("retail", f"refund W1000003, {ADA}", "$4000"),
        ("retail", f"refund $20 on W1000003, {ADA}", "maybe"),
        ("leads", "想采购一批服务器", "你好"),
        ("leads", LEAD, "再看看吧"),
    ],
)
def test_it_never_loops(world, playbook, opening, refrain):
    chat = world.chat(playbook)
    chat.say(opening, *[refrain] * 4)
    assert chat.state.control == "person"


def test_a_declined_phone_is_never_asked_for_again(world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器")
    assert "微信" in chat.say("我们单位在上海，电话就不留了")
    assert "电话" not in chat.say("abc_12345")
    assert chat.state.slots["phone"].status == "declined"
    assert chat.state.permissions == {}


def test_a_number_with_dont_call_keeps_the_number_and_forbids_the_call(world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器，我们单位在上海")
    assert "不要来电" in chat.say("13800138000，但别给我打电话")
    assert "PERMISSION_REFUSED" in [part.reason for part in chat.traces[-1].stages.spoken[0].parts]
    assert (chat.state.slots["phone"].status, events(chat, "decline")) == ("valid", [])

    chat.say("确认")
    [effect] = world.crm.ledger
    assert (effect.arguments["phone"], effect.arguments["may_call"]) == ("13800138000", False)


def test_an_impossible_amount_taken_back_leaves_the_earlier_one(world):
    chat = refund(world, 200)
    assert "can't refund more than $900.00" in chat.say("make it 4,000")
    chat.say("never mind", "yes")

    [refused] = events(chat, "refuse_value")
    assert (refused.value, refused.reason) == ("4000.00", "MORE_THAN_WAS_PAID")
    assert refunded(world) == [200]


def test_half_an_email_overwrites_nothing_and_is_asked_for_again(world):
    chat = world.chat()
    question = chat.say("refund $200 on order W1000003")
    assert chat.say("li.wei").endswith(question)
    assert values(chat.state) == {}
    assert values(chat.requests[0]) == {"order_id": "#W1000003", "amount": "200.00"}
