from tests.channels.delivery.conftest import slack  # noqa: F401
