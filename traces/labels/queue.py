"""Which output a person is shown next, and what they said of it. Nothing here reads the judge's verdict."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from traces.labels.models import Output
from turns.core.contracts.inputs import Operator
from turns.store.audit_log import audit
from turns.store.models import AuditEntry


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
    """Newest first, and each wording of the same material once."""
    stand_ins = Output.objects.filter(
        Q(id__gt=OuterRef("id")) | Q(serves_goal__isnull=False), playbook=playbook, digest=OuterRef("digest")
    )
    waiting = Output.objects.filter(~Exists(stand_ins), playbook=playbook)
    if before is not None:
        waiting = waiting.filter(id__lt=before)
    return waiting.order_by("-id").values_list("id", flat=True).first()


def labelled() -> QuerySet[Output]:
    """The latest label first."""
    rows = Output.objects.filter(serves_goal__isnull=False).select_related("trace")
    return rows.order_by("-labelled_at", "-id")


@transaction.atomic
def label(output: Output, serves_goal: bool, by: Operator) -> None:
    twins = Output.objects.filter(playbook=output.playbook, digest=output.digest, serves_goal__isnull=False)
    twins.update(serves_goal=None, labelled_by="", labelled_at=None)
    Output.objects.filter(id=output.id).update(
        serves_goal=serves_goal, labelled_by=by.name, labelled_at=timezone.now()
    )
    audit(by, AuditEntry.Act.LABEL, output.id, output.conversation_id, "good" if serves_goal else "bad")
