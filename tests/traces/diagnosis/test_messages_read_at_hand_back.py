import pytest

from tests.traces.diagnosis.test_faulty_layer import diagnosed

pytestmark = pytest.mark.any_database


def test_the_reply_to_a_message_from_a_takeover_is_not_blamed_on_merge(world):
    chat = world.chat()
    chat.take_over()
    chat.say("I want a refund")
    chat.hand_back()

    assert diagnosed(chat, "e-mail").layer is None
