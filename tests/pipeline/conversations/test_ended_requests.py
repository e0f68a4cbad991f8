import pytest

from tests.pipeline.conversations.visits import open_tasks, visit_after
from tests.pipeline.steps import once
from tests.traces.replay.steps import assert_everything_replays_exactly
from tests.world import ADA, SAM
from traces.why.build import explain
from turns.core.contracts.inputs import Decision
from turns.store.models import Message

RETURNED = ("return the headphones in W1000003", "gift card", "yes")
CANCELLED = ("cancel W1000002, no longer needed", "yes")
WITHDRAWN = ("cancel W1000002", "never mind")
REFUNDED = ("订单W1000007退款70元", "确认")


@pytest.mark.parametrize(
    ("script", "words", "reason"),
    [
        (RETURNED, "thanks for the return", "GOODBYE"),
        (RETURNED, "Thanks, I'll wait for the refund", "GOODBYE"),
        (RETURNED, "Perfect, the return is all I needed", "WENT_THROUGH"),
        (RETURNED, "how much do I get back from that return?", "REPORTED"),
        (CANCELLED, "thanks for the cancellation and the refund", "GOODBYE"),
        (CANCELLED, "I appreciate the quick refund", "GOODBYE"),
        (CANCELLED, "did the cancellation go through?", "WENT_THROUGH"),
        (WITHDRAWN, "did the cancellation go through?", "NOT_MADE"),
        (REFUNDED, "我的退款到哪里了", "WENT_THROUGH"),
        (REFUNDED, "那我等退款了", "WENT_THROUGH"),
    ],
)
def test_a_mention_is_answered_and_starts_nothing(script, words, reason):
    visit = visit_after(*script)
    visit.say(words)
    assert (visit.reasons[0], open_tasks(visit)) == (reason, [])


@pytest.mark.parametrize(
    ("script", "words", "task"),
    [
        (RETURNED, "Now the return of the bicycle", "return_items"),
        (RETURNED, "Thanks for the return. Now I want a refund on W1000002", "refund"),
        (RETURNED, "I want the refund for the lamp as well", "refund"),
        (WITHDRAWN, "I want the cancellation of W1000002", "cancel_order"),
        (REFUNDED, "我还要退款", "refund"),
        (REFUNDED, "我的订单W1000002可以退款吗？", "refund"),
    ],
)
def test_the_same_task_can_be_asked_for_again(script, words, task):
    visit = visit_after(*script)
    visit.say(words)
    assert open_tasks(visit) == [task]


def test_a_submitted_lead_is_not_opened_again_by_a_polite_remark(world):
    chat = world.chat("leads")
    chat.say("我想采购一批服务器", "单位在上海", "138 0013 8000", "确认")
    assert chat.say("好的，那请联系我").startswith("需求登记已经完成。")
    assert len(chat.requests) == 1


def test_stored_requests_are_reported_and_added_up(world):
    chat = world.chat()
    chat.say(f"{ADA} {RETURNED[0]}", *RETURNED[1:], *CANCELLED)
    assert chat.say("is the return confirmed?").startswith(
        "The return of Headphones from order #W1000003 went"
    )
    assert chat.say("what is the total refund?").startswith("The total back to you is $349.50:")


def test_each_sentence_of_an_outcome_or_a_total_leads_back_to_its_evidence(world):
    chat = world.chat()
    chat.say(f"{ADA} {CANCELLED[0]}", "yes", "did the cancellation go through?", "what is the total refund?")
    chat.say(WITHDRAWN[0].replace("2", "1"), "never mind", "did the cancellation go through?")
    replies = Message.objects.filter(conversation_id=chat.id, role="assistant")
    assert [chain.text for reply in replies for chain in explain(reply).sentences if not chain.unbroken] == []
    assert_everything_replays_exactly()


@pytest.mark.parametrize("news", ["Any news?", "有消息了吗？"])
@pytest.mark.parametrize("ending", ["success", "rejection", "withdrawal"])
def test_an_outcome_that_is_still_to_be_sent_is_not_repeated_as_news(world, ending, news):
    chat = world.chat()
    chat.say(f"{ADA} Refund $700 on W1000007", "yes")
    if ending == "success":
        world.swap(render=once(lambda: chat.post(news), world.ports.render))
        chat.decide()
    else:
        rejection = Decision(approval=chat.approvals[0].id, approve=False, by=SAM)
        chat.post(rejection if ending == "rejection" else "never mind")
        chat.say(news)
    assert chat.replies[-1].count("refund") == 1
