import pytest

from tests.channels.delivery.conftest import configure, mailbox  # noqa: F401


@pytest.fixture(autouse=True)
def verifying(settings):
    settings.TURNS_TYPED_IDENTITY = "verify"
