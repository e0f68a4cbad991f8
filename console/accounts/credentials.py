"""Pages for how a user signs in: one's own password and authenticator, and an admin's resets."""

from typing import Any

from axes.utils import reset as lift_lock
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from console.accounts import authenticators
from console.accounts.authenticator_forms import CodeForm, EnrolForm
from console.accounts.models import Authenticator, SignInPolicy
from console.accounts.sessions import end_sessions
from console.accounts.views import admins_only
from console.models import Role, User
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry

# Without the characters that are easily misread.
_TEMPORARY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "console/password.html"
    success_url = reverse_lazy("home")
    success_message = gettext_lazy("Your password is changed, and your other sessions are signed out.")

    def form_valid(self, form: Any) -> HttpResponse:
        audit(operator_of(self.request.user), AuditEntry.Act.PASSWORD)
        return super().form_valid(form)


@login_required
@sensitive_post_parameters()
def own_authenticator(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    if user.uses_provider:
        return redirect("accounts:password")
    has_app = authenticators.has_authenticator(user)
    form = CodeForm(request, user) if has_app else EnrolForm(request, user)
    may_remove = not authenticators.is_required()
    if isinstance(form, EnrolForm):
        if form.is_valid():
            if form.save():
                messages.success(request, _("The app is set up, and your other sessions are signed out."))
            return redirect("accounts:authenticator")
    elif may_remove and form.is_valid():
        Authenticator.objects.filter(user=user).delete()
        _audit(request, user.username, AuditReason.AUTHENTICATOR_REMOVED())
        messages.success(request, _("The authenticator app is removed."))
        return redirect("accounts:password")
    elif not may_remove:
        return render(request, "console/authenticator.html", {"has_app": True})
    context = {"form": form, "has_app": has_app}
    return render(request, "console/authenticator.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_POST
def set_policy(request: HttpRequest) -> HttpResponse:
    if (value := request.POST.get("required")) in ("true", "false"):
        required = value == "true"
        SignInPolicy.objects.update_or_create(id=1, defaults={"requires_authenticator": required})
        _audit(
            request,
            "",
            AuditReason.AUTHENTICATOR_REQUIRED() if required else AuditReason.AUTHENTICATOR_OPTIONAL(),
        )
        if required:
            end_sessions(User.objects.filter(uses_provider=False, authenticator=None))
            messages.success(request, _("Everyone with a password must now use an authenticator app."))
    return redirect("accounts:users")


@login_required
@admins_only
def user_sign_in(request: HttpRequest, pk: int) -> HttpResponse:
    person, temporary = get_object_or_404(User, pk=pk), None
    action = request.POST.get("action")
    if action in _actions(request, person):
        if action == "reset_password":
            # Shown in this response, because a redirect would have to store it.
            temporary = _reset_password(person)
            _audit(request, person.username, AuditReason.PASSWORD_RESET())
        elif action == "remove_authenticator":
            Authenticator.objects.filter(user=person).delete()
            _audit(request, person.username, AuditReason.AUTHENTICATOR_REMOVED())
        else:
            _move_to_provider(request, person)
            _audit(request, person.username, AuditReason.MOVED_TO_PROVIDER())
        end_sessions([person])
        if temporary is None:
            messages.success(request, _("Saved %(name)s.") % {"name": person.username})
            return redirect("accounts:user_sign_in", pk)
    context = {"person": person, "actions": _actions(request, person), "temporary": temporary}
    return render(request, "console/user_sign_in.html", context)


def _actions(request: HttpRequest, person: User) -> list[str]:
    # On oneself, these would change a credential without proof of the old one, or lock out the last admin.
    is_other = person != request.user
    can_move = bool(settings.OIDC_PROVIDER and (person.provider_id or not person.uses_provider))
    offered = {
        "reset_password": is_other and settings.PASSWORDS_ALLOWED,
        "remove_authenticator": is_other and authenticators.has_authenticator(person),
        "move_to_provider": is_other and can_move,
    }
    return [name for name, is_offered in offered.items() if is_offered]


def _reset_password(person: User) -> str:
    temporary = "-".join(get_random_string(5, _TEMPORARY_ALPHABET) for _group in range(4))
    person.set_password(temporary)
    person.must_change_password, person.uses_provider, person.provider_id = True, False, ""
    person.save(update_fields=User.CREDENTIALS)
    lift_lock(username=person.username)
    return temporary


@transaction.atomic
def _move_to_provider(request: HttpRequest, person: User) -> None:
    # Locked, so that two admins who move each other at once do not both lose their role.
    admins = User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("pk")
    if not any(admin == request.user for admin in admins):
        raise PermissionDenied
    person.role = ""  # until their groups give one, so that their keys stop too
    person.set_unusable_password()
    person.must_change_password, person.uses_provider, person.provider_id = False, True, ""
    person.save(update_fields=[*User.CREDENTIALS, "role"])
    Authenticator.objects.filter(user=person).delete()


def _audit(request: HttpRequest, subject: str, detail: str) -> None:
    audit(operator_of(request.user), AuditEntry.Act.USER, subject, detail=detail)
