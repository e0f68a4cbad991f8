"""Signing in through the provider. It decides who someone is, and their groups decide their role."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from console.accounts.backend import BACKEND
from console.accounts.environment import Provider
from console.accounts.sessions import end_sessions
from console.models import User
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Operator
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry

logger = logging.getLogger(__name__)

# Groups are read only at sign-in, so this is how long a removed member can stay.
SESSION = timedelta(hours=12)
_NEXT = "after single sign-on"
_PROVIDER = Operator(id="", name="(single sign-on)")


class SignInRefusedError(Exception):
    """Its text is for the person who was refused."""


@require_GET
def start(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    from console.accounts import oidc

    wanted = request.GET.get("next", "")
    is_local = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    request.session[_NEXT] = wanted if is_local else "/"
    try:
        return oidc.redirect_to_provider(request, provider)
    except oidc.ProviderError as error:
        return _failed(request, error)


@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    from console.accounts import oidc

    try:
        claims = oidc.verified_claims(request, provider)
        groups = oidc.groups_in(claims, provider)
        role = next((role for group, role in provider.roles if group in groups), "")
        user = _admit(provider, claims, role)
    except oidc.ProviderError as error:
        return _failed(request, error)
    except SignInRefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect("sign_in")
    destination = request.session.pop(_NEXT, "/")
    audit(operator_of(user), AuditEntry.Act.SIGN_IN, detail=AuditReason.SINGLE_SIGN_ON())
    login(request, user, BACKEND)
    # A moment and not a length, which each change to the session would start again.
    request.session.set_expiry(timezone.now() + SESSION)
    return HttpResponseRedirect(destination)


def _provider() -> Provider:
    provider: Provider | None = settings.OIDC_PROVIDER
    if provider is None:
        raise Http404
    return provider


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("single sign-on failed", extra={"cause": str(error)}, exc_info=error)
    text = _("Single sign-on failed (%(cause)s). Try again, and tell an admin if it keeps failing.")
    messages.error(request, text % {"cause": error})
    return redirect("sign_in")


def _admit(provider: Provider, claims: Mapping[str, Any], role: str) -> User:
    """A user is known by issuer and subject. A name or an address can be changed or reassigned."""
    provider_id = digest(provider.issuer, claims["sub"])
    user = User.objects.filter(provider_id=provider_id).first()
    if user is None and role:
        user = _first_sign_in(provider_id, _name_in(claims), role)
    if user and user.role != role:
        user.role = role
        user.save(update_fields=["role"])
        audit(_PROVIDER, AuditEntry.Act.USER, user.username, detail=f"role={role}")
        if not role:
            end_sessions([user])  # or they would work again when a role comes back
    if user is None or not role:
        raise SignInRefusedError(
            _("None of your groups has a role in Warrant. Ask an admin to add you to one.")
        )
    if not user.is_active:
        raise SignInRefusedError(_("Your account is deactivated. An admin can reactivate it."))
    return user


def _first_sign_in(provider_id: str, name: str, role: str) -> User:
    namesakes = User.objects.filter(username__iexact=name)
    # Only an account that an admin has moved to single sign-on can be claimed by its name.
    if namesakes.filter(uses_provider=True, provider_id="").update(provider_id=provider_id):
        audit(_PROVIDER, AuditEntry.Act.USER, name, detail=AuditReason.PROVIDER_LINKED())
    elif not namesakes.exists():
        # Another tab may be doing the same.
        with suppress(IntegrityError), transaction.atomic():
            User.objects.create_user(name, role=role, uses_provider=True, provider_id=provider_id)
            audit(_PROVIDER, AuditEntry.Act.USER, name, detail=AuditReason.USER_ADDED(role=role))
    if user := User.objects.filter(provider_id=provider_id).first():
        return user
    text = _("Another account is named %(name)s. If it is yours, ask an admin to move it to single sign-on.")
    raise SignInRefusedError(text % {"name": name})


def _name_in(claims: Mapping[str, Any]) -> str:
    email = claims.get("email") if claims.get("email_verified", True) is True else None
    for name in (claims.get("preferred_username"), email):
        if isinstance(name, str):
            with suppress(ValidationError):
                return str(User._meta.get_field("username").clean(User.normalize_username(name), None))
    return f"user-{digest(claims['sub'])[:8]}"
