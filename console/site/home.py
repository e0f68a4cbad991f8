"""The folder that holds the SQLite file and the generated secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

DATABASE_FILE = "warrant.sqlite3"


def locate() -> Path:
    return Path(os.environ.get("WARRANT_HOME") or "~/.warrant").expanduser().resolve()


def create(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)


def create_database_file(path: Path) -> None:
    """SQLite would make the file readable by all, and gives its journal the same mode."""
    create(path.parent)
    if not path.exists():
        path.touch(mode=0o600)


@cache
def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        create(home)
        with tempfile.NamedTemporaryFile("w", dir=home, encoding="ascii") as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole and never replaces, so processes that start together agree on one key.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text(encoding="ascii").strip()
