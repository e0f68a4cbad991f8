"""Writes that started after a backup, and so have no record once it is restored."""

from collections.abc import Iterator
from copy import copy
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from turns.core.contracts.base import Record
from turns.core.contracts.inputs import Operator
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.audit import AuditReason
from turns.store.audit_log import audit
from turns.store.erasure_keys import erased_id
from turns.store.models import (
    AttemptRecord,
    AuditEntry,
    Conversation,
    DeliveryReceipt,
    ErasedWrite,
    HoldRecord,
    Message,
    Tombstone,
)
from turns.store.resources import NO_VALUES, as_erased, keep_writes, lift_hold
from turns.store.write_ahead_log import truncate_log

_UNSETTLED = "-u"  # after a write's key, in the id of its hold


class StartedWrite(Record):
    """A write that has succeeded or is unsettled, as the replaced database has it."""

    key: str
    conversation: str
    customer: str
    account: str
    resource: str
    tool: str
    amount: str
    description: str
    started_at: datetime
    succeeded: bool
    is_told: bool
    revisions: int


def started_writes() -> Iterator[StartedWrite]:
    later_replies = Message.objects.filter(
        Exists(DeliveryReceipt.objects.filter(message=OuterRef("id"))),
        conversation=OuterRef("conversation"),
        role=Message.Role.ASSISTANT,
        created_at__gte=OuterRef("settled_at"),
    )
    started = AttemptRecord.objects.exclude(started_at=None).exclude(status=AttemptStatus.FAILURE)
    rows = started.annotate(
        is_told=Exists(later_replies),
        customer=F("conversation__customer"),
        account=F("conversation__account"),
    )
    for row in rows.iterator():
        arguments = ", ".join(f"{name}: {value}" for name, value in row.write.values.items())
        yield StartedWrite(
            key=row.key,
            conversation=row.conversation_id,
            customer=row.customer,
            account=row.account,
            resource=row.resource,
            tool=row.tool,
            amount=row.write.amount or "",
            description=f"{row.write.what}\n{arguments}",
            started_at=row.started_at,
            succeeded=row.status == AttemptStatus.SUCCESS,
            is_told=row.is_told,
            revisions=as_erased(row).revisions,
        )


def keep_lost_writes(writes: list[StartedWrite]) -> None:
    """Count those that the restored database lacks, and hold the resource of each that could be repeated."""
    keys = [write.key for write in writes]
    # The backup's record of a failure is out of date if the write turned out to have succeeded.
    known = {
        *AttemptRecord.objects.exclude(status=AttemptStatus.FAILURE).in_bulk(keys),
        *ErasedWrite.objects.in_bulk(keys),
    }
    lost = [write for write in writes if write.key not in known]
    keep_writes([_total_of(write) for write in lost if write.succeeded])
    for write in lost:
        if not write.is_told or _is_open(write.conversation):
            _hold_of(write).save()


@transaction.atomic
def settle_lost_write(hold: HoldRecord, happened: bool, by: Operator, now: datetime) -> None:
    """If it happened, a new hold follows, which no approval given while that was unknown covers."""
    if not lift_hold(hold, by, now):
        return
    key = key_of(hold)
    if happened:
        total = {"resource": hold.resource, "tool": hold.tool, "moved": hold.amount or "0"}
        ErasedWrite(key=key, succeeded=True, revisions=2, **total).save()
        success = copy(hold)
        success.id, success.cause = key, HoldRecord.LOST_SUCCESS
        success.save()
        remove_erased_values()
    transaction.on_commit(truncate_log, robust=True)
    finding = AuditReason.HAPPENED() if happened else AuditReason.DID_NOT_HAPPEN()
    audit(by, AuditEntry.Act.SETTLEMENT, key, hold.conversation_id, finding)


def with_values() -> QuerySet[HoldRecord]:
    return HoldRecord.objects.exclude(description="").order_by("created_at", "id")


def remove_erased_values() -> None:
    """From the settled writes of erased conversations."""
    is_erased = Exists(Tombstone.objects.filter(conversation=OuterRef("conversation_id")))
    with_values().filter(is_erased, cause=HoldRecord.LOST_SUCCESS).update(**NO_VALUES)


def key_of(hold: HoldRecord) -> str:
    return hold.id.removesuffix(_UNSETTLED)


def was_made_before_a_restore(key: str) -> bool:
    """A restored conversation that asks for the same write again arrives at the same key."""
    return ErasedWrite.objects.filter(key=key, succeeded=True).exists()


def _is_open(conversation_id: str) -> bool:
    """Whether the restored conversation may still be on its way to the write."""
    restored = Conversation.objects.filter(id=conversation_id).first()
    return restored is not None and restored.has_open_work


def _total_of(write: StartedWrite) -> ErasedWrite:
    return ErasedWrite(
        key=write.key,
        resource=write.resource,
        tool=write.tool,
        succeeded=True,
        moved=write.amount or "0",
        revisions=write.revisions,
    )


def _hold_of(write: StartedWrite) -> HoldRecord:
    return HoldRecord(
        id=write.key if write.succeeded else write.key + _UNSETTLED,
        resource=erased_id(write.resource),
        is_keyed=True,
        cause=HoldRecord.LOST_SUCCESS if write.succeeded else HoldRecord.LOST_UNKNOWN,
        tool=write.tool,
        amount=write.amount,
        description=write.description,
        customer=write.customer,
        account=write.account,
        conversation_id=write.conversation,
        created_at=write.started_at,
    )
