"""Two libraries load parts that Warrant never uses: together 25 MB, and a fifth of the time to start."""

import sys
from types import ModuleType


def leave_out_unused() -> None:
    """Call it before Django is set up."""
    # The CEL package imports its own interactive shell, with three terminal libraries.
    sys.modules.setdefault("cel.cli", ModuleType("cel.cli"))
    # REST framework tries these fields, which load PostgreSQL's driver even on SQLite.
    _declare_absent("django.contrib.postgres.fields")


def leave_out_development_aids() -> None:
    """REST framework loads these wherever they are installed, for its test client and its browsable API."""
    _declare_absent("requests")
    _declare_absent("pygments")


def _declare_absent(module: str) -> None:
    sys.modules.setdefault(module, None)  # type: ignore[arg-type]
