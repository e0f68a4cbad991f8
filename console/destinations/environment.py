"""The destinations and the mail server that the environment names. No error repeats a value."""

import re
from collections.abc import Sequence
from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from standardwebhooks import Webhook

from console.site.environment import setting
from turns.channels.delivery.addresses import is_mailbox, is_url

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


def destinations(languages: Sequence[str]) -> list[dict[str, Any]]:
    """Each as the fields of a `Destination`."""
    found = []
    if url := _url("WARRANT_WEBHOOK_URL"):
        signed = {"secret": _webhook_secret(), "reaches_customers": True}
        found.append(_named("WARRANT_WEBHOOK_URL", "webhook", "program", url) | signed)
    if url := _url("WARRANT_NOTICE_SLACK_URL"):
        found.append(_for_staff("WARRANT_NOTICE_SLACK_URL", "slack", url, languages))
    if mailbox := setting("WARRANT_NOTICE_EMAIL"):
        if not is_mailbox(mailbox):
            raise ImproperlyConfigured("WARRANT_NOTICE_EMAIL must be one address, such as desk@example.com.")
        _require("WARRANT_SMTP_URL", "WARRANT_NOTICE_EMAIL")
        found.append(_for_staff("WARRANT_NOTICE_EMAIL", "email", mailbox, languages))
    if setting("WARRANT_SMTP_URL"):
        found.append(_named("WARRANT_SMTP_URL", "email", "customer", "") | {"reaches_customers": True})
    return found


def mail_server() -> dict[str, Any] | None:
    """The fields of a `MailServer`."""
    url = setting("WARRANT_SMTP_URL")
    if not url:
        return None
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
    sender = _require("WARRANT_EMAIL_FROM", "WARRANT_SMTP_URL")
    if not sender.isprintable() or not is_mailbox(parseaddr(sender)[1]):
        raise ImproperlyConfigured("WARRANT_EMAIL_FROM must look like Example Shop <help@example.com>.")
    account = {"user": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    return {"scheme": parts.scheme, "host": parts.hostname, "port": port, "sender": sender, **account}


def _named(name: str, channel: str, audience: str, address: str) -> dict[str, Any]:
    fields = {"name": name, "channel": channel, "audience": audience, "address": address}
    return {"id": f"{audience}-{channel}", **fields}


def _for_staff(name: str, channel: str, address: str, languages: Sequence[str]) -> dict[str, Any]:
    _require("WARRANT_PUBLIC_URL", name)  # a notice is little more than its link
    language = setting("WARRANT_NOTICE_LANGUAGE").lower() or languages[0]
    if language not in languages:
        raise ImproperlyConfigured(f"WARRANT_NOTICE_LANGUAGE must be {' or '.join(languages)}.")
    return _named(name, channel, "staff", address) | {"language": language}


def _url(name: str) -> str:
    url = setting(name)
    if url and not is_url(url):
        raise ImproperlyConfigured(f"{name} must be an http:// or https:// URL, without a user or password.")
    return url


def _webhook_secret() -> str:
    secret = _require("WARRANT_WEBHOOK_SECRET", "WARRANT_WEBHOOK_URL")
    mistake = ImproperlyConfigured(
        "WARRANT_WEBHOOK_SECRET must be whsec_ and then base64, such as `openssl rand -base64 32` gives."
    )
    # The library passes over characters that are not base64, and a receiver's library may not.
    if not re.fullmatch("(whsec_)?[A-Za-z0-9+/]+={0,2}", secret):
        raise mistake
    try:
        Webhook(secret)
    except ValueError:
        raise mistake from None
    return secret


def _require(name: str, because: str) -> str:
    if not setting(name):
        raise ImproperlyConfigured(f"{because} is set, so {name} must be set too.")
    return setting(name)
