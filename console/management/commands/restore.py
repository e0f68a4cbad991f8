from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db.models import Max

from console.site.backups import finish_loaded_restore, restore
from console.site.backups.errors import BackupError
from turns.core.reasons.audit import AuditReason
from turns.management.base import WarrantCommand
from turns.pipeline.restore import RestoreResult
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AttemptRecord, AuditEntry, HoldRecord, Pause


class Command(WarrantCommand):
    help = "Bring a backup back, pause writes, and mark those that were open as unknown."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="made by `warrant backup`")
        source.add_argument(
            "--already-restored", action="store_true", help="you restored the database by other means"
        )
        parser.add_argument(
            "--replace", action="store_true", help="destroy the conversations that it has now"
        )

    def handle(self, *args: Any, file: Path | None, replace: bool, **options: Any) -> None:
        try:
            result = restore(file, replace) if file else finish_loaded_restore()
        except BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{error.filename or file} cannot be used: {error.strerror}.") from None
        audit(COMMAND_LINE, AuditEntry.Act.RESTORE, Pause.EVERY_TOOL, detail=AuditReason.RESTORE())
        self.stdout.write(
            "Restored. All writes are paused.\n"
            f"Open writes, which now count as unknown: {result.open_writes}\n"
            f"Conversations that were close to a write, and now wait for a person: {result.handed_over}\n"
            f"{_later_writes(result)}\n"
            "Start Warrant, review them, then run `warrant writes resume`."
        )


def _later_writes(result: RestoreResult) -> str:
    if result.is_carried_over:
        lost = HoldRecord.objects.filter(cause__in=HoldRecord.LOST, lifted_at=None).count()
        return f"Writes after the backup, which now hold their resources: {lost}"
    last = AttemptRecord.objects.aggregate(at=Max("intended_at"))["at"]
    since = f" since {last:%Y-%m-%d %H:%M} UTC" if last else ""
    return (
        "The database that was in use could not be read, so writes after the backup are missing: "
        f"check your back ends for writes{since}, or a customer could be paid twice."
    )
