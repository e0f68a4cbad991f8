"""Across all conversations, one unsettled write holds a resource."""

from decimal import Decimal
from typing import Literal

from django.db import IntegrityError, transaction

from turns.contracts.base import digest
from turns.contracts.state import Attempt, ResourceLook
from turns.contracts.vocabulary import AttemptStatus
from turns.store.models import AttemptRecord


def resource_id(resource: str) -> str:
    return digest(resource)


def look_at(resource: str, input_number: int) -> ResourceLook:
    writes = _writes_on(resource)
    total = sum(Decimal(row.write.amount or 0) for row in writes if row.status == AttemptStatus.SUCCESS)
    return ResourceLook(resource=resource, revision=_revision(writes), total=str(total), input=input_number)


def take(attempt: Attempt, fresh: bool) -> Literal["taken", "busy", "stale"]:
    """Take the resource if it is free, and nothing has happened to it since it was read."""
    try:
        with transaction.atomic():
            # The constraint comes first: once it is ours, no other write can start behind our back.
            AttemptRecord.objects.filter(key=attempt.key).update(holds_resource=True)
            writes = _writes_on(attempt.write.resource)
            busy = any(row.settled_at is None for row in writes)
            if fresh and not busy and _revision(writes) == attempt.revision:
                return "taken"
            transaction.set_rollback(True)
    except IntegrityError:
        return "busy"
    return "busy" if busy else "stale"


def _writes_on(resource: str) -> list[AttemptRecord]:
    return list(AttemptRecord.objects.filter(resource=resource_id(resource), started_at__isnull=False))


def _revision(writes: list[AttemptRecord]) -> int:
    """It grows whenever a write on the resource starts, settles or turns out otherwise."""
    return sum(1 + (row.settled_at is not None) + row.contradicted for row in writes)
