import pytest

from tests.world import SAM
from turns.core.contracts.inputs import OperatorReply

pytestmark = pytest.mark.any_database


@pytest.fixture
def asked(refund):
    chat = refund(700)
    said = len(chat.replies)
    assert chat.act(OperatorReply(text="Was it damaged?", by=SAM, approval=chat.approvals[0].id)) is None
    assert len(chat.replies) == said
    return chat


@pytest.mark.parametrize(
    "answer", ["no", "yes", "The screen was cracked, a repair costs $250", "I just want my refund"]
)
def test_the_answer_is_left_to_the_approver_and_the_card_stays(asked, answer):
    assert asked.say(answer) == "Thank you. My colleague can read your answer here."
    assert [approval.status for approval in asked.approvals] == ["pending"]
    assert asked.state.control == "assistant"
    assert asked.decide() is None
    assert asked.replies[-1].startswith("I have refunded $700.00")


def test_the_customer_can_still_withdraw_or_change_the_request(asked):
    assert asked.say("Actually, make it $300").endswith("Shall I refund $300.00 on order #W1000007?")
    assert asked.approvals[0].status == "superseded"


@pytest.mark.parametrize(
    "more",
    [
        "The repair shop quoted $80",
        "no",
        "The courier was wrong to leave it outside",
        "I don't want a replacement",
    ],
)
def test_an_answer_can_take_several_messages(asked, more):
    assert asked.say("It is scratched", more) == "Thank you. My colleague can read your answer here."
    assert asked.decide() is None
    assert asked.replies[-1].startswith("I have refunded $700.00")


@pytest.mark.parametrize("before", [(), ("It is scratched",)])
@pytest.mark.parametrize(
    "report",
    ["Actually the shop quoted $80", "It is the wrong colour too", "I tried to return it in the shop"],
)
def test_a_report_changes_nothing_and_opens_no_request(asked, before, report):
    assert asked.say(*before, report) == "Thank you. My colleague can read your answer here."
    assert [request.task for request in asked.requests] == ["refund"]
    assert asked.approvals[0].status == "pending"


@pytest.mark.parametrize(
    "words",
    [
        "hold on",
        "Actually, make it $300",
        "never mind",
        "Actually the amount is $300",
        "Actually the shop quoted $80, so refund that",
        "Sorry, I meant order W1000003",
    ],
)
def test_after_answering_the_customer_can_still_stop_or_change_it(asked, words):
    asked.say("It is scratched", words)
    assert asked.approvals[0].status == "superseded"


def test_another_request_goes_on_beside_the_answer(asked):
    asked.say("It is scratched", "Also cancel W1000002, no longer needed", "The repair shop quoted $80")
    assert "cancelled" in asked.say("yes")
    assert asked.approvals[0].status == "pending"


def test_after_answering_the_customer_can_ask_how_it_stands(asked):
    asked.say("yes")
    assert "still waiting" in asked.say("any news?")


def test_a_yes_to_the_approver_does_not_confirm_another_summary(world, refund):
    chat = refund(700)
    chat.say("Also cancel W1000002, no longer needed")
    chat.act(OperatorReply(text="Was it damaged?", by=SAM, approval=chat.approvals[0].id))
    assert "Shall I cancel order #W1000002 (no longer needed) and refund $89.50?" in chat.say("yes")
    assert world.shop.write_requests == 0


def test_a_decided_approval_takes_no_question(refund):
    chat = refund(700)
    chat.decide(False)
    assert chat.act(OperatorReply(text="Why?", by=SAM, approval=chat.approvals[0].id)) == "NOT_PENDING"
