"""Reads the settings that an operator can get wrong, and refuses each mistake in one line."""

import os
import re
import secrets
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from console.site.home import DATABASE_FILE

SQLITE = "django.db.backends.sqlite3"


def setting(name: str) -> str:
    """An empty value counts as unset, which is what compose files and shells produce."""
    return os.environ.get(name, "").strip()


def whole_number(name: str, default: int, least: int) -> int:
    value = setting(name) or str(default)
    if not re.fullmatch("[0-9]{1,9}", value) or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")
    return int(value)


def typed_identity() -> str:
    value = setting("WARRANT_TYPED_IDENTITY").lower() or "verify"
    if value not in ("verify", "trust"):
        raise ImproperlyConfigured("WARRANT_TYPED_IDENTITY must be verify or trust.")
    return value


def database(home: Path) -> dict[str, Any]:
    url = setting("DATABASE_URL")
    if not url:
        return _sqlite(home / DATABASE_FILE)
    # The URL holds a password, so the error never repeats it.
    mistake = ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME.")
    if not url.startswith(("postgres://", "postgresql://")):
        raise mistake
    try:
        config: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise mistake from None
    if not config.get("NAME"):
        raise mistake
    # Threads outnumber connections: one that waits closes its connection, which returns it to the pool.
    # More connections than this only add cold caches, since one thread runs Python at a time.
    # The pool's pause between tries to connect keeps doubling; giving up early makes it start afresh.
    pool = {"min_size": 1, "max_size": 8, "timeout": 20, "reconnect_timeout": 2}
    defaults = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "keepalives_idle": 15}
    # By this name a restore tells that other processes of Warrant are connected.
    name = {"application_name": f"warrant {secrets.token_hex(4)}"}
    config["OPTIONS"] = {**defaults, **config.get("OPTIONS", {}), **name, "pool": pool}
    return config | {"ENGINE": "console.site.postgresql"}


def _sqlite(path: Path) -> dict[str, Any]:
    # Django accepts older ones, which lack RETURNING and MATERIALIZED.
    if sqlite3.sqlite_version_info < (3, 35):
        raise ImproperlyConfigured(
            f"Warrant needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer Python, or set DATABASE_URL."
        )
    return {
        "ENGINE": SQLITE,
        "NAME": str(path),
        "CONN_MAX_AGE": None,  # a new connection reads the whole schema before its first statement
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once when it meets another writer.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL, because an intent lost in a power cut is a second refund.
            # Each commit frees the last copy of a state, which a later erasure could no longer reach.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }


def broker_url() -> str:
    url = setting("CELERY_BROKER_URL")
    missing = [name for name in ("WARRANT_SECRET_KEY", "WARRANT_PUBLIC_URL") if not setting(name)]
    if url and missing:
        raise ImproperlyConfigured(f"CELERY_BROKER_URL is set, so {' and '.join(missing)} must be set too.")
    if url and not _is_redis(url):
        raise ImproperlyConfigured("CELERY_BROKER_URL must look like redis://:PASSWORD@HOST:PORT/NUMBER.")
    return url


def _is_redis(url: str) -> bool:
    try:
        parts = urlsplit(url)
        located = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(located and re.fullmatch("/?[0-9]*", parts.path))


def public_url() -> str:
    """The site's origin, spelled as a browser sends it, or "" when there is none."""
    url = setting("WARRANT_PUBLIC_URL")
    if not url:
        return ""
    mistake = ImproperlyConfigured(
        "WARRANT_PUBLIC_URL must be a scheme and a host with no path, such as https://warrant.example.com."
    )
    try:
        parts = urlsplit(url.lower())
        port = parts.port
    except ValueError:
        raise mistake from None
    default_port = {"http": 80, "https": 443}.get(parts.scheme)
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if not default_port or not parts.hostname or extras:
        raise mistake
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"{parts.scheme}://{host}" + ("" if port in (None, default_port) else f":{port}")
