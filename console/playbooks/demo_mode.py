"""Whether this is `warrant demo`, whose customers and shop are made up."""

import os

from django.conf import settings

# In the environment, because the server's worker is a process of its own.
_MARK = "_WARRANT_DEMO"


def turn_on() -> None:
    os.environ[_MARK] = "1"


def is_demo() -> bool:
    return bool(getattr(settings, "DEMO", os.environ.get(_MARK) == "1"))
