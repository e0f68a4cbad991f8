"""Two libraries load parts that Warrant never uses: together 20 MB and a sixth of the time to start."""

import sys
from types import ModuleType


def leave_out_unused() -> None:
    """Call it before Django is set up."""
    # The CEL package imports its own interactive shell, with three terminal libraries.
    sys.modules.setdefault("cel.cli", ModuleType("cel.cli"))
    # REST framework tries these fields, which load PostgreSQL's driver even on SQLite. None means absent.
    sys.modules.setdefault("django.contrib.postgres.fields", None)  # type: ignore[arg-type]
