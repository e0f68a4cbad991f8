"""Destinations and the mail server from environment variables. Errors never include a value."""

from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import parseaddr
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from console.site.environment import setting
from turns.channels.delivery.addresses import is_mailbox, is_url
from turns.channels.mail.smtp_url import parse_smtp_url
from turns.channels.webhook.secret import MIN_BYTES, is_valid_secret


def destinations(languages: Sequence[str]) -> list[dict[str, Any]]:
    """Each as the fields of a `Destination`."""
    found = []
    if url := _url("WARRANT_WEBHOOK_URL"):
        signed = _webhook_secrets() | {"reaches_customers": True}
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
    server = parse_smtp_url(url)
    sender = _require("WARRANT_EMAIL_FROM", "WARRANT_SMTP_URL")
    if not sender.isprintable() or not is_mailbox(parseaddr(sender)[1]):
        raise ImproperlyConfigured("WARRANT_EMAIL_FROM must look like Example Shop <help@example.com>.")
    return server | {"sender": sender}


def _named(name: str, channel: str, audience: str, address: str) -> dict[str, Any]:
    fields = {"name": name, "channel": channel, "audience": audience, "address": address}
    return {"id": f"{audience}-{channel}", **fields}


def _for_staff(name: str, channel: str, address: str, languages: Sequence[str]) -> dict[str, Any]:
    _require("WARRANT_PUBLIC_URL", name)  # every notice contains a link
    language = setting("WARRANT_NOTICE_LANGUAGE").lower() or languages[0]
    if language not in languages:
        raise ImproperlyConfigured(f"WARRANT_NOTICE_LANGUAGE must be {' or '.join(languages)}.")
    return _named(name, channel, "staff", address) | {"language": language}


def _url(name: str) -> str:
    url = setting(name)
    if url and not is_url(url):
        raise ImproperlyConfigured(f"{name} must be an http:// or https:// URL, without a user or password.")
    return url


def _webhook_secrets() -> dict[str, Any]:
    """A second secret is the old one, which signs too for as long as it is set."""
    secret, _, old = _require("WARRANT_WEBHOOK_SECRET", "WARRANT_WEBHOOK_URL").partition(" ")
    if not all(map(is_valid_secret, [secret, old] if old else [secret])):
        raise ImproperlyConfigured(
            f"WARRANT_WEBHOOK_SECRET must be whsec_ and then at least {MIN_BYTES} bytes in base64, "
            "such as `openssl rand -base64 32` gives."
        )
    return {"secret": secret, "old_secret": old, "old_secret_until": datetime.max.replace(tzinfo=UTC)}


def _require(name: str, because: str) -> str:
    if not setting(name):
        raise ImproperlyConfigured(f"{because} is set, so {name} must be set too.")
    return setting(name)
