"""Validates URLs and e-mail addresses. Settings use this too, before Django is set up."""

from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MAX_ADDRESS = 2000


def is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        located = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(located) and _is_one_word(text) and "@" not in parts.netloc


def is_link(text: str) -> bool:
    """A URL to show to staff. A browser takes a backslash for a slash, and so would see another host."""
    return is_url(text) and "\\" not in text


def is_mailbox(text: str) -> bool:
    """One plain address, so that it cannot name a second recipient or begin another header."""
    try:
        validate_email(text)
    except ValidationError:
        return False
    # A quoted or an encoded name could hide anything.
    return _is_one_word(text) and text.isascii() and '"' not in text and "=?" not in text


def _is_one_word(text: str) -> bool:
    return len(text) <= MAX_ADDRESS and text.isprintable() and " " not in text
