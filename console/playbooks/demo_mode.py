"""Whether this is `warrant demo`, whose customers and shop are made up."""

import os

from django.conf import settings

# Environment variables, because the server's worker is a separate process.
_MAILBOX = "_WARRANT_DEMO_MAILBOX"


def turn_on() -> None:
    os.environ["_WARRANT_DEMO"] = "1"  # for processes that read the settings afresh
    settings.DEMO = True


def set_mailbox_url(url: str) -> None:
    os.environ[_MAILBOX] = url


def mailbox_url() -> str:
    """The page that shows the demo's e-mail, unless the demo was given a real mail server."""
    return os.environ.get(_MAILBOX, "")


def is_demo() -> bool:
    return bool(settings.DEMO)
