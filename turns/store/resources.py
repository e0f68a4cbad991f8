"""Locks, running totals and holds on what writes change, across all conversations."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from django.db import IntegrityError, transaction
from django.db.models import F

from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Operator
from turns.core.contracts.state import Attempt, EarlierWrite, ResourceHold, ResourceState, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.engine.holds import after_contradiction
from turns.store import statements
from turns.store.attempts import update_attempt
from turns.store.audit_log import audit
from turns.store.erasure_keys import erased_id, erased_ids
from turns.store.models import AttemptRecord, AuditEntry, ErasedWrite, HoldRecord

NO_VALUES = {"description": "", "customer": "", "account": ""}


def resource_id(resource: str) -> str:
    return digest(resource)


def resource_state(resource: str, input_number: int) -> ResourceState:
    return _look(resource, _writes_on(resource), input_number)


def take(attempt: Attempt, fresh: bool) -> Literal["taken", "busy", "stale"]:
    """Take the resource if it is free, and nothing has happened to it since it was read."""
    resource = attempt.write.resource
    try:
        with transaction.atomic():
            # The constraint comes first: once it is ours, no other write can start.
            update_attempt(attempt.key, holds_resource=True)
            writes = _writes_on(resource)
            look = _look(resource, writes, 0)
            busy = any(row.settled_at is None for row in writes)
            busy |= any(hold.cause == HoldRecord.LOST_UNKNOWN for hold in look.holds)
            if fresh and not busy and look.revision == attempt.revision:
                return "taken"
            transaction.set_rollback(True)
    except IntegrityError:
        return "busy"
    return "busy" if busy else "stale"


def place_hold(hold: ResourceHold, write: Write, conversation_id: str, now: datetime) -> None:
    fields = hold.model_dump(exclude={"id"}, exclude_none=True)
    where = {"resource": resource_id(write.resource), "conversation_id": conversation_id}
    HoldRecord.objects.update_or_create(
        id=hold.id, defaults=fields | where | {"created_at": now, "lifted_at": None, "is_keyed": False}
    )


@transaction.atomic
def lift_hold(hold: HoldRecord, by: Operator, now: datetime) -> bool:
    """False if it was lifted already."""
    lifted = HoldRecord.objects.filter(id=hold.id, lifted_at=None).update(lifted_at=now, **NO_VALUES)
    if lifted:
        audit(by, AuditEntry.Act.LIFT_HOLD, hold.id, hold.conversation_id)
    return bool(lifted)


def lift_corrected(shown: tuple[str, ...], write: Write, now: datetime) -> None:
    """A rejection for wrong details holds the resource only until a corrected request is approved."""
    if shown:
        corrected = HoldRecord.objects.filter(id__in=shown, cause="wrong_details", tool=write.tool)
        corrected.filter(lifted_at=None).update(lifted_at=now)


def keep_resource_totals(conversation_id: str) -> None:
    started = AttemptRecord.objects.filter(conversation_id=conversation_id, started_at__isnull=False)
    keep_writes([as_erased(row) for row in started])
    for hold in HoldRecord.objects.filter(conversation_id=conversation_id):
        strip_hold(hold.id, hold.resource)


def keep_writes(writes: list[ErasedWrite]) -> None:
    for write in writes:
        write.resource = erased_id(write.resource)
    # A restored conversation can arrive again at the key of a write that was lost with the restore.
    ErasedWrite.objects.bulk_create(writes, ignore_conflicts=True)


def strip_hold(hold_id: str, resource: str) -> None:
    hold = HoldRecord.objects.filter(id=hold_id)
    # A supervisor needs the values to settle the write, and that removes them.
    hold.exclude(cause=HoldRecord.LOST_UNKNOWN).update(arguments="", **NO_VALUES)
    hold.filter(is_keyed=False).update(resource=erased_id(resource), is_keyed=True)


@transaction.atomic
def count_late_success(record: AttemptRecord, now: datetime) -> None:
    """A write succeeded after its conversation was erased. Unless that was known, it was settled wrongly."""
    write = record.write
    uncounted = ErasedWrite.objects.filter(key=record.key, succeeded=False)
    if uncounted.update(succeeded=True, moved=write.amount or "0", revisions=F("revisions") + 1):
        place_hold(after_contradiction(record.key, write), write, record.conversation_id, now)
        strip_hold(record.key, record.resource)


def _look(resource: str, writes: list[AttemptRecord], input_number: int) -> ResourceState:
    # Read after `writes` and merged by key, so that a write which is erased meanwhile counts once.
    plain = resource_id(resource)
    ids = [plain, *erased_ids(plain)]
    where = f"resource IN ({statements.marks(ids)})"
    erased = statements.select(ErasedWrite, where, *ids) if ids[1:] else []
    counted = {each.key: each for each in (*map(as_erased, writes), *erased)}.values()
    holds = statements.select(HoldRecord, f"{where} ORDER BY created_at, id", *ids)
    settled = sum(row.cause == HoldRecord.LOST_UNKNOWN and row.lifted_at is not None for row in holds)
    return ResourceState(
        resource=resource,
        revision=sum(each.revisions for each in counted) + len(holds) + settled,
        total=str(sum(Decimal(each.moved) for each in counted)),
        writes=tuple(
            EarlierWrite(tool=each.tool, amount=each.moved)
            for each in sorted(counted, key=lambda each: each.key)
            if each.succeeded
        ),
        input=input_number,
        holds=tuple(row.hold for row in holds if row.lifted_at is None),
    )


def _writes_on(resource: str) -> list[AttemptRecord]:
    return statements.select(AttemptRecord, "resource = %s AND started_at IS NOT NULL", resource_id(resource))


def as_erased(row: AttemptRecord) -> ErasedWrite:
    """The revision grows whenever a write starts, settles or turns out otherwise."""
    succeeded = row.status == AttemptStatus.SUCCESS
    moved = (row.write.amount if succeeded else None) or "0"
    revisions = 1 + (row.settled_at is not None) + row.contradicted
    return ErasedWrite(
        key=row.key,
        resource=row.resource,
        tool=row.tool,
        succeeded=succeeded,
        moved=moved,
        revisions=revisions,
    )
