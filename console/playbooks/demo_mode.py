"""Whether this is `warrant demo`, whose customers and shop are made up."""

import os

from django.conf import settings

# In the environment, because the server's worker is a process of its own.
_MARK = "_WARRANT_DEMO"
_MAILBOX = "_WARRANT_DEMO_MAILBOX"


def turn_on() -> None:
    os.environ[_MARK] = "1"


def set_mailbox_url(url: str) -> None:
    os.environ[_MAILBOX] = url


def mailbox_url() -> str:
    """The page that shows the demo's e-mail, unless the demo was given a real mail server."""
    return os.environ.get(_MAILBOX, "")


def is_demo() -> bool:
    return bool(getattr(settings, "DEMO", os.environ.get(_MARK) == "1"))
