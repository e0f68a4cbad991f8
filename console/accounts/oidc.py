"""The OpenID Connect client: the authorization code flow with PKCE, through Authlib.

Import this only when a provider is set, because Authlib is slow to load.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError

from console.accounts.environment import Provider

TIMEOUT_SECONDS = 10


class ProviderError(Exception):
    """Its text is a short code that is safe to show and log."""


def redirect_to_provider(request: HttpRequest, provider: Provider) -> HttpResponse:
    with _errors():
        callback = settings.WARRANT_PUBLIC_URL + reverse("accounts:oidc_callback")
        return _checked_client(provider).authorize_redirect(request, callback)


def verified_claims(request: HttpRequest, provider: Provider) -> Mapping[str, Any]:
    """Authlib checks the state, and the ID token's signature, issuer, audience, expiry and nonce."""
    with _errors():
        client = _checked_client(provider)
        token = client.authorize_access_token(request)
        # Without an ID token, a `userinfo` key would be whatever the response happened to hold.
        if "id_token" not in token:
            raise ProviderError("no_id_token")
        claims: dict[str, Any] = dict(token["userinfo"])
        # Some providers keep the ID token small, and give the rest only when asked.
        is_complete = groups_in(claims, provider) and claims.keys() & {"preferred_username", "email"}
        if not is_complete and "userinfo_endpoint" in client.server_metadata:
            return dict(client.userinfo(token=token)) | claims
        return claims


def groups_in(claims: Mapping[str, Any], provider: Provider) -> list[str]:
    """The claim's name is taken whole first, since it may be a URL, and then as a path with dots."""
    found: Any = claims
    for name in (
        [provider.groups_claim] if provider.groups_claim in claims else provider.groups_claim.split(".")
    ):
        found = found.get(name) if isinstance(found, Mapping) else None
    return [each for each in (found if isinstance(found, list) else [found]) if isinstance(each, str)]


def _checked_client(provider: Provider) -> DjangoOAuth2App:
    client = _client(provider)
    if str(client.load_server_metadata().get("issuer")).rstrip("/") != provider.issuer:
        raise ProviderError("issuer_mismatch")
    return client


@cache
def _client(provider: Provider) -> DjangoOAuth2App:
    client: DjangoOAuth2App = OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    return client


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, JoseError) as error:
        # The code can come from the address bar, so nothing but one word is passed on.
        code = str(error.error)
        raise ProviderError(
            code if code.isascii() and code.isidentifier() and len(code) < 40 else "error"
        ) from error
    except requests.RequestException as error:
        raise ProviderError(type(error).__name__) from error
