"""The one path by which history is removed: a whole conversation at a time, audited, leaving a tombstone."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.apps import apps

from turns.core.contracts.inputs import Operator
from turns.core.contracts.statuses import ApprovalStatus
from turns.pipeline.ports import Ports
from turns.store.audit_log import audit
from turns.store.commit import trace_index
from turns.store.jobs import schedule
from turns.store.locks import locked
from turns.store.models import (
    ApprovalRecord,
    AttemptRecord,
    AuditEntry,
    Conversation,
    Job,
    RememberedRequest,
    Tombstone,
)
from turns.store.resources import keep_resource_totals

BATCH = 200
RETRY = timedelta(minutes=1)


def erase(conversation_id: str, by: Operator, now: datetime) -> bool:
    """Erase it now; or, if work on it is unsettled, as soon as that ends. Returns whether it is gone."""
    with locked(conversation_id) as conversation:
        if is_settled(conversation):
            _remove(conversation, by, "request", now)
            return True
        audit(by, AuditEntry.Act.ERASURE_REQUEST, conversation=conversation_id)
        schedule(conversation_id, Job.Kind.ERASE, conversation_id, now + RETRY, now)
        return False


def erase_when_settled(job: Job, ports: Ports) -> timedelta | None:
    with locked(job.conversation_id) as conversation:
        if not is_settled(conversation):
            return RETRY
        asked = AuditEntry.objects.filter(
            conversation=conversation.id, act=AuditEntry.Act.ERASURE_REQUEST
        ).latest("id")
        _remove(conversation, Operator(id=asked.actor_id, name=asked.actor), "request", ports.now())
    return None


def purge(idle_since: datetime, by: Operator, now: datetime) -> Iterator[bool]:
    """Erase what has been idle so long, yielding for each whether it was erased.

    Each conversation has its own transaction, so an interrupted purge is simply run again.
    """
    idle, last = Conversation.objects.filter(updated_at__lt=idle_since).order_by("id"), ""
    while batch := list(idle.filter(id__gt=last).values_list("id", flat=True)[:BATCH]):
        for last in batch:
            try:
                with locked(last) as conversation:
                    if due := conversation.updated_at < idle_since and is_settled(conversation):
                        _remove(conversation, by, "retention", now)
            except Conversation.DoesNotExist:
                continue
            yield due


def is_settled(conversation: Conversation) -> bool:
    """No input waits, no approval is open, and no write is under way, unknown or being checked again.

    Deliveries don't count: unsent ones are erased with the conversation.
    """
    own = {"conversation": conversation}
    return not (
        Job.objects.filter(**own)
        .exclude(kind__in=(Job.Kind.ERASE, Job.Kind.DELIVER, Job.Kind.SEND_CODE))
        .exists()
        or ApprovalRecord.objects.filter(**own, status=ApprovalStatus.PENDING).exists()
        or AttemptRecord.objects.filter(**own, settled_at=None).exists()
    )


def _remove(conversation: Conversation, by: Operator, cause: str, now: datetime) -> None:
    Tombstone.objects.create(conversation=conversation.id, cause=cause, erased_at=now)
    audit(by, AuditEntry.Act.ERASURE, conversation=conversation.id, detail=cause)
    # The keys stay, so that a late retry is refused. A digest of a short message could be guessed.
    RememberedRequest.objects.filter(conversation_id=conversation.id).update(fingerprint="", input=None)
    keep_resource_totals(conversation.id)
    trace_index().remove_conversation(conversation.id)
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.related_model is Conversation:
                model._base_manager.filter(**{field.name: conversation}).delete()
    Conversation.objects.filter(id=conversation.id).delete()
