"""Keeps the demo's pages at their addresses across restarts, so that open tabs and their chats still work."""

from contextlib import suppress
from pathlib import Path

from django.core.management.base import CommandError

from console.site.server import free_address


def remembered_port(home: Path, name: str) -> int:
    """The port that this server had last time, or a new one if that is taken."""
    file = home / f"{name}.port"
    with suppress(FileNotFoundError, ValueError, CommandError):
        return free_address(int(file.read_text()))[1]
    _, port = free_address(0)
    file.write_text(str(port))
    return port
