from django.db import models


class RateWindow(models.Model):
    """How much of one caller's allowance the processes have taken. It goes soon after its window ends."""

    id = models.CharField(primary_key=True, max_length=64)  # a keyed digest, so that no address is stored
    ends = models.BigIntegerField(db_index=True)  # seconds since 1970
    taken = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()
