from django.conf import settings
from django.db import models

from turns.store.models.encrypted import EncryptedText


class Authenticator(models.Model):
    """A local user's authenticator app (TOTP). The row exists once a first code has been accepted."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    secret = EncryptedText()
    last_step = models.BigIntegerField()  # of the last code accepted, so that no code works twice
    failures = models.PositiveIntegerField(default=0)
    locked_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()


class SignInPolicy(models.Model):
    """At most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    requires_authenticator = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
