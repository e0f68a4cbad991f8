"""The queue of outputs to label. It never reads the judge's verdict, which could bias a label."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from traces.labels.models import Output
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Operator
from turns.store.audit_log import audit
from turns.store.commit import Commit
from turns.store.models import AuditEntry, Trace
from turns.store.playbooks import playbook_of


class Counts(NamedTuple):
    outputs: int
    good: int
    bad: int

    @property
    def labelled(self) -> int:
        return self.good + self.bad

    @property
    def waiting(self) -> int:
        return max(self.outputs - self.labelled, 0)


def counts_of(playbook: str) -> Counts:
    return Counts(
        **Output.objects.filter(playbook=playbook).aggregate(
            outputs=Count("digest", distinct=True),
            good=Count("digest", distinct=True, filter=Q(serves_goal=True)),
            bad=Count("digest", distinct=True, filter=Q(serves_goal=False)),
        )
    )


def playbooks_with_outputs() -> list[str]:
    return list(Output.objects.order_by("playbook").values_list("playbook", flat=True).distinct())


def next_unlabelled(playbook: str, before: int | None = None) -> int | None:
    """Newest first, skipping duplicates of the same output for the same material."""
    newer_or_labelled = Output.objects.filter(
        Q(id__gt=OuterRef("id")) | Q(serves_goal__isnull=False), playbook=playbook, digest=OuterRef("digest")
    )
    waiting = Output.objects.filter(~Exists(newer_or_labelled), playbook=playbook)
    if before is not None:
        waiting = waiting.filter(id__lt=before)
    return waiting.order_by("-id").values_list("id", flat=True).first()


def labelled() -> QuerySet[Output]:
    """The latest label first."""
    rows = Output.objects.filter(serves_goal__isnull=False).select_related("trace")
    return rows.order_by("-labelled_at", "-id")


@transaction.atomic
def label(output: Output, serves_goal: bool, by: Operator) -> None:
    duplicates = Output.objects.filter(
        playbook=output.playbook, digest=output.digest, serves_goal__isnull=False
    )
    duplicates.update(serves_goal=None, labelled_by="", labelled_at=None)
    Output.objects.filter(id=output.id).update(
        serves_goal=serves_goal, labelled_by=by.name, labelled_at=timezone.now()
    )
    audit(by, AuditEntry.Act.LABEL, output.id, output.conversation_id, "good" if serves_goal else "bad")


def add_judged_outputs(trace: Trace, change: Commit) -> None:
    """Queue the trace's judged outputs for labelling."""
    outputs = [
        Output(
            conversation_id=trace.conversation_id,
            trace=trace,
            place=place,
            playbook=playbook_of(change.stages.playbook).name,
            digest=digest(judged.specimen.model_dump_json()),
        )
        for place, judged in enumerate(change.stages.judged)
    ]
    # A reindex calls this again, and must not overwrite the labels.
    Output.objects.bulk_create(outputs, ignore_conflicts=True)
