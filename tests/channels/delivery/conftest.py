from contextlib import closing

import pytest

from console.destinations import environment
from tests.channels.delivery.receivers import SECRET, Mailbox, Receiver


@pytest.fixture
def configure(settings, monkeypatch):
    """Sets variables, and reads them as the settings do."""

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"WARRANT_{name}", value)
        settings.WARRANT_PUBLIC_URL = variables.get("PUBLIC_URL", settings.WARRANT_PUBLIC_URL)
        settings.TURNS_MAIL_SERVER = environment.mail_server()
        settings.TURNS_DESTINATIONS = environment.destinations(["en", "zh-hans"])

    return configure


@pytest.fixture
def receiver():
    with closing(Receiver()) as receiver:
        yield receiver


@pytest.fixture
def hook(receiver, configure):
    configure(WEBHOOK_URL=receiver.url, WEBHOOK_SECRET=SECRET)
    return receiver


@pytest.fixture
def slack(configure):
    with closing(Receiver()) as receiver:
        configure(NOTICE_SLACK_URL=receiver.url, PUBLIC_URL="https://warrant.example.com")
        yield receiver


@pytest.fixture
def mailbox(configure):
    with closing(Mailbox()) as mailbox:
        configure(SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}", EMAIL_FROM="Example Shop <help@example.com>")
        yield mailbox
