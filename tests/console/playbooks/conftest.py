import pytest

from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from tests.console.playbooks.pages import COUNTER


@pytest.fixture
def counter(world):
    return world.load(COUNTER)


@pytest.fixture
def drafter(signed_in, engineer, counter):
    return signed_in(engineer)


@pytest.fixture
def activator(signed_in, supervisor, counter):
    return signed_in(supervisor)
