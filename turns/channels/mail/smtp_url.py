"""Parses WARRANT_SMTP_URL. The settings call this, so it imports no model."""

from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


def parse_smtp_url(url: str) -> dict[str, Any]:
    """The fields of a `MailServer`, except its sender. No error repeats the URL."""
    mistake = ImproperlyConfigured(
        "WARRANT_SMTP_URL must look like smtp+starttls://USER:PASSWORD@HOST:PORT, or begin with smtps:// or smtp://."
    )
    try:
        parts = urlsplit(url)
        port = parts.port or _SMTP_PORTS[parts.scheme]
    except (KeyError, ValueError):
        raise mistake from None
    if parts.scheme not in _SMTP_PORTS or not parts.hostname or parts.path.strip("/") or parts.query:
        raise mistake
    if parts.scheme == "smtp" and parts.username:
        raise ImproperlyConfigured(
            "WARRANT_SMTP_URL would send its password unencrypted. Begin it with smtp+starttls:// or smtps://."
        )
    account = {"user": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    return {"scheme": parts.scheme, "host": parts.hostname, "port": port, **account}
