import pytest

from tests.guarded import Guarded


@pytest.fixture
def chat(world):
    return Guarded(world)


def pytest_itemcollected(item):
    item.add_marker("any_database")
