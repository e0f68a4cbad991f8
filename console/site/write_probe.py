from django.db import models


class WriteProbe(models.Model):
    """One row, which `/readyz` rewrites to learn whether the database takes writes."""

    id = models.PositiveSmallIntegerField(primary_key=True)
    filler = models.BinaryField()

    class Meta:
        default_permissions = ()
