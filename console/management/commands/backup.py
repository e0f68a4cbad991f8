from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from console.site import database
from console.site.backups import back_up
from console.site.backups.errors import BackupError
from turns.management.base import WarrantCommand
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry


class Command(WarrantCommand):
    help = "Copy the database to a new file, as of one moment. Warrant can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            back_up(file)
        except BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from None
        # An older release could not read the entry.
        if database.is_migrated():
            audit(COMMAND_LINE, AuditEntry.Act.BACKUP, file.name[:150])
        self.stdout.write(f"Backed up to {file}.")
