"""The settings for signing in, from the environment."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from console.site.environment import setting

# Settings are read before models can be imported. A test keeps this equal to `Role`.
ROLES = ("support", "engineer", "supervisor", "admin")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Provider:
    """An OpenID Connect provider."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    roles: tuple[tuple[str, str], ...]  # group and role; the first that matches wins
    groups_claim: str
    scopes: str


def provider(public_url: str) -> Provider | None:
    names = (
        "WARRANT_OIDC_ISSUER",
        "WARRANT_OIDC_CLIENT_ID",
        "WARRANT_OIDC_CLIENT_SECRET",
        "WARRANT_OIDC_ROLES",
    )
    issuer, client_id, secret, roles = values = [setting(name) for name in names]
    if not any(values):
        return None
    missing = [name for name in names if not setting(name)] + ([] if public_url else ["WARRANT_PUBLIC_URL"])
    if missing:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    scopes = setting("WARRANT_OIDC_SCOPES").replace(",", " ").split() or ["profile", "email"]
    return Provider(
        _issuer(issuer),
        client_id,
        secret,
        _roles(roles),
        setting("WARRANT_OIDC_GROUPS_CLAIM") or "groups",
        " ".join(dict.fromkeys(["openid", *scopes])),
    )


def passwords_allowed(single_sign_on: Provider | None) -> bool:
    value = setting("WARRANT_PASSWORDS").lower() or "on"
    if value not in ("on", "off"):
        raise ImproperlyConfigured("WARRANT_PASSWORDS must be on or off.")
    if value == "off" and single_sign_on is None:
        raise ImproperlyConfigured(
            "WARRANT_PASSWORDS=off needs WARRANT_OIDC_ISSUER, or nobody could sign in."
        )
    return value == "on"


def _issuer(url: str) -> str:
    mistake = ImproperlyConfigured("WARRANT_OIDC_ISSUER must be an https address, or http on loopback.")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise mistake from None
    if not parts.hostname or (
        parts.scheme != "https" and (parts.scheme != "http" or parts.hostname not in _LOOPBACK)
    ):
        raise mistake
    return url.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _roles(text: str) -> tuple[tuple[str, str], ...]:
    """Split at semicolons and at the last equals sign, since a directory's group names hold both , and =."""
    pairs = [entry.rpartition("=") for entry in text.split(";") if entry.strip()]
    roles = tuple((group.strip(), role.strip().lower()) for group, _, role in pairs)
    if not roles or not all(group and role in ROLES and not _is_two_pairs(group) for group, role in roles):
        raise ImproperlyConfigured(
            f"WARRANT_OIDC_ROLES must look like GROUP=ROLE;GROUP=ROLE. The roles are {', '.join(ROLES)}."
        )
    return roles


def _is_two_pairs(group: str) -> bool:
    """Whether a comma was typed for the semicolon. Every part of a directory's name has an equals sign."""
    return "=" in group and "," in group and "=" not in group.rpartition(",")[2]
