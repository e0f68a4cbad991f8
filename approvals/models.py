"""Working data of the approval pages. Votes and settlements are stored as inputs, not here."""

from django.conf import settings
from django.db import models

from turns.store.models import ApprovalRecord, Conversation


class Claim(models.Model):
    """Shows colleagues that someone is working on an approval. Advisory: anyone can still decide."""

    approval = models.OneToOneField(ApprovalRecord, models.CASCADE, primary_key=True, related_name="claim")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ()


class AmountLimit(models.Model):
    """The most that one person may approve in total on one resource, in the currency of its playbook."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="amount_limit"
    )
    amount = models.DecimalField(max_digits=14, decimal_places=2)

    class Meta:
        default_permissions = ()


class Dismissal(models.Model):
    """Hides a Needs attention item that was dealt with but would otherwise stay listed."""

    class Kind(models.TextChoices):
        FAILED = "failed"
        PARKED = "parked"
        UNTOLD = "untold"

    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.CharField(max_length=32)  # a write's key, or a turn
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="dismissed_once")]
