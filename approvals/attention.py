"""What waits for a person. Each kind is one query; templates/approvals/attention/ words it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery, Value

from approvals import holds, queue
from approvals.models import Dismissal
from turns.channels.delivery.resend import needing_attention
from turns.core.contracts.inputs import Operator
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.contracts.trace import Result
from turns.store.audit_log import audit
from turns.store.models import (
    ApprovalRecord,
    AttemptRecord,
    AuditEntry,
    Conversation,
    Handing,
    HoldRecord,
    Job,
    Message,
    Pause,
    Trace,
)

SHOWN = 50  # of each kind
FAILURES_STAY = timedelta(days=7)
SILENCE = timedelta(minutes=1)
FAILING_TRIES = 3
MODEL_WINDOW = timedelta(minutes=15)
MODEL_TRACES = 200


@dataclass(frozen=True)
class Group:
    kind: str
    rows: list[Any]
    more: int


def paused(now: datetime) -> QuerySet[Pause]:
    return Pause.objects.order_by("since")


def unknown(now: datetime) -> QuerySet[AttemptRecord]:
    return AttemptRecord.objects.filter(status=AttemptStatus.UNKNOWN).order_by("-needs_person", "intended_at")


def contradicted(now: datetime) -> QuerySet[HoldRecord]:
    return holds.in_force().filter(cause="contradicted").order_by("created_at")


def near_deadline(now: datetime) -> QuerySet[ApprovalRecord]:
    return queue.waiting(now).filter(expires_at__lte=now + queue.NEAR_DEADLINE)


def handed_over(now: datetime) -> QuerySet[Conversation]:
    """A conversation waits until a person has had the last word, and again when the customer answers."""
    newest = Message.objects.filter(conversation=OuterRef("pk")).order_by("-number")
    words = newest.filter(role=Message.Role.CUSTOMER).values("text")
    return (
        Conversation.objects.filter(control=ControlMode.PERSON)
        .filter(last_role__in=(Message.Role.CUSTOMER, Message.Role.ASSISTANT))
        .annotate(last_words=Subquery(words[:1]))
        .order_by("updated_at")
    )


def halted(now: datetime) -> QuerySet[Conversation]:
    """A failed step hands its conversation over, and handing back puts the step back to pending."""
    return Conversation.objects.filter(control=ControlMode.PERSON, halted=True).order_by("updated_at")


def failed(now: datetime) -> QuerySet[AttemptRecord]:
    """A failure that a person settled is no news to anyone."""
    attempts = AttemptRecord.objects.filter(
        status=AttemptStatus.FAILURE, settled_at__gte=now - FAILURES_STAY, settled_by_person=False
    )
    return attempts.exclude(key__in=_dismissed(Dismissal.Kind.FAILED)).order_by("settled_at")


def parked(now: datetime) -> QuerySet[Trace]:
    traces = Trace.objects.filter(result=Result.PARKED).defer("stages_json")
    return traces.exclude(turn__in=_dismissed(Dismissal.Kind.PARKED)).order_by("created_at")


def failing_job(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(tries__gte=FAILING_TRIES).order_by("due_at")


def _neglected(now: datetime) -> QuerySet[Job]:
    long_ago = now - SILENCE
    free = Job.objects.filter(Q(leased_until=None) | Q(leased_until__lte=long_ago), due_at__lte=long_ago)
    # Behind a slow receiver deliveries wait their turn, though the worker is well.
    return free.exclude(kind=Job.Kind.DELIVER, woken_at__gt=long_ago)


def silent_worker(now: datetime) -> dict[str, Any] | None:
    found = _neglected(now).aggregate(jobs=Count("key"), since=Min("due_at"))
    return found if found["jobs"] else None


def undelivered(now: datetime) -> dict[str, Any] | None:
    """One row for all, since a receiver that is away fails them by the thousand."""
    unread = Q(reaches_customer=True) & ~Q(Exists(Handing.objects.filter(message=OuterRef("subject"))))
    found = needing_attention(now).aggregate(deliveries=Count("pk"), to_customers=Count("pk", filter=unread))
    return found if found["deliveries"] else None


def model_down(now: datetime) -> dict[str, Any] | None:
    """The model failed on the last message that it was given, a short while ago."""
    recent = takewhile(lambda each: each.created_at >= now - MODEL_WINDOW, _newest_traces())
    # Matching the stored text spares parsing the traces of inputs that were not messages.
    trace = next((each for each in recent if '"extraction":{' in each.stages_json), None)
    extraction = trace.stages.extraction if trace else None
    return {"trace": trace, "why": extraction.fallback} if extraction and extraction.fallback else None


def _newest_traces() -> Iterator[Trace]:
    """The first few nearly always suffice. A cursor would have PostgreSQL plan a walk of the whole table."""
    newest, few = Trace.objects.order_by("-id"), 10
    yield from (first := list(newest[:few]))
    if len(first) == few:
        yield from newest[few:MODEL_TRACES]


# Most pressing first: what stops everyone, then money in doubt, then people who are waiting.
_ALARMS = (silent_worker, model_down, undelivered)
_LISTS: tuple[Callable[[datetime], QuerySet[Any]], ...] = (
    paused,
    contradicted,
    unknown,
    near_deadline,
    handed_over,
    halted,
    failed,
    parked,
    failing_job,
)


def groups(now: datetime) -> list[Group]:
    found = [Group(alarm.__name__, [raised], 0) for alarm in _ALARMS if (raised := alarm(now))]
    for find in _LISTS:
        if rows := list(find(now)[:SHOWN]):
            more = find(now).count() - SHOWN if len(rows) == SHOWN else 0
            found.append(Group(find.__name__, holds.details_of(rows) if find is contradicted else rows, more))
    return found


def count(now: datetime) -> int:
    """Every page shows this, so all but the model's health is one query."""
    silence, trouble = (
        rows.order_by().values(one=Value(1)).distinct() for rows in (_neglected(now), needing_attention(now))
    )
    lists = (find(now).order_by().values(one=Value(1)) for find in _LISTS)
    return silence.union(trouble, *lists, all=True).count() + (model_down(now) is not None)


def dismiss(kind: str, subject: str, by: Operator, now: datetime) -> None:
    """Only what is on the list can be dismissed, so nothing is hidden before it has happened."""
    row: Trace | AttemptRecord | None
    if kind == Dismissal.Kind.PARKED:
        row = parked(now).filter(turn=subject).first()
    else:
        row = failed(now).filter(key=subject).first()
    if row:
        rest = {"conversation_id": row.conversation_id, "user_id": by.id, "created_at": now}
        Dismissal.objects.get_or_create(kind=kind, subject=subject, defaults=rest)
        audit(by, AuditEntry.Act.DISMISSAL, subject, row.conversation_id, kind)


def _dismissed(kind: Dismissal.Kind) -> QuerySet[Dismissal, Any]:
    return Dismissal.objects.filter(kind=kind).values("subject")
