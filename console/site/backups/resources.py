"""Writes started and holds placed since a backup. Without them a restore would reset totals and holds."""

from dataclasses import dataclass
from itertools import islice
from typing import IO, Self

from turns.store.lost_writes import StartedWrite, keep_lost_writes, remove_erased_values, started_writes
from turns.store.models import Conversation, HoldRecord
from turns.store.resources import strip_hold

BATCH = 500


@dataclass
class Resources:
    writes: IO[str]  # in a file, since there can be many
    holds: list[HoldRecord]

    @classmethod
    def read(cls, file: IO[str]) -> Self:
        file.writelines(f"{write.model_dump_json()}\n" for write in started_writes())
        return cls(file, list(HoldRecord.objects.filter(lifted_at=None)))

    def apply(self) -> None:
        """Call it after the erasures."""
        for hold in self.holds:
            if not HoldRecord.objects.filter(id=hold.id).exists():
                hold.save(force_insert=True)
                # No erasure can reach a hold whose conversation is lost.
                if not (hold.is_keyed or Conversation.objects.filter(id=hold.conversation_id).exists()):
                    strip_hold(hold.id, hold.resource)
        self.writes.seek(0)
        writes = map(StartedWrite.model_validate_json, self.writes)
        while batch := list(islice(writes, BATCH)):
            keep_lost_writes(batch)
        remove_erased_values()
