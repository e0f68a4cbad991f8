"""Signing in with a password. A session starts only after every required step."""

import time
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from console.accounts import authenticators
from console.accounts.authenticator_forms import CodeForm, EnrolForm
from console.accounts.backend import BACKEND, RoleBackend
from console.models import User
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry

_PENDING = "pending sign-in"
PENDING_SECONDS = 600


class SignIn(LoginView):
    template_name = "console/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ways = {"passwords": settings.PASSWORDS_ALLOWED, "single_sign_on": bool(settings.OIDC_PROVIDER)}
        return super().get_context_data(**kwargs) | ways

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        user, session = form.get_user(), self.request.session
        assert isinstance(user, User)
        # A session key that was known before the password must not inherit it.
        session.cycle_key()
        session[_PENDING] = {
            "user": user.pk,
            "password": user.get_session_auth_hash(),
            "until": time.time() + PENDING_SECONDS,
            "next": self.get_success_url(),
            "gave_code": False,
        }
        return _advance(self.request, user)


class SignOut(LogoutView):
    def post(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        if request.user.is_authenticated:
            audit(operator_of(request.user), AuditEntry.Act.SIGN_OUT)
        return super().post(request, *args, **kwargs)


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        if self.user.check_password(password):
            raise ValidationError(_("Choose a password other than the temporary one."))
        return password


@sensitive_post_parameters()
def next_step(request: HttpRequest) -> HttpResponse:
    user = _pending_user(request)
    if user is None:
        return redirect("sign_in")
    step = _owed_step(request, user)
    form: CodeForm | NewPasswordForm
    if step == "code":
        if (form := CodeForm(request, user)).is_valid():
            return _advance(request, user, gave_code=True)
    elif step == "new_password":
        if (form := NewPasswordForm(user, request.POST if request.method == "POST" else None)).is_valid():
            user.must_change_password = False
            form.save(commit=False).save(update_fields=["password", "must_change_password"])
            audit(operator_of(user), AuditEntry.Act.PASSWORD)
            return _advance(request, user, password=user.get_session_auth_hash())
    elif step == "enrol":
        if (form := EnrolForm(request, user)).is_valid():
            return _advance(request, user, gave_code=form.save())
    else:
        return _advance(request, user)
    context = {"form": form, "step": step}
    return render(request, "console/sign_in_step.html", context, status=400 if form.errors else 200)


def _pending_user(request: HttpRequest) -> User | None:
    pending = request.session.get(_PENDING)
    user = RoleBackend().get_user(pending["user"]) if pending and time.time() < pending["until"] else None
    return user if user and pending and user.get_session_auth_hash() == pending["password"] else None


def _owed_step(request: HttpRequest, user: User) -> str | None:
    has_app = authenticators.has_authenticator(user)
    if has_app and not request.session[_PENDING]["gave_code"]:
        return "code"
    if user.must_change_password:
        return "new_password"
    return "enrol" if not has_app and authenticators.is_required() else None


def _advance(request: HttpRequest, user: User, **done: object) -> HttpResponse:
    request.session[_PENDING] |= done
    if _owed_step(request, user):
        return redirect("accounts:next_step")
    destination = request.session.pop(_PENDING)["next"]
    audit(operator_of(user), AuditEntry.Act.SIGN_IN)
    login(request, user, BACKEND)
    return HttpResponseRedirect(destination)
