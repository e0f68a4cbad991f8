"""Holds and running totals of resources. They remain after an erasure, without personal data."""

from django.db import models

from turns.core.contracts.state import ResourceHold
from turns.store.models.encrypted import EncryptedText


class HoldRecord(models.Model):
    LOST = LOST_UNKNOWN, LOST_SUCCESS = "lost_unknown", "lost_success"  # causes: see `lost_writes`

    id = models.CharField(primary_key=True, max_length=32)  # of the rejected approval, or the write's key
    resource = models.CharField(max_length=32)  # a digest of its name
    is_keyed = models.BooleanField(default=False)  # whether an erasure key has been applied to it
    cause = models.CharField(max_length=16)
    tool = models.CharField(max_length=64)
    amount = models.TextField(blank=True)
    arguments = models.CharField(max_length=32, blank=True)  # a guessable digest, so erasure clears it
    # Of a write lost in a restore, until lifted or erased. The digests are its conversation's.
    description = models.TextField(blank=True)
    customer = models.CharField(max_length=32, blank=True)
    account = models.CharField(max_length=32, blank=True)
    conversation_id = models.CharField(max_length=32)
    created_at = models.DateTimeField()
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["resource"], name="hold_by_resource"),
            models.Index(fields=["conversation_id"], name="hold_by_conversation"),
            models.Index(
                fields=["cause", "created_at"], condition=models.Q(lifted_at=None), name="hold_in_force"
            ),
        ]

    @property
    def hold(self) -> ResourceHold:
        fields = {name: getattr(self, name) for name in ("id", "cause", "tool", "arguments")}
        return ResourceHold(**fields, amount=self.amount or None)


class ErasureKey(models.Model):
    """Keys the digests that outlive an erasure. The secret key cannot, since it may be changed."""

    id = models.CharField(primary_key=True, max_length=32)
    secret = EncryptedText()

    class Meta:
        default_permissions = ()


class ErasedWrite(models.Model):
    """What a write of an erased conversation adds to its resource's running total, writes and revision."""

    key = models.CharField(primary_key=True, max_length=32)
    resource = models.CharField(max_length=32)  # a keyed digest of its name
    tool = models.CharField(max_length=64)
    succeeded = models.BooleanField()
    moved = models.TextField()
    revisions = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["resource"], name="erased_write_by_resource")]
