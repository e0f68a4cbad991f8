"""Writes made and holds placed since a backup. Without them a restore would reset totals and lift holds."""

from dataclasses import dataclass
from itertools import islice
from typing import IO, Self

from django.core import serializers

from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import AttemptRecord, Conversation, ErasedWrite, HoldRecord
from turns.store.resources import as_erased, keep_lost_writes, strip_hold

BATCH = 500


@dataclass
class Resources:
    writes: IO[str]  # in a file, since there can be many
    holds: list[HoldRecord]
    unerased: set[str]  # of the holds' conversations

    @classmethod
    def read(cls, file: IO[str]) -> Self:
        made = AttemptRecord.objects.filter(status=AttemptStatus.SUCCESS).iterator()
        serializers.serialize("jsonl", map(as_erased, made), stream=file)
        holds = HoldRecord.objects.filter(lifted_at=None)
        unerased = Conversation.objects.filter(id__in=holds.values("conversation_id"))
        return cls(file, list(holds), set(unerased.values_list("id", flat=True)))

    def apply(self) -> None:
        """Call it after the erasures. What the backup lacks is kept without personal data, as if erased."""
        self.writes.seek(0)
        rows = (each.object for each in serializers.deserialize("jsonl", self.writes))
        while batch := list(islice(rows, BATCH)):
            keep_lost_writes([row for row in batch if isinstance(row, ErasedWrite)])
        for hold in self.holds:
            if not HoldRecord.objects.filter(id=hold.id).exists():
                hold.save(force_insert=True)
                # No erasure can reach a hold whose conversation is lost.
                is_lost = not Conversation.objects.filter(id=hold.conversation_id).exists()
                if is_lost and hold.conversation_id in self.unerased:
                    strip_hold(hold.id, hold.resource)
