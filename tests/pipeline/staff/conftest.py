import pytest

from console.demo.examples import example_source
from tests.world import ADA


@pytest.fixture
def refund(world):
    """A confirmed refund on a $3,200 order."""

    def confirmed(amount, order="W1000007"):
        chat = world.chat()
        chat.say(f"Refund ${amount} on {order}, {ADA}", "yes")
        return chat

    return confirmed


@pytest.fixture
def retail_with(world):
    def load(old, new):
        source = example_source("retail")
        assert old in source
        world.load(source.replace(old, new))

    return load
