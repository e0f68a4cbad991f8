"""The list of flags, and their verdicts counted by layer."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, When

from traces.diagnosis.layers import CAUSES, VERDICTS, Layer
from traces.diagnosis.models import Drill, Flag, Note


class VerdictCount(NamedTuple):
    verdict: str
    label: str
    cause: str
    real: int
    drills: int


def flags() -> QuerySet[Flag]:
    is_drill = Exists(Drill.objects.filter(conversation=OuterRef("conversation")))
    return Flag.objects.annotate(is_drill=is_drill)


def open_first(verdict: str) -> QuerySet[Flag]:
    """By their latest report, so that a flag which is raised again comes back to the top."""
    report = Note.objects.filter(flag=OuterRef("id"), verdict="").order_by("-id")[:1]
    found = flags().filter(verdict=verdict) if verdict else flags()
    return (
        found.select_related("message")
        .annotate(
            by=Subquery(report.values("by")),
            note=Subquery(report.values("text")),
            reported_at=Subquery(report.values("created_at")),
        )
        .order_by(Case(When(verdict="", then=0), default=1), "-reported_at", "-id")
    )


def verdict_counts() -> list[VerdictCount]:
    groups = flags().values_list("verdict", "is_drill").annotate(count=Count("id"))  # type: ignore[misc]
    counts = Counter({(verdict, is_drill): count for verdict, is_drill, count in groups})
    return [
        VerdictCount(
            verdict,
            str(label),
            str(CAUSES[Layer(verdict)]) if verdict in Layer.values else "",
            counts[verdict, False],
            counts[verdict, True],
        )
        for verdict, label in VERDICTS.items()
    ]
