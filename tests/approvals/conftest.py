import pytest

from tests.world import ADA


@pytest.fixture
def ask(transactional_db, world):
    """`ask(words)` is a conversation in which the customer has asked for something and confirmed it."""
    world.eager = True

    def ask(words="Cancel W1000001, I ordered it by mistake.", email=ADA):
        chat = world.chat()
        chat.say(f"{words} {email}", "yes")
        return chat

    return ask


@pytest.fixture
def staff(ask, signed_in, support):
    return signed_in(support)
