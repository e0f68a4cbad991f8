"""The conversations and ratings behind the overview's figures."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from console.overview.period import Period
from console.widget.models import Rating
from traces.index.outcomes import ConversationOutcome
from traces.totals.queries import Sums
from turns.store.models import Conversation

ABANDONED_AFTER = timedelta(minutes=30)

OUTCOMES = {
    "resolved": _("Resolved"),
    "declined": _("Refused or rejected"),
    "withdrawn": _("Withdrawn"),
    "failed": _("Failed or expired"),
    "handed_over": _("Handed over"),
    "not_understood": _("Not understood"),
    "abandoned": _("Abandoned"),
    "agent": _("Driven by an agent"),
    "open": _("Still open"),
}
RATINGS = {"up": _("Thumbs up"), "down": _("Thumbs down")}

# These two are still open while the customer may write again.
_WHEN_IDLE = {
    "abandoned": ConversationOutcome.CUSTOMERS_TURN,
    "not_understood": ConversationOutcome.NOT_UNDERSTOOD,
}


@dataclass(frozen=True)
class Conversations:
    """Those that began in a period, by where they stand now."""

    period: Period
    now: datetime

    def counts(self, totals: dict[str, Sums]) -> dict[str, int]:
        """From the totals, so that only recently active conversations are read."""
        stored = {outcome: totals.get(outcome, Sums()).turns for outcome in ConversationOutcome}
        counts = {name: totals.get(name, Sums()).turns for name in OUTCOMES}
        counts["open"] = stored[ConversationOutcome.PENDING]
        # Filtered here, since the database might otherwise scan the period and not the last half hour.
        start, end = self.period.bounds
        recent = Conversation.objects.filter(self._is_recent).aggregate(
            **{
                name: Count("id", filter=Q(outcome=outcome, created_at__gte=start, created_at__lt=end))
                for name, outcome in _WHEN_IDLE.items()
            }
        )
        for name, outcome in _WHEN_IDLE.items():
            counts[name] = stored[outcome] - recent[name]
            counts["open"] += recent[name]
        return counts

    def with_outcome(self, name: str) -> QuerySet[Conversation]:
        if name == "open":
            wanted = Q(outcome=ConversationOutcome.PENDING) | (
                Q(outcome__in=_WHEN_IDLE.values()) & self._is_recent
            )
        elif name in _WHEN_IDLE:
            wanted = Q(outcome=_WHEN_IDLE[name]) & ~self._is_recent
        else:
            wanted = Q(outcome=name)
        start, end = self.period.bounds
        return Conversation.objects.filter(wanted, created_at__gte=start, created_at__lt=end)

    def ratings(self, name: str) -> QuerySet[Rating]:
        start, end = self.period.bounds
        return Rating.objects.filter(is_up__in=[name == "up"], created_at__gte=start, created_at__lt=end)

    def url(self, name: str) -> str:
        return f"{reverse('overview:rows', args=[name])}?{self.period.query}"

    @property
    def _is_recent(self) -> Q:
        return Q(updated_at__gt=self.now - ABANDONED_AFTER)


def needs_reindex() -> bool:
    return Conversation.objects.filter(outcome=ConversationOutcome.UNINDEXED).exists()
