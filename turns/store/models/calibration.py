from django.db import models


class Calibration(models.Model):
    """How well one judge agreed with the labels on one playbook's outputs. It holds no customer data."""

    judge = models.CharField(max_length=32)
    playbook = models.CharField(max_length=64)
    labelled = models.PositiveIntegerField()
    agreed = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
