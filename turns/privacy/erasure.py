"""The one path by which history is removed: a whole conversation at a time, audited, leaving a tombstone."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from django.apps import apps
from django.db import transaction

from turns.core.contracts.inputs import Operator
from turns.core.contracts.statuses import ApprovalStatus
from turns.pipeline.ports import Ports
from turns.store.audit_log import audit
from turns.store.commit import trace_index
from turns.store.jobs import schedule, unschedule
from turns.store.locks import locked
from turns.store.lost_writes import remove_erased_values, with_values
from turns.store.models import (
    ApprovalRecord,
    AttemptRecord,
    AuditEntry,
    Conversation,
    Job,
    Message,
    RememberedRequest,
    Tombstone,
)
from turns.store.resources import keep_resource_totals
from turns.store.write_ahead_log import truncate_log
from turns.wired import Wired

BATCH = 200
RETRY = timedelta(minutes=1)
# How long a pending erasure waits after the last message of a customer who came back.
QUIET = timedelta(minutes=30)

# Removes what was copied out of a conversation, such as its words in a kept case.
remove_copies: Wired[Callable[[Conversation, Operator], None]] = Wired("remove_copies")


def erase(conversation_id: str, by: Operator, now: datetime) -> bool:
    """Erase it now; or, if work on it is unsettled, as soon as that ends. Returns whether it is gone."""
    with locked(conversation_id) as conversation:
        if is_settled(conversation):
            _remove(conversation, by, "request", now)
            transaction.on_commit(truncate_log, robust=True)
            return True
        # The subject is the last message so far, which tells whether the customer has written since.
        last = Message.objects.filter(conversation=conversation).order_by("number").last()
        audit(by, AuditEntry.Act.ERASURE_REQUEST, last.id if last else "", conversation_id)
        schedule(conversation_id, Job.Kind.ERASE, conversation_id, now + RETRY, now)
        return False


def erase_even_if_lost(conversation_id: str, by: Operator, now: datetime) -> bool:
    """All that a restore has left of a conversation may be the values in the holds of its writes."""
    if Conversation.objects.filter(id=conversation_id).exists():
        return erase(conversation_id, by, now)
    _remove_lost(conversation_id, by, "request", now)
    transaction.on_commit(truncate_log, robust=True)
    return True


def pending_erasures(conversation_id: str = "") -> list[AuditEntry]:
    """The latest request for each erasure that is waiting, of one conversation or of all."""
    jobs = Job.objects.filter(kind=Job.Kind.ERASE)
    waiting = (jobs.filter(conversation_id=conversation_id) if conversation_id else jobs).values(
        "conversation"
    )
    requests = AuditEntry.objects.filter(act=AuditEntry.Act.ERASURE_REQUEST, conversation__in=waiting)
    return list({entry.conversation: entry for entry in requests.order_by("id")}.values())


def cancel_erasure(conversation_id: str, by: Operator) -> None:
    with locked(conversation_id):
        if pending_erasures(conversation_id):
            unschedule(Job.Kind.ERASE, conversation_id)
            audit(by, AuditEntry.Act.ERASURE_CANCEL, conversation=conversation_id)


def erase_when_settled(job: Job, ports: Ports) -> timedelta | None:
    with locked(job.owner_id) as conversation:
        # There is none if it was cancelled after this job was claimed.
        for asked in pending_erasures(conversation.id):
            if not is_settled(conversation) or _is_in_use(conversation, asked, ports.now()):
                return RETRY
            _remove(conversation, Operator(id=asked.actor_id, name=asked.actor), "request", ports.now())
            transaction.on_commit(truncate_log, robust=True)
    return None


def _is_in_use(conversation: Conversation, asked: AuditEntry, now: datetime) -> bool:
    messages = Message.objects.filter(conversation=conversation)
    last_before = messages.filter(id=asked.subject).values_list("number", flat=True).first() or 0
    since = messages.filter(role=Message.Role.CUSTOMER, number__gt=last_before)
    return since.filter(created_at__gt=now - QUIET).exists()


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
    lost = with_values().filter(created_at__lt=idle_since)
    for each in set(lost.values_list("conversation_id", flat=True)):
        if not Conversation.objects.filter(id=each).exists():
            _remove_lost(each, by, "retention", now)
    transaction.on_commit(truncate_log, robust=True)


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
    _record(conversation.id, by, cause, now)
    delete_rows(conversation, by)


@transaction.atomic
def _remove_lost(conversation_id: str, by: Operator, cause: str, now: datetime) -> None:
    if not Tombstone.objects.filter(conversation=conversation_id).exists():
        _record(conversation_id, by, cause, now)
    remove_erased_values()


def _record(conversation_id: str, by: Operator, cause: str, now: datetime) -> None:
    Tombstone.objects.create(conversation=conversation_id, cause=cause, erased_at=now)
    audit(by, AuditEntry.Act.ERASURE, conversation=conversation_id, detail=cause)


def delete_rows(conversation: Conversation, by: Operator) -> None:
    """Delete a conversation that has a tombstone, with every row of any table that points at it."""
    remove_copies()(conversation, by)
    # The keys stay, so that a late retry is refused. A digest of a short message could be guessed.
    RememberedRequest.objects.filter(conversation_id=conversation.id).update(fingerprint="", input=None)
    keep_resource_totals(conversation.id)
    trace_index().remove_conversation(conversation.id)
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.related_model is Conversation:
                model._base_manager.filter(**{field.name: conversation}).delete()
    Conversation.objects.filter(id=conversation.id).delete()
