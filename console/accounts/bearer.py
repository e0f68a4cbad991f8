"""`Authorization: Bearer KEY` for the API."""

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request

from console.models import Key, User
from console.site.rate_limits.rates import Limit, OverLimitError


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Key] | None:
        header = request.headers.get("Authorization", "").split()
        if not header:
            return None
        if len(header) != 2 or header[0].lower() != "bearer":
            raise AuthenticationFailed("Send the key as `Authorization: Bearer KEY`.")
        key = Key.objects.find(header[1])
        if key is None:
            raise AuthenticationFailed(
                "The key is unknown or revoked, or its user is deactivated or has no role."
            )
        _count(key)
        return key.user or AnonymousUser(), key

    def authenticate_header(self, request: Request) -> str:
        return 'Bearer realm="Warrant"'


def _count(key: Key) -> None:
    """Rate-limit here: a DRF throttle would not count calls that a permission check refuses."""
    try:
        Limit("key", settings.WARRANT_API_RATE).spend(key.digest)
    except OverLimitError as over:
        why = f"This key has made its {settings.WARRANT_API_RATE:,} requests for this minute."
        raise Throttled(over.wait, why, "rate_limited") from None


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "console.accounts.bearer.BearerAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
