"""Forms for users and keys, shared by the admin pages and the management commands."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import UsernameField
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from approvals.limits import set_limit
from console.accounts.backend import PERMISSIONS
from console.models import Role, User

DECIDING_ROLES = [role for role, allowed in PERMISSIONS.items() if "turns.decide_approval" in allowed]


def _limit_field() -> forms.DecimalField:
    """The most that a person may approve in total on one resource."""
    return forms.DecimalField(
        label=_("Approves up to"),
        help_text=_("An amount such as 1500.00, or nothing for no limit"),
        min_value=0,
        max_digits=14,
        decimal_places=2,
        required=False,
    )


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    limit = _limit_field()
    password = forms.CharField(
        label=_("Password"),
        help_text=_("Leave it empty for a user who only acts through API keys."),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["username", "role"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        # Names that differ only in case would make the record of who approved ambiguous.
        if User.objects.filter(username__iexact=name).exists():
            raise ValidationError(_("A user named %(name)s already exists."), params={"name": name})
        return name

    def clean_limit(self) -> Decimal | None:
        limit: Decimal | None = self.cleaned_data["limit"]
        if limit is not None and self.cleaned_data.get("role") not in DECIDING_ROLES:
            raise ValidationError(_("Only a role that decides approvals can have a limit."))
        return limit

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if password:
            password_validation.validate_password(
                password, User(username=self.cleaned_data.get("username", ""))
            )
        return password

    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        self.instance.set_password(self.cleaned_data["password"] or None)
        person = super().save(commit)
        set_limit(person.pk, self.cleaned_data["limit"])
        return person


class AccessForm(forms.Form):
    """A change of role, of whether the user is active, or of both."""

    role = forms.ChoiceField(choices=Role.choices, required=False)
    active = forms.NullBooleanField()


class LimitForm(forms.Form):
    limit = _limit_field()


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("The program that will use it."))
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=_("Acts as"),
        help_text=_("Without a user, a key can only create and read conversations and messages."),
        required=False,
        to_field_name="username",
        empty_label=_("No user"),
        error_messages={"invalid_choice": _("No active user is named %(value)s.")},
    )
    vouches = forms.BooleanField(
        label=_("Vouches for customers"),
        help_text=_("It may say who a customer is, and is believed. Only for a key without a user."),
        required=False,
    )

    agent = forms.BooleanField(
        label=_("For an outside agent"),
        help_text=_("It proposes calls and replies, and cannot speak for customers."),
        required=False,
    )

    def clean_agent(self) -> bool:
        if self.cleaned_data["agent"] and (self.cleaned_data.get("user") or self.cleaned_data.get("vouches")):
            raise forms.ValidationError(
                _("An agent's key can neither act as a user nor vouch for customers.")
            )
        return bool(self.cleaned_data["agent"])

    def clean_vouches(self) -> bool:
        if self.cleaned_data["vouches"] and self.cleaned_data.get("user"):
            raise forms.ValidationError(_("A key that acts as a user cannot vouch for customers."))
        return bool(self.cleaned_data["vouches"])


def summary(form: forms.BaseForm) -> str:
    """A form's errors on one line."""
    return " ".join(f"{field}: {error}" for field, errors in form.errors.items() for error in errors)
