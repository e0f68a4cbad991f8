import pytest

from tests.pipeline.conversations.visits import open_tasks, visit_after
from tests.world import SAM
from turns.core.contracts.inputs import OperatorReply


def asked(words):
    script = ("refund $700 on W1000007", "yes") if words.isascii() else ("订单W1000007退款700元", "确认")
    visit = visit_after(*script)
    visit.take(OperatorReply(text="Why?", by=SAM, approval=visit.rehearsal.approvals[0].id))
    return visit


@pytest.mark.parametrize(
    "answer",
    [
        "It came with order W1000002",
        "W1000002",
        "No, $80",
        "They offered to exchange it but I refused",
        "I would have returned it, but the box is gone",
        "The shop quoted $80, I just want my refund",
        "I will send photos of order W1000002 too",
        "wrong colour",
        "是和订单W1000002一起送来的",
        "不是，维修店报价80元",
        "我之前找过人工客服",
        "屏幕裂了，修了200元，我要退款",
    ],
)
def test_an_answer_is_left_to_the_approver_however_often_it_comes(answer):
    visit = asked(answer)
    before = visit.rehearsal.approvals
    for _ in range(2):
        visit.say(answer)
        assert visit.reasons == ["ANSWER_HEARD"]
    assert (visit.rehearsal.approvals, open_tasks(visit)) == (before, ["refund"])


@pytest.mark.parametrize(
    "words",
    [
        "Just refund $300 then",
        "Sorry, the order number is W1000003",
        "It works now, so I don't need the refund",
        "The refund is no longer needed",
        "I'd rather exchange it instead",
        "那就退款300元",
        "说错了，订单号是W1000003",
        "算了，不退了",
    ],
)
def test_a_clear_change_or_withdrawal_ends_the_approval(words):
    visit = asked(words)
    visit.say(words)
    assert not visit.rehearsal.approvals


@pytest.mark.parametrize(
    "words", ["The repair was $80. Also cancel order W1000002", "修了80元。另外帮我取消订单W1000002"]
)
def test_another_request_beside_the_answer_leaves_the_approval_as_it_is(words):
    visit = asked(words)
    before = visit.rehearsal.approvals
    visit.say(words)
    assert (visit.rehearsal.approvals, open_tasks(visit)) == (before, ["cancel_order", "refund"])
