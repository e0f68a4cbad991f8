import pytest

from tests.console.demo.retail.visits import ADA, Visit

RETURN = ("return the headphones in W1000003", "gift card")
CANCEL = ("cancel W1000002, no longer needed",)
EXCHANGE = ("exchange the headphones in W1000003",)
BACK = "how much will I get back?"


@pytest.mark.parametrize(
    ("messages", "told"),
    [
        ((*RETURN, "yes", *CANCEL, "yes", BACK), "The total back to you is $349.50:"),
        ((*RETURN, "yes", *CANCEL, BACK), "The total back to you is $349.50:"),
        ((*RETURN, "yes", *CANCEL, "no", BACK), "The total back to you is $260.00:"),
        ((*RETURN, "yes", *CANCEL, "never mind", BACK), "The total back to you is $260.00:"),
        ((*RETURN, "yes", *CANCEL, "yes", "how much do I get back for W1000002?"), "is $89.50:"),
        (("cancel W1000002 and W1000001 and tell me how much I get back",), "is $729.50:"),
        ((*CANCEL, "yes", "In the end, how much money will I get back?"), "back to you is $89.50:"),
        ((*CANCEL, "yes", "Please confirm the total amount that will be refunded"), "back to you is $89.50:"),
        ((RETURN[0], BACK), "That includes what is still open. Now, about the return."),
        ((*EXCHANGE, "2", "what's the price difference?"), "The price difference for you to pay is $50.00"),
        ((*EXCHANGE, "1", "gift card", "yes", "what was the price difference?"), "back to you is $70.00"),
        ((*CANCEL, "yes", "which card does the refund go to?"), "visa ending in 4241), for order #W1000002"),
        (("how much would I get back if I cancel W1000002?",), "$89.50 is still refundable"),
        (("how much do I get back on W2000001?",), "Sorry, I can't find order #W2000001 on your account."),
        ((BACK,), "I can't work out an amount"),
        ((*RETURN, "yes", "how much did I pay for the remaining items?"), "$640.00 is for the others"),
        (("how much have I spent across all my orders?",), "come to $7,399.50."),
        (("how many backpack variants do you have?",), "Versions of the Backpack in stock (3)"),
        (("what did the kettle cost?",), "$44.50"),
    ],
)
def test_a_question_about_money_is_answered_from_the_lookups(messages, told):
    assert told in Visit().say(f"{ADA} {messages[0]}", *messages[1:])


def test_an_order_of_another_customer_adds_nothing_to_a_total():
    reply = Visit().say(f"{ADA} cancel W2000001 and W1000002 and tell me how much I get back")
    assert "The total back to you is $89.50:" in reply
    assert "75.25" not in reply


def test_a_question_about_the_amount_leaves_the_summary_to_be_confirmed():
    visit = Visit()
    visit.say(f"{ADA} {RETURN[0]}", RETURN[1], BACK)
    assert not visit.writes
    assert visit.say("yes").startswith("I have requested the return")
