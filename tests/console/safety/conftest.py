from tests.channels.delivery.conftest import configure, hook, mailbox, receiver, slack  # noqa: F401
