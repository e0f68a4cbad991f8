import pytest

from tests.console.demo.browser.conftest import browser, page  # noqa: F401


@pytest.fixture(autouse=True)
def eager(transactional_db, world):
    """Pages wait for their input, which is worked once its transaction has really committed."""
    world.eager = True
