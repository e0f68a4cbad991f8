import pytest

from tests.approvals.pages import approve, card, refund, reject, words
from tests.world import SAM
from turns.core.contracts.inputs import OperatorReply
from turns.store.models import Conversation

NOT_TOLD = "The assistant has not told the customer"


def lower(staff, chat):
    return staff.post(f"{card(chat)}edit/", {"slot-amount": "100"}, follow=True)


def needs_attention(staff):
    return "Customer not told" in words(staff.get("/attention/"))


@pytest.mark.parametrize(
    ("decide", "told"), [(approve, "I have refunded"), (reject, "$700.00"), (lower, "colleague")]
)
def test_a_decision_during_a_takeover_needs_attention_until_the_hand_back(staff, ask, decide, told):
    chat = ask(refund(700))
    chat.take_over()
    assert not needs_attention(staff)
    page = words(decide(staff, chat))
    assert NOT_TOLD in page
    assert "Waiting for the customer" not in page
    chat.act(OperatorReply(text="One moment.", by=SAM))
    assert needs_attention(staff)
    said = len(chat.replies)
    chat.hand_back()
    assert told in chat.replies[said]
    assert not needs_attention(staff)
    assert NOT_TOLD not in words(staff.get(card(chat)))


def test_someone_who_told_the_customer_themselves_dismisses_it(staff, ask):
    chat = ask(refund(700))
    chat.take_over()
    approve(staff, chat)
    assert "<q>yes</q>" in staff.get("/attention/").text.partition("Handed over")[0]
    staff.post(f"/attention/dismiss/untold/{Conversation.objects.get().untold}/")
    chat.say("thanks")
    assert not needs_attention(staff)


def test_the_card_shows_a_no_to_an_edit(staff, ask):
    chat = ask(refund(700))
    lower(staff, chat)
    assert chat.replies
    chat.say("no")
    assert "The customer said no to this" in words(staff.get(card(chat)))


def test_a_lowered_refund_is_listed_as_paid(staff, ask):
    chat = ask(refund(700))
    lower(staff, chat)
    assert chat.replies
    chat.say("yes")
    for address in (card(chat), "/approvals/?show=decided"):
        assert "Replaced by: refund of $100.00 on order #W1000007 Succeeded" in words(staff.get(address))


def test_an_answer_during_a_takeover_shows_on_the_card(staff, ask):
    chat = ask(refund(700))
    chat.take_over()
    staff.post(f"{card(chat)}ask/", {"text": "Was it damaged?"})
    assert "no answer yet" in words(staff.get(card(chat)))
    chat.say("It is scratched")
    assert "Customer answered" in words(staff.get(card(chat)))
