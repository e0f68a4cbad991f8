"""The index and its totals, which `warrant reindex` draws again from history; and kept cases."""

from django.db import models

from traces.diagnosis import models as diagnosis  # noqa: F401 (Django finds an app's models here)
from traces.labels import models as judging  # noqa: F401
from turns.store.models.conversation import OfConversation


class Entry(OfConversation):
    """One turn, as it is searched. Each of its traces appends to `terms` and `amounts`."""

    id = models.BigIntegerField(primary_key=True)  # that of its first trace, so a rebuild keeps the order
    turn = models.CharField(max_length=32)
    started_at = models.DateTimeField()
    # Words and tags, parted by spaces. On PostgreSQL the migration puts an inverted index on them.
    terms = models.TextField()
    amounts = models.TextField()  # "tag=number", parted by spaces

    class Meta(OfConversation.Meta):
        indexes = [models.Index(fields=["started_at", "id"], name="entry_by_time")]
        constraints = [models.UniqueConstraint(fields=["conversation", "turn"], name="one_entry_a_turn")]


class Total(models.Model):
    """How many turns of one day (UTC) bear a tag, and the sum of its amounts. It holds no customer data."""

    day = models.DateField()
    tag = models.TextField()
    # Transactions that overlap write in different lanes. Only the sum over all lanes means anything.
    lane = models.PositiveSmallIntegerField()
    turns = models.BigIntegerField()
    amount = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["day", "tag", "lane"], name="one_total_a_lane")]


class KeptCase(models.Model):
    """A regression case that stays with its playbook. It has stand-ins for personal values, and no link to
    the conversation that it was made from, so it outlives an erasure."""

    playbook = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    source = models.TextField()
    kept_by = models.CharField(max_length=150)
    kept_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["playbook", "name"], name="cases_are_named_once")]
