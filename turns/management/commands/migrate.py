from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from turns.store.append_only import install_guard


class Command(migrate.Command):
    help = "Create or upgrade the database, and guard its history against edits."

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if not (options["plan"] or options["check_unapplied"]):
            install_guard(connections[options["database"]])
