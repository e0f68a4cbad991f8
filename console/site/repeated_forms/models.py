from django.db import models


class SentForm(models.Model):
    """A form that is being handled, or that changed something."""

    id = models.CharField(primary_key=True, max_length=64)  # a keyed digest of the request
    sent_at = models.DateTimeField(db_index=True)
    # Encrypted with a key that only the same request yields. Empty before the answer, and soon after it.
    response = models.TextField(default="")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["sent_at"], condition=~models.Q(response=""), name="answered_forms")]
