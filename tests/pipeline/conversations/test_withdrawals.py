import pytest

from tests.guarded import Guarded
from tests.pipeline.conversations.visits import visit_after
from tests.pipeline.steps import InterceptedTools, once, refund, times_said
from turns.core.contracts.statuses import Lifecycle

CANCEL_AND_REFUND = ("cancel W1000002", "Refund $10 on W1000003")
TWO_CANCELLATIONS = ("cancel W1000002", "cancel W1000001")
TWO_REFUNDS = ("Refund $10 on W1000003", "Refund $20 on W1000007")
IN_CHINESE = ("取消订单W1000002", "订单W1000007退款70元")


def open_requests(visit):
    return [
        " ".join((request.task, *(request.slots[name].value for name in sorted(request.slots))))
        for request in visit.rehearsal.requests
        if request.lifecycle is Lifecycle.OPEN
    ]


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (CANCEL_AND_REFUND, "never mind the cancellation of order W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "never mind the cancellation I wanted for W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "never mind W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "Never mind, order W1000002", "refund 10.00 #W1000003"),
        (TWO_CANCELLATIONS, "don't cancel W1000002", "cancel_order #W1000001"),
        (TWO_CANCELLATIONS, "never mind, don't cancel W1000002", "cancel_order #W1000001"),
        (TWO_CANCELLATIONS, "forget about W1000002 but keep W1000001", "cancel_order #W1000001"),
        (TWO_REFUNDS, "never mind the $10 refund", "refund 20.00 #W1000007"),
        (IN_CHINESE, "W1000002不用取消了", "refund 70.00 #W1000007"),
        (IN_CHINESE, "W1000002算了", "refund 70.00 #W1000007"),
    ],
)
def test_a_withdrawal_ends_the_request_that_it_names_and_said_again_changes_nothing(script, words, left):
    visit = visit_after(*script, words)
    assert (visit.reasons[0], open_requests(visit)) == ("WITHDRAWN", [left])
    visit.say(words)
    assert (visit.reasons[0], open_requests(visit)) == ("NOT_MADE", [left])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (CANCEL_AND_REFUND, "never mind the return of W1000001"),
        (CANCEL_AND_REFUND, "never mind the refund on W1000001"),
        (CANCEL_AND_REFUND, "never mind the $20 refund"),
        (CANCEL_AND_REFUND, "forget the $20"),
        (CANCEL_AND_REFUND, "never mind the bicycle order"),
        (IN_CHINESE, "钢琴的订单不用管了"),
        (TWO_CANCELLATIONS, "don't cancel W1000005"),
        (TWO_CANCELLATIONS, "cancel W1000005. Actually, don't"),
        (("cancel W1000002", "I want a refund"), "never mind W1000001"),
        (IN_CHINESE, "W1000001不用取消了"),
    ],
)
def test_a_withdrawal_of_what_was_never_asked_for_says_so_and_changes_nothing(script, words):
    visit = visit_after(*script)
    before = open_requests(visit)
    visit.say(words)
    assert (visit.reasons[0], open_requests(visit)) == ("NOTHING_TO_WITHDRAW", before)


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (TWO_CANCELLATIONS, "never mind W1000002 and W1000001", []),
        (TWO_CANCELLATIONS, "never mind the cancellation of the kettle", ["cancel_order #W1000001"]),
        (CANCEL_AND_REFUND, "never mind, forget the cancellation", ["refund 10.00 #W1000003"]),
        (
            TWO_CANCELLATIONS,
            "never mind W1000002, refund $10 on W1000003",
            ["cancel_order #W1000001", "refund 10.00 #W1000003"],
        ),
        (
            TWO_CANCELLATIONS,
            "don't cancel W1000002, cancel W1000005",
            ["cancel_order #W1000001", "cancel_order #W1000005"],
        ),
        (("cancel W1000002",), "don't cancel W1000002, refund $10 on it", ["refund 10.00 #W1000002"]),
        (("cancel W1000002",), "never mind, it's W1000001", ["cancel_order #W1000001"]),
        (
            CANCEL_AND_REFUND,
            "forget W1000002, I meant W1000001",
            ["cancel_order #W1000001", "refund 10.00 #W1000003"],
        ),
        (CANCEL_AND_REFUND, "never mind the lamp order", ["refund 10.00 #W1000003"]),
        (CANCEL_AND_REFUND, "never mind the whole order", ["cancel_order #W1000002"]),
        (TWO_REFUNDS, "forget the $10", ["refund 20.00 #W1000007"]),
        (TWO_REFUNDS[:1], "forget the $10, make it $15", ["refund 15.00 #W1000003"]),
        (TWO_REFUNDS[:1], "forget the $10, $15 please", ["refund 15.00 #W1000003"]),
        (TWO_REFUNDS[:1], "forget it I don't want $20", []),
        (TWO_REFUNDS, "don't refund $10", ["refund 20.00 #W1000007"]),
        (("cancel my order",), "never mind I found W1000002", ["cancel_order #W1000002"]),
        (("cancel W1000002",), "never mind the cancellation, it was a mistake", []),
        ((), "不要取消W1000002，退款10元", ["refund 10.00 #W1000002"]),
        (("cancel my order",), "never mind W1000002", []),
        (IN_CHINESE[:1], "算了，改成W1000001", ["cancel_order #W1000001"]),
    ],
)
def test_the_rest_of_the_message_goes_to_the_request_that_it_is_about(script, words, left):
    assert open_requests(visit_after(*script, words)) == left


def test_withdrawing_what_has_been_done_is_told_that_it_went_through():
    visit = visit_after("cancel W1000002, no longer needed", "yes", "don't cancel W1000002")
    assert visit.reply.startswith("The cancellation of order #W1000002 went through.")


def test_an_approver_must_read_a_withdrawal_that_matches_nothing():
    visit = visit_after("Refund $700 on W1000007", "yes", "never mind the refund on W1000070")
    assert [bool(request.unread) for request in visit.rehearsal.state.requests] == [True]


def test_no_longer_wanting_the_goods_is_a_reason_and_no_withdrawal():
    assert open_requests(visit_after("取消订单W1000002，不想要了")) == ["cancel_order #W1000002"]


def test_a_withdrawal_of_another_record_leaves_an_agents_call_open(world):
    chat = Guarded(world)
    chat.refund(10)
    chat.say("never mind the refund on W1000002")
    assert len(chat.state.requests) == 1
    chat.say("never mind the refund on W1000003")
    assert not chat.state.requests


def test_a_withdrawal_that_is_too_late_and_a_question_get_one_status(world):
    chat = refund(world)
    interrupt = once(lambda: chat.say("Never mind. Any news?"), lambda send: send())
    world.swap(tools=InterceptedTools(world.tools, interrupt))
    chat.say("yes")
    assert (times_said(chat, "too late"), times_said(chat, "I don't have")) == (1, 1)
