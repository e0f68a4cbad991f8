"""What customers really type, through the pipeline and with no model."""

import pytest

from tests.world import ADA

CANCEL = f"cancel W1000001, ordered by mistake, {ADA}"
REFUND = f"refund $700 on W1000003, {ADA}"
LEAD = "想买打印机，单位在上海，电话13800138000"


@pytest.mark.parametrize(
    ("asked", "chatter"),
    [
        (CANCEL, ["I don't need it anyway", "I want my money back", "never mind the wait"]),
        (CANCEL, ["I changed my mind about the lamp", "how long will that take?", "I'll leave it with you"]),
        (REFUND, ["I need the full amount by friday", "no rush", "ok I'll wait"]),
    ],
)
def test_chatter_leaves_an_approval_waiting_and_says_so(world, asked, chatter):
    chat = world.chat()
    chat.say(asked, "yes")
    for text in chatter:
        assert chat.say(text).endswith("still waiting for a colleague's review. I'll let you know here."), (
            text
        )
    assert [approval.status for approval in chat.approvals] == ["pending"]


@pytest.mark.parametrize(
    "text", ["never mind the cancellation", "I changed my mind", "I changed my mind about the order"]
)
def test_a_real_change_of_mind_still_withdraws(world, text):
    chat = world.chat()
    assert "I won't go ahead with the cancellation" in chat.say(CANCEL, "yes", text)
    assert chat.approvals[0].status != "pending"


@pytest.mark.parametrize(
    ("playbook", "messages", "expected"),
    [
        ("retail", [CANCEL, "yes, thank you for your help"], "needs a colleague's review"),
        ("retail", [CANCEL, "yes I'm sure, get on with it"], "needs a colleague's review"),
        ("retail", [CANCEL, "I already said yes"], "needs a colleague's review"),
        ("retail", [CANCEL, "I never said yes"], "Shall I cancel"),
        ("retail", [CANCEL, "no", "actually yes"], "Shall I cancel"),
        ("retail", [CANCEL, "yes", "actually it's that I don't need it"], "(no longer needed)"),
        ("retail", ["I want to return my order"], "e-mail address"),
        ("retail", ["I want to exchange it"], "e-mail address"),
        ("retail", [f"where is W1000007? {ADA}", "refund $5000 on it"], "can't refund more than $3,200.00"),
        (
            "retail",
            [f"I no longer need order W1000002, {ADA}", "cancel please"],
            "#W1000002 (no longer needed)",
        ),
        ("retail", [f"refund W1000003 {ADA}", "7*7"], "can't tell exactly which amount"),
        ("leads", ["你好", "有没有工业机器人", "上海，13800138000"], "需求是工业机器人，"),
        ("leads", ["想找人做个小程序，单位在厦门，电话13800138000"], "需求是做个小程序，"),
        ("leads", [f"{LEAD}，微信 tomlee01", "对"], "已提交"),
        ("leads", [LEAD, "对的对的，没问题，麻烦尽快联系我"], "已提交"),
        ("leads", [LEAD, "可以的，等你们电话"], "已提交"),
        ("leads", [LEAD, "可以，等你们电话联系以后再提交"], "确认提交吗"),
        ("leads", [LEAD, "对", "什么时候联系我？"], "联系时间"),
    ],
)
def test_the_reply_fits_what_was_said(world, playbook, messages, expected):
    assert expected in world.chat(playbook).say(*messages)
