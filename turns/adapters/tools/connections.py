"""A connection's URL and credentials, which come only from the environment."""

import math
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote_plus

import httpx2

from turns.adapters.tools.errors import NotSentError
from turns.core.reasons.tools import ToolReason

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 600.0


@dataclass(frozen=True)
class OAuthClient:
    url: httpx2.URL
    client_id: str
    secret: str = field(repr=False)
    auth_method: str
    parameters: dict[str, str]


class Connection:
    """Each method raises NotSentError, naming the setting, when that is missing or malformed."""

    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        self.name = name
        self._environment = environment
        # Read once: a setting that broke in mid-call would make a sent write look unsent.
        self._values: dict[str, str] = {}

    def setting(self, suffix: str) -> str:
        return f"WARRANT_CONNECTION_{self.name.upper()}_{suffix}"

    def url(self) -> httpx2.URL:
        url = self._url("URL")
        if url.query or url.fragment:
            raise NotSentError(ToolReason.URL_HAS_QUERY(setting=self.setting("URL")))
        return url

    def timeout(self) -> float:
        try:
            seconds = float(self._value("TIMEOUT") or DEFAULT_TIMEOUT)
        except ValueError:
            seconds = math.nan
        if not 0 < seconds <= MAX_TIMEOUT:
            raise NotSentError(
                ToolReason.BAD_TIMEOUT(setting=self.setting("TIMEOUT"), limit=f"{MAX_TIMEOUT:g}")
            )
        return seconds

    def credential_suffix(self) -> str:
        """Which setting holds this connection's secret, or would."""
        chosen = [
            suffix
            for suffix, companions in _SCHEMES.items()
            if any(self._value(name) for name in (suffix, *companions))
        ]
        if len(chosen) > 1:
            raise NotSentError(
                ToolReason.SEVERAL_CREDENTIALS(first=self.setting(chosen[0]), second=self.setting(chosen[1]))
            )
        return chosen[0] if chosen else "TOKEN"

    def credentials(self) -> dict[str, str] | OAuthClient:
        """The headers to send, or the client that must first fetch a token."""
        scheme = self.credential_suffix()
        if scheme == "CLIENT_SECRET":
            return self._oauth_client()
        if scheme == "PASSWORD":
            return {"Authorization": _basic(self._required("USERNAME"), self._value("PASSWORD"))}
        header = self._value("HEADER")
        if not header and not self._value("TOKEN"):
            return {}
        token = self._required("TOKEN")
        if not (token.isascii() and token.isprintable()):
            raise NotSentError(ToolReason.BAD_TOKEN(setting=self.setting("TOKEN")))
        if header and not re.fullmatch(r"[A-Za-z0-9_-]+", header):
            raise NotSentError(ToolReason.BAD_HEADER_NAME(setting=self.setting("HEADER")))
        return {header: token} if header else {"Authorization": f"Bearer {token}"}

    def secrets(self) -> set[str]:
        """What must not be stored, should the other side repeat it."""
        user, password = self._value("USERNAME"), self._value("PASSWORD")
        # Some APIs take their key as the user name, with no password.
        found = {self._value("TOKEN"), self._value("CLIENT_SECRET"), password or user}
        return {form for secret in found if secret for form in (secret, quote_plus(secret))}

    def _oauth_client(self) -> OAuthClient:
        client, secret = self._required("CLIENT_ID"), self._required("CLIENT_SECRET")
        parameters = {name.lower(): self._value(name) for name in ("SCOPE", "AUDIENCE") if self._value(name)}
        method = _CLIENT_AUTH.get(self._value("CLIENT_AUTH").lower() or "basic")
        if method is None:
            raise NotSentError(ToolReason.BAD_CLIENT_AUTH(setting=self.setting("CLIENT_AUTH")))
        return OAuthClient(self._url("OAUTH_ENDPOINT"), client, secret, method, parameters)

    def _url(self, suffix: str) -> httpx2.URL:
        try:
            url = httpx2.URL(self._required(suffix))
            usable = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 65536
        except (httpx2.InvalidURL, ValueError):
            usable = False
        if not usable:
            raise NotSentError(ToolReason.BAD_URL(setting=self.setting(suffix)))
        if url.userinfo:
            raise NotSentError(
                ToolReason.CREDENTIAL_IN_URL(setting=self.setting(suffix), other=self.setting("USERNAME"))
            )
        return url

    def _required(self, suffix: str) -> str:
        if not self._value(suffix):
            raise NotSentError(ToolReason.SETTING_MISSING(setting=self.setting(suffix)))
        return self._value(suffix)

    def _value(self, suffix: str) -> str:
        return self._values.setdefault(suffix, self._environment.get(self.setting(suffix), "").strip())


_CLIENT_AUTH = {"basic": "client_secret_basic", "body": "client_secret_post"}
# No suffix ends in another, so a connection named "shop_oauth" cannot reach a setting of "shop".
_SCHEMES = {"TOKEN": ("HEADER",), "PASSWORD": ("USERNAME",), "CLIENT_SECRET": ("CLIENT_ID", "OAUTH_ENDPOINT")}


def _basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()
