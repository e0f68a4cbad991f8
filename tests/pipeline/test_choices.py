import pytest

from tests.pipeline.steps import awaiting, refund
from tests.world import ADA
from turns.core.contracts.choices import Button
from turns.core.contracts.inputs import CustomerMessage
from turns.core.values.numbering import without_listed_choices
from turns.store.choices import UnknownChoiceError
from turns.store.models import Message

pytestmark = pytest.mark.any_database

REFUND = f"Refund $20 on order W1000003, {ADA}"


def buttons(chat):
    return Message.objects.filter(conversation_id=chat.id, role="assistant").latest("number").choices


def press(chat, button):
    return chat.say(CustomerMessage(text="", choice=button.id))


def test_pressing_yes_confirms_a_summary_without_any_reader(world):
    chat = world.chat()
    chat.say(REFUND)
    assert chat.choices == ["Yes", "No"]
    world.swap(read=lambda *_: pytest.fail("a reader ran"))
    assert "I have refunded $20.00" in chat.press("Yes")
    assert Message.objects.filter(role="customer").latest("number").text == "Yes"


def test_the_yes_of_an_earlier_summary_confirms_nothing(world):
    chat = world.chat()
    chat.say(REFUND)
    old_yes = buttons(chat)[0]
    chat.say("make it $30")
    reply = press(chat, old_yes)
    assert "earlier question" in reply
    assert "Shall I refund $30.00" in reply
    assert chat.attempts == []


def test_pressing_yes_twice_writes_once_and_does_not_confirm_the_next_summary(world):
    chat = world.chat()
    chat.say(f"Cancel W1000002 and W1000001, I no longer need them. {ADA}")
    yes = buttons(chat)[0]
    press(chat, yes)
    assert "earlier question" in press(chat, yes)
    assert (len(chat.attempts), chat.approvals) == (1, [])


@pytest.mark.parametrize("amount", [20, 700], ids=["about to start", "awaiting approval"])
def test_no_pressed_after_yes_holds_the_write_until_it_is_confirmed_again(world, amount):
    chat = refund(world, amount)
    yes, no = buttons(chat)
    chat.post(CustomerMessage(text="", choice=yes.id))
    reply = press(chat, no)
    assert f"Shall I refund ${amount}.00" in reply
    assert world.shop.ledger == []
    assert "pending" not in [approval.status for approval in chat.approvals]


def test_no_pressed_twice_on_a_later_summary_leaves_an_earlier_yes_alone(world):
    chat = awaiting(world)
    chat.say("Cancel W1000002, I no longer need it.")
    no = buttons(chat)[1]
    press(chat, no)
    assert "earlier question" in press(chat, no)
    assert [approval.status for approval in chat.approvals] == ["pending"]


def test_a_button_still_works_after_a_side_question(world):
    chat = world.chat()
    chat.say(REFUND)
    yes = buttons(chat)[0]
    chat.say("how long do refunds take?")
    assert "I have refunded" in press(chat, yes)


def test_a_press_while_a_person_has_the_conversation_confirms_nothing_afterwards(world):
    chat = world.chat()
    chat.say(REFUND)
    chat.take_over()
    chat.press("Yes")
    chat.hand_back()
    assert chat.attempts == []


def test_a_choice_that_was_never_offered_is_refused(world):
    chat = world.chat()
    chat.say(REFUND)
    for choice in ("c9-1", "Yes", "id", ""):
        with pytest.raises(UnknownChoiceError):
            chat.post(CustomerMessage(text="", choice=choice))


def test_a_whole_exchange_can_be_pressed(world):
    chat = world.chat()
    chat.say(f"I want to exchange something in W1000003, {ADA}")
    assert chat.choices[-1] == "All of these"
    chat.press("All of these")
    chat.press(chat.choices[0])  # the other item has one replacement, which needs no question
    summary = chat.press("PayPal")
    assert all(word in summary for word in ("Standing Desk", "Headphones", "PayPal"))


def test_a_short_list_of_options_is_offered_and_its_label_can_be_typed(world):
    chat = world.chat()
    chat.say(f"Cancel W1000002, {ADA}")
    assert chat.choices == ["No longer needed", "Ordered by mistake"]
    world.swap(read=lambda *_: pytest.fail("a reader ran"))
    assert "ordered by mistake" in chat.say("ordered by mistake.")


def test_a_number_does_not_answer_a_summary_that_shows_none(world):
    chat = world.chat()
    chat.say(REFUND)
    chat.say("1")
    assert not chat.attempts


def test_a_channel_with_buttons_does_not_repeat_them_in_the_text():
    choices = [Button(id="a", label="Lamp"), Button(id="b", label="All")]
    for text in ("Which?", "Which?\n1. Lamp", "Which?\n1. Lamp\n2. All"):
        assert without_listed_choices(text, choices) == "Which?"
