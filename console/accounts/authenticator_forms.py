from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from console.accounts import authenticators
from console.accounts.models import Authenticator
from console.accounts.sessions import end_sessions
from console.models import User
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry
from turns.store.models.encrypted import decrypt, encrypt


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code from the app"),
        max_length=20,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}),
    )

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.user = request, user

    def clean_code(self) -> None:
        authenticators.use_code(self.user, self.cleaned_data["code"])


class EnrolForm(CodeForm):
    """Shows a new secret, which stays in the session until a code proves that the app has it."""

    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request, user)
        self._key = f"authenticator {user.pk}"
        self.secret = decrypt(request.session.get(self._key, "")) or authenticators.new_secret()
        request.session[self._key] = encrypt(self.secret)
        if request.user != user:
            del self.fields["password"]  # they are signing in, and have just typed it

    @property
    def qr_code(self) -> str:
        return authenticators.qr_code(self.user, self.secret)

    def clean_code(self) -> Any:
        step = authenticators.matching_step(self.secret, self.cleaned_data["code"])
        if step is None:
            raise authenticators.wrong_code()
        return step

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError(_("The password is wrong."))

    def save(self) -> bool:
        """False if another session has just set up an app, which then stays."""
        del self.request.session[self._key]
        try:
            with transaction.atomic():
                Authenticator.objects.create(
                    user=self.user, secret=self.secret, last_step=self.cleaned_data["code"]
                )
        except IntegrityError:
            return False
        end_sessions([self.user], keep=self.request.session.session_key)
        audit(
            operator_of(self.user),
            AuditEntry.Act.USER,
            self.user.username,
            detail=AuditReason.AUTHENTICATOR_ADDED(),
        )
        return True
