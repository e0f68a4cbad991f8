"""Queries for the Needs attention page. Each kind has a template in templates/approvals/attention/."""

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
    DeliveryReceipt,
    HoldRecord,
    Job,
    Message,
    Pause,
    Trace,
)

SHOWN = 50  # of each kind
FAILURES_LISTED_FOR = timedelta(days=7)
WORKER_SILENCE = timedelta(minutes=1)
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


def lost(now: datetime) -> QuerySet[HoldRecord]:
    return holds.in_force().filter(cause__in=HoldRecord.LOST).order_by("-cause", "created_at")


def near_deadline(now: datetime) -> QuerySet[ApprovalRecord]:
    return queue.waiting(now).filter(expires_at__lte=now + queue.NEAR_DEADLINE)


def _last_customer_text() -> Subquery:
    written = Message.objects.filter(conversation=OuterRef("pk"), role=Message.Role.CUSTOMER)
    return Subquery(written.order_by("-number").values("text")[:1])


def handed_over(now: datetime) -> QuerySet[Conversation]:
    """Handed-over conversations whose last message is not from an operator."""
    return (
        Conversation.objects.filter(control=ControlMode.PERSON)
        .filter(last_role__in=(Message.Role.CUSTOMER, Message.Role.ASSISTANT))
        .annotate(last_customer_text=_last_customer_text())
        .order_by("updated_at")
    )


def untold(now: datetime) -> QuerySet[Conversation]:
    """A decision or an outcome came while a person had the conversation. A reply may be about anything."""
    conversations = Conversation.objects.filter(untold__gt="").annotate(
        last_customer_text=_last_customer_text()
    )
    return conversations.exclude(untold__in=_dismissed(Dismissal.Kind.UNTOLD)).order_by("updated_at")


def halted(now: datetime) -> QuerySet[Conversation]:
    """Conversations handed over because a step failed. Handing back resets the step to pending."""
    return Conversation.objects.filter(control=ControlMode.PERSON, halted=True).order_by("updated_at")


def failed(now: datetime) -> QuerySet[AttemptRecord]:
    """Recently failed writes, except those that a person settled and so already knows about."""
    attempts = AttemptRecord.objects.filter(
        status=AttemptStatus.FAILURE, settled_at__gte=now - FAILURES_LISTED_FOR, settled_by_person=False
    )
    return attempts.exclude(key__in=_dismissed(Dismissal.Kind.FAILED)).order_by("settled_at")


def parked(now: datetime) -> QuerySet[Trace]:
    traces = Trace.objects.filter(result=Result.PARKED).defer("stages_json")
    return traces.exclude(turn__in=_dismissed(Dismissal.Kind.PARKED)).order_by("created_at")


def failing_job(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(tries__gte=FAILING_TRIES).order_by("due_at")


def _overdue_jobs(now: datetime) -> QuerySet[Job]:
    long_ago = now - WORKER_SILENCE
    free = Job.objects.filter(Q(leased_until=None) | Q(leased_until__lte=long_ago), due_at__lte=long_ago)
    # Deliveries queue up behind a slow receiver even when the worker is healthy.
    return free.exclude(kind=Job.Kind.DELIVER, woken_at__gt=long_ago)


def silent_worker(now: datetime) -> dict[str, Any] | None:
    found = _overdue_jobs(now).aggregate(jobs=Count("key"), since=Min("due_at"))
    return found if found["jobs"] else None


def undelivered(now: datetime) -> dict[str, Any] | None:
    """One summary row, because a receiver's outage can fail thousands of deliveries."""
    unread = Q(reaches_customer=True) & ~Q(
        Exists(DeliveryReceipt.objects.filter(message=OuterRef("subject")))
    )
    found = needing_attention(now).aggregate(deliveries=Count("pk"), to_customers=Count("pk", filter=unread))
    return found if found["deliveries"] else None


def model_down(now: datetime) -> dict[str, Any] | None:
    """Set if the model failed on the most recent message within MODEL_WINDOW."""
    recent = takewhile(lambda each: each.created_at >= now - MODEL_WINDOW, _newest_traces())
    # Searching the stored JSON avoids parsing the traces of inputs that were not messages.
    trace = next((each for each in recent if '"extraction":{' in each.stages_json), None)
    extraction = trace.stages.extraction if trace else None
    return {"trace": trace, "why": extraction.fallback} if extraction and extraction.fallback else None


def _newest_traces() -> Iterator[Trace]:
    """Fetch a few first, which is usually enough. With a cursor, PostgreSQL plans a full table scan."""
    newest, few = Trace.objects.order_by("-id"), 10
    yield from (first := list(newest[:few]))
    if len(first) == few:
        yield from newest[few:MODEL_TRACES]


# Most urgent first: outages, then uncertain writes, then waiting customers.
_ALARMS = (silent_worker, model_down, undelivered)
_LISTS: tuple[Callable[[datetime], QuerySet[Any]], ...] = (
    paused,
    contradicted,
    lost,
    unknown,
    near_deadline,
    untold,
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
            shown = holds.details_of(rows) if find in (contradicted, lost) else rows
            found.append(Group(find.__name__, shown, more))
    return found


def count(now: datetime) -> int:
    """Every page shows this count, so everything except model health is a single query."""
    overdue, undeliverable = (
        rows.order_by().values(one=Value(1)).distinct()
        for rows in (_overdue_jobs(now), needing_attention(now))
    )
    lists = (find(now).order_by().values(one=Value(1)) for find in _LISTS)
    return overdue.union(undeliverable, *lists, all=True).count() + (model_down(now) is not None)


def dismiss(kind: str, subject: str, by: Operator, now: datetime) -> None:
    """Dismiss a listed item. Unlisted ones are ignored, so a future failure cannot be hidden."""
    row: Trace | AttemptRecord | Conversation | None
    if kind == Dismissal.Kind.PARKED:
        row = parked(now).filter(turn=subject).first()
    elif kind == Dismissal.Kind.UNTOLD:
        row = untold(now).filter(untold=subject).first()
    else:
        row = failed(now).filter(key=subject).first()
    if row:
        rest = {"conversation_id": row.conversation_id, "user_id": by.id, "created_at": now}
        Dismissal.objects.get_or_create(kind=kind, subject=subject, defaults=rest)
        audit(by, AuditEntry.Act.DISMISSAL, subject, row.conversation_id, kind)


def _dismissed(kind: Dismissal.Kind) -> QuerySet[Dismissal, Any]:
    return Dismissal.objects.filter(kind=kind).values("subject")
