"""The start page, and the admin's pages for users and keys."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from approvals.limits import set_limit
from console.accounts import authenticators
from console.accounts.forms import DECIDING_ROLES, AccessForm, KeyForm, LimitForm, UserForm, summary
from console.accounts.sessions import end_sessions
from console.models import Key, Role, User
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry

Act = AuditEntry.Act
admins_only = permission_required("console.manage_users", raise_exception=True)


@login_required
def home(request: HttpRequest) -> HttpResponse:
    if request.user.has_perm("turns.decide_approval"):
        return redirect("approvals:queue")
    if request.user.has_perm("turns.view_conversation"):
        return redirect("conversations:list")
    return redirect("accounts:users")


@login_required
@admins_only
def users(request: HttpRequest) -> HttpResponse:
    form = UserForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        person = form.save()
        _audit(request, Act.USER, person.username, AuditReason.USER_ADDED(role=person.role))
        if (limit := form.cleaned_data["limit"]) is not None:
            _audit(request, Act.USER, person.username, f"limit={limit}")
        messages.success(request, _("Added %(name)s.") % {"name": person.username})
        return redirect("accounts:users")
    people = User.objects.select_related("amount_limit", "authenticator").order_by("-is_active", "username")
    context = {"form": form, "people": people, "roles": Role.choices, "deciding_roles": DECIDING_ROLES}
    context |= {
        "passwords": settings.PASSWORDS_ALLOWED,
        "requires_authenticator": authenticators.is_required(),
    }
    return render(request, "console/users.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_POST
def change_user(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = AccessForm(request.POST)
    if person == request.user:
        # Otherwise the last admin could lock everyone out.
        messages.error(request, _("Only another admin can change your role or deactivate you."))
    elif not form.is_valid():
        messages.error(request, summary(form))
    elif person.uses_provider and form.cleaned_data["role"]:
        messages.error(request, _("This user's role comes from their groups at the provider."))
    else:
        changes = {"role": form.cleaned_data["role"] or None, "is_active": form.cleaned_data["active"]}
        changes = {field: value for field, value in changes.items() if value is not None}
        User.objects.filter(pk=pk).update(**changes)
        if changes.get("is_active") is False:
            end_sessions([person])  # or they would work again after a reactivation
        _audit(
            request,
            Act.USER,
            person.username,
            " ".join(f"{field}={value}" for field, value in changes.items()),
        )
        messages.success(request, _("Saved %(name)s.") % {"name": person.username})
    return redirect("accounts:users")


@login_required
@admins_only
@require_POST
def change_limit(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = LimitForm(request.POST)
    if form.is_valid():
        limit = form.cleaned_data["limit"]
        set_limit(pk, limit)
        _audit(request, Act.USER, person.username, f"limit={limit}")
        messages.success(request, _("Saved %(name)s.") % {"name": person.username})
    else:
        messages.error(request, summary(form))
    return redirect("accounts:users")


@login_required
@admins_only
def keys(request: HttpRequest) -> HttpResponse:
    form = KeyForm(request.POST if request.method == "POST" else None)
    secret = None
    if form.is_valid():
        # Show the secret in this response, because a redirect would have to store it.
        key, secret = Key.objects.issue(**form.cleaned_data)
        _audit(request, Act.KEY, key.hint, AuditReason.KEY_CREATED(holder=key.holder))
        form = KeyForm()
    issued = Key.objects.select_related("user").order_by("-created_at")
    context = {"form": form, "keys": issued, "secret": secret}
    return render(request, "console/keys.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_POST
def revoke_key(request: HttpRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(Key, pk=pk)
    key.revoke()
    _audit(request, Act.KEY, key.hint, AuditReason.REVOKED())
    messages.success(request, _("Revoked %(name)s.") % {"name": key.name})
    return redirect("accounts:keys")


def _audit(request: HttpRequest, act: AuditEntry.Act, subject: str, detail: str) -> None:
    audit(operator_of(request.user), act, subject, detail=detail)
