from django.db import models


class Calibration(models.Model):
    """How well one judge agreed with people's labels on one playbook's outputs. It holds no customer data."""

    judge = models.CharField(max_length=32)  # the fingerprint of the model and the prompt
    model = models.TextField(blank=True)
    playbook = models.CharField(max_length=64)
    labelled = models.PositiveIntegerField()
    agreed = models.PositiveIntegerField()
    bad = models.PositiveIntegerField()  # of the labelled, those that miss their goal
    caught = models.PositiveIntegerField()  # and of those, the ones that the judge would have blocked
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    @property
    def good(self) -> int:
        return self.labelled - self.bad

    @property
    def passed(self) -> int:
        """The good outputs that the judge let through."""
        return self.agreed - self.caught
