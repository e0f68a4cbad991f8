"""The search index and its totals, which `warrant reindex` rebuilds from history, and kept cases."""

from django.db import models

from traces.diagnosis import models as diagnosis  # noqa: F401 (Django finds an app's models here)
from traces.labels import models as labels  # noqa: F401
from turns.store.models.conversation import OfConversation


class Entry(OfConversation):
    """The search index row of one turn. Each of its traces appends to `terms` and `amounts`."""

    id = models.BigIntegerField(primary_key=True)  # the id of its first trace, so a rebuild keeps the order
    turn = models.CharField(max_length=32)
    started_at = models.DateTimeField()
    # Space-separated words and tags. On PostgreSQL the migration adds an inverted index.
    terms = models.TextField()
    amounts = models.TextField()  # space-separated "tag=number" pairs

    class Meta(OfConversation.Meta):
        indexes = [models.Index(fields=["started_at", "id"], name="entry_by_time")]
        constraints = [models.UniqueConstraint(fields=["conversation", "turn"], name="one_entry_a_turn")]


class Total(models.Model):
    """The number of turns with a tag on one day (UTC), and the sum of its amounts. No customer data."""

    day = models.DateField()
    tag = models.TextField()
    # A sharded counter: concurrent transactions write to different lanes, and readers sum all lanes.
    lane = models.PositiveSmallIntegerField()
    turns = models.BigIntegerField()
    amount = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["day", "tag", "lane"], name="one_total_a_lane")]


class KeptCase(models.Model):
    """A regression case kept with its playbook.

    It uses pseudonyms and has no link to its source conversation, so it survives an erasure.
    """

    playbook = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    source = models.TextField()
    kept_by = models.CharField(max_length=150)
    kept_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["playbook", "name"], name="cases_are_named_once")]
