from django.db import models

from turns.core.contracts.generation import Judged
from turns.store.models import Trace
from turns.store.models.conversation import OfConversation


class Output(OfConversation):
    """One judged output and a person's label for it. The text itself is in the trace."""

    trace = models.ForeignKey(Trace, models.CASCADE, related_name="+", db_index=False)
    place = models.PositiveSmallIntegerField()  # index into the trace's judged outputs
    playbook = models.CharField(max_length=64)
    # A hash of the judge's whole input. Outputs with the same hash share one label.
    digest = models.CharField(max_length=32)
    serves_goal = models.BooleanField(null=True)  # the label
    labelled_by = models.CharField(max_length=150, blank=True)
    labelled_at = models.DateTimeField(null=True)

    class Meta(OfConversation.Meta):
        indexes = [
            models.Index(fields=["conversation"], name="output_by_conversation"),
            models.Index(fields=["playbook", "digest"], name="output_by_digest"),
            models.Index(
                fields=["playbook", "labelled_at"],
                condition=models.Q(serves_goal__isnull=False),
                name="output_labelled",
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["trace", "place"], name="one_output_a_place")]

    @property
    def judged(self) -> Judged:
        return self.trace.stages.judged[self.place]
