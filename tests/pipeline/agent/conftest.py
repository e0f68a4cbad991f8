import pytest

from tests.guarded import Guarded


@pytest.fixture
def chat(world):
    return Guarded(world)
