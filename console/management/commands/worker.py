from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from console.site.server import require_database
from console.site.worker import work
from turns.management.base import WarrantCommand


class Command(WarrantCommand):
    help = "Run jobs from the broker, and sweep for those that it missed."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.CELERY_BROKER_URL:
            raise CommandError(
                "No worker is needed: without CELERY_BROKER_URL, `warrant serve` runs the jobs itself."
            )
        require_database()
        work(ready=self.announce)

    def announce(self) -> None:
        self.stdout.write("Warrant is working.")
        self.stdout.flush()
