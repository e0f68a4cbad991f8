from collections import Counter
from datetime import timedelta
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from turns.management.base import WarrantCommand
from turns.privacy.erasure import BATCH, purge
from turns.store.audit_log import COMMAND_LINE

MOST_DAYS = 36_500


class Command(WarrantCommand):
    help = "Erase conversations that have been idle for some days. If it is interrupted, run it again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--idle-days", type=int, required=True, metavar="N")

    def handle(self, *args: Any, idle_days: int, **options: Any) -> None:
        if not 1 <= idle_days <= MOST_DAYS:
            raise CommandError(f"--idle-days must be between 1 and {MOST_DAYS}.")
        now, counts = timezone.now(), Counter[bool]()
        for gone in purge(now - timedelta(days=idle_days), COMMAND_LINE, now):
            counts[gone] += 1
            if counts.total() % BATCH == 0:
                self.stderr.write(f"{counts[True]} erased so far", style_func=str)
        self.stdout.write(
            f"Erased {counts[True]} conversations. Kept {counts[False]} that have unsettled work."
        )
