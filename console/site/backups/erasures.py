"""Erasures made or asked for since a backup, which a restore must not undo."""

from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Self

from django.core import serializers
from django.db import transaction
from django.utils import timezone

from turns.privacy.erasure import RETRY, delete_rows
from turns.store.audit_log import COMMAND_LINE
from turns.store.jobs import schedule
from turns.store.models import Conversation, ErasedWrite, ErasureKey, Job, Tombstone
from turns.store.write_ahead_log import truncate_log

BATCH = 500


@dataclass
class Erasures:
    rows: IO[str]  # tombstones, then the writes of erased conversations; in a file, since there can be many
    pending: list[str]
    keys: list[ErasureKey]  # not in the file, which would hold them decrypted

    @classmethod
    def read(cls, file: IO[str]) -> Self:
        rows = chain(Tombstone.objects.iterator(), ErasedWrite.objects.iterator())
        serializers.serialize("jsonl", rows, stream=file)
        pending = Job.objects.filter(kind=Job.Kind.ERASE).values_list("conversation_id", flat=True)
        return cls(file, list(pending), list(ErasureKey.objects.all()))

    def apply(self) -> None:
        ErasureKey.objects.bulk_create(self.keys, ignore_conflicts=True)
        self.rows.seek(0)
        rows = (each.object for each in serializers.deserialize("jsonl", self.rows))
        while batch := list(islice(rows, BATCH)):
            tombstones = {row.pk: row for row in batch if isinstance(row, Tombstone)}
            known = Tombstone.objects.in_bulk(list(tombstones))
            Tombstone.objects.bulk_create(row for each, row in tombstones.items() if each not in known)
            # Work that the backup shows as open was settled before the conversation was erased.
            for conversation in Conversation.objects.filter(id__in=tombstones):
                delete_rows(conversation, COMMAND_LINE)
            # These are newer than the totals that the backup's own writes have just left.
            for row in batch:
                if isinstance(row, ErasedWrite):
                    row.save()
        Job.objects.filter(kind=Job.Kind.ERASE).delete()
        now = timezone.now()
        for each in Conversation.objects.filter(id__in=self.pending).values_list("id", flat=True):
            schedule(each, Job.Kind.ERASE, each, now + RETRY, now)
        transaction.on_commit(truncate_log, robust=True)
