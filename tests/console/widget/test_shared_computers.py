import pytest

from tests.channels.delivery.conftest import configure, mailbox  # noqa: F401
from tests.pipeline.identity.steps import CANCEL, STATUS, last_code
from tests.world import Chat
from turns.store.models import Conversation


@pytest.fixture
def verified(visitor, settings, mailbox):  # noqa: F811
    settings.TURNS_TYPED_IDENTITY = "verify"

    def verified(text):
        ada = visitor().open()
        ada.say(text)
        assert "right code" in ada.say(last_code(mailbox))
        return ada

    return verified


def test_a_verified_chat_ends_after_half_an_hour_of_silence(world, visitor, verified):
    ada, anonymous = verified(STATUS), visitor().open()
    anonymous.say("Hello")
    world.wait(minutes=29)
    assert visitor(thread=ada.thread).open().read()
    world.wait(minutes=2)
    assert [ada.ask().status_code, ada.send("My orders?").status_code] == [410, 410]
    assert anonymous.read()


def test_only_the_page_that_was_open_waits_for_an_approval(world, visitor, verified):
    ada = verified(CANCEL)
    assert "review" in ada.say("yes")
    world.wait(hours=1)
    assert ada.read()
    Chat(world, Conversation.objects.get().id).decide()
    assert visitor(thread=ada.thread).open().ask().status_code == 410
    assert "cancelled" in ada.read()[-1]
