from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connections

from turns.management.base import WarrantCommand
from turns.store.append_only import install_guard
from turns.store.limit_key import keep_limit_key
from turns.store.models.encrypted import count_undecryptable, reencrypt


class Command(WarrantCommand, migrate.Command):
    help = "Create or upgrade the database, and guard its history against edits."

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if not (options["plan"] or options["check_unapplied"]):
            install_guard(connections[options["database"]])
            if not options["app_label"]:  # otherwise the tables may be older than the models
                self._check_secrets()

    def _check_secrets(self) -> None:
        keep_limit_key()
        if settings.WARRANT_OLD_SECRET_KEY:
            reencrypt()
        if count := count_undecryptable():
            self.stderr.write(
                f"Stored secrets that this secret key cannot decrypt: {count}. "
                "Set WARRANT_OLD_SECRET_KEY to the key that encrypted them, and run `warrant migrate` again."
            )
