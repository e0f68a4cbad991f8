import pytest

from tests.world import ADA
from turns.core.contracts.extraction import Extraction, TopicScore
from turns.core.contracts.statuses import ControlMode


@pytest.fixture
def unsure(world):
    """A conversation whose last message could be about two tasks or a question."""
    chat, read = world.chat(), world.ports.read
    chat.say(ADA)
    topics = (("task", "cancel_order"), ("task", "return_items"), ("answer", "refund_time"))
    candidates = tuple(TopicScore(kind=kind, name=name, score=0.3) for kind, name in topics)
    world.swap(read=lambda *_: Extraction(candidates=candidates))
    reply = chat.say("that bicycle has to go")
    world.swap(read=read)
    assert reply.endswith("\n1. Cancellation\n2. Return\n3. How long refunds take\n4. Something else")
    return chat


def test_a_chosen_topic_goes_on_with_the_words_that_were_unclear(unsure):
    unsure.say("2")
    assert unsure.requests[-1].slots["order_id"].value == "#W1000007"


def test_a_chosen_question_is_answered(unsure):
    assert "5 to 7 business days" in unsure.press("How long")


def test_something_else_lists_the_tasks_and_a_person(unsure):
    unsure.press("Something else")
    assert (unsure.choices[0], unsure.choices[-1]) == ("Order lookup", "Talk to a person")
    unsure.press("person")
    assert unsure.state.control is ControlMode.PERSON


def test_a_yes_chooses_none_of_several_topics(unsure):
    unsure.say("yes")
    assert unsure.requests == []


def test_two_misses_bring_choices_and_a_person(world):
    chat = world.chat()
    chat.say("qwfp")
    assert chat.choices == []
    chat.say("zxcv")
    assert chat.choices[-1] == "Talk to a person"


def test_a_question_is_not_asked_a_third_time_and_can_still_be_answered(world):
    chat = world.chat()
    chat.say(f"{ADA} cancel W1000002", "qwfp", "zxcv")
    assert sum("Is that because" in reply for reply in chat.replies) == 2
    assert chat.choices == ["No longer needed", "Ordered by mistake", "Never mind", "Talk to a person"]
    assert "Shall I cancel" in chat.say("it was a mistake")


def test_a_summary_is_shown_again_until_the_customer_has_seen_it(world):
    chat = world.chat()
    for text in (f"{ADA} refund $20 on W1000003", "qwfp", "zxcv"):
        chat.act(text)
    assert "Shall I refund $20.00" in chat.replies[-1]
