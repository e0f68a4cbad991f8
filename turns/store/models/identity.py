"""One-time codes and their limits. These rows are not history, and hold no code or address."""

from django.db import models

from turns.store.models.conversation import OfConversation
from turns.store.models.encrypted import EncryptedText


class CodeMail(models.Model):
    """Counts an unused code against its address for a day. It outlives an erasure, so that the limit does."""

    id = models.CharField(primary_key=True, max_length=64)  # a keyed digest of the challenge's id
    address = models.CharField(max_length=64)  # a keyed digest
    sent_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["address"], name="code_mail_by_address"),
            models.Index(fields=["sent_at"], name="code_mail_by_time"),
        ]


class LimitKey(models.Model):
    """At most one row: see `turns.store.limit_key`."""

    id = models.PositiveSmallIntegerField(primary_key=True)
    secret = EncryptedText()

    class Meta:
        default_permissions = ()


class IssuedCode(OfConversation):
    challenge = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, blank=True)  # empty while no code has been sent
    tries = models.PositiveIntegerField(default=0)

    class Meta(OfConversation.Meta):
        constraints = [
            models.UniqueConstraint(fields=["conversation", "challenge"], name="one_code_for_a_challenge")
        ]
