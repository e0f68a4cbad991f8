"""What can be sent to. Settings are checked with this too, before Django is set up."""

from email.errors import MessageError
from email.headerregistry import Address
from urllib.parse import urlsplit

MAX_ADDRESS = 2000


def is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        located = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(located) and _is_one_word(text) and "@" not in parts.netloc


def is_mailbox(text: str) -> bool:
    """One plain address, so that it cannot name a second recipient or begin another header."""
    if not _is_one_word(text) or "@" not in text.strip("@"):
        return False
    try:
        return Address(addr_spec=text).addr_spec == text
    except (ValueError, MessageError):
        return False


def _is_one_word(text: str) -> bool:
    return len(text) <= MAX_ADDRESS and text.isprintable() and " " not in text
