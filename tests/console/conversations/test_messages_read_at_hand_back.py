import pytest
from django.urls import reverse

from tests.console.conversations.pages import words
from traces.descriptions import describe_input
from turns.core.contracts.inputs import CustomerMessage

pytestmark = pytest.mark.any_database

QUESTION = "How long do refunds take? Mail me at ada.park@example.com"
READ_LATE = describe_input(CustomerMessage(kind="reread", text=""))


def test_the_transcript_and_the_turn_say_which_message_a_late_reply_answers(
    world, signed_in, support, engineer
):
    chat = world.chat()
    chat.take_over()
    chat.say(QUESTION)
    chat.hand_back()

    for page in (
        reverse("conversations:detail", args=[chat.id]),
        reverse("traces:turn", args=[chat.traces[-1].turn]),
    ):
        assert QUESTION in words(signed_in(support).get(page)).partition(READ_LATE)[2]
        assert "ada.park@" not in signed_in(engineer).get(page).text
