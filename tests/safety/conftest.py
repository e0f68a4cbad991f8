from tests.channels.conftest import configure, hook, mailbox, receiver, slack  # noqa: F401
