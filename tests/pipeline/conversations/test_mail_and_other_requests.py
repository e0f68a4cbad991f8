from django.urls import reverse

from tests.world import ADA

CANCEL = f"cancel W1000002, ordered by mistake, {ADA}"
AWAY = "Automatic reply: I am away and will return your message"


def test_automatic_replies_get_no_answer_and_change_nothing(world):
    chat = world.chat()
    assert chat.say(AWAY) == ""
    chat.say(CANCEL)
    assert [chat.say(AWAY) for _ in range(4)] == [""] * 4
    assert "cancelled" in chat.say("yes")


def test_a_yes_above_a_quoted_mail_confirms(world):
    chat = world.chat()
    summary = chat.say(CANCEL)
    assert "cancelled" in chat.say(f"Yes\n\nOn Monday, Shop <help@example.com> wrote:\n> {summary}")


def test_a_request_that_only_sounds_like_a_task_is_offered_a_person(world):
    chat = world.chat()
    assert chat.say("I'd like to cancel my newsletter subscription") == (
        "Sorry, that isn't something I can do here. Would you like to talk to a colleague about it?"
    )
    chat.say("yes please")
    assert (chat.state.control, chat.state.requests) == ("person", ())


def test_a_paraphrase_is_read_with_the_encoder_and_the_turn_page_shows_how(
    world, encoder, signed_in, engineer
):
    world.swap(encoder=encoder)
    chat = world.chat()
    chat.say("my package never showed up")
    assert [request.task for request in chat.state.requests] == ["order_status"]
    page = signed_in(engineer).get(
        reverse("traces:turn", args=[chat.traces[-1].turn]), {"stage": "understand"}
    )
    assert encoder.name in page.text
    assert "<code>order_status</code></td><td>Task</td><td>0." in page.text


def test_the_console_says_when_there_is_no_encoder(world, signed_in, engineer):
    assert "No sentence encoder is loaded" in signed_in(engineer).get(reverse("playbooks:list")).text
