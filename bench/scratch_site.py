import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command


@contextmanager
def scratch_site(database_url: str = "") -> Iterator[None]:
    """Django in this process, on a database of its own whatever the shell is set up for."""
    with tempfile.TemporaryDirectory(prefix="warrant-bench-") as home:
        os.environ.update(
            WARRANT_HOME=home,
            DATABASE_URL=database_url,
            CELERY_BROKER_URL="",
            DJANGO_SETTINGS_MODULE="console.settings",
        )
        django.setup()
        logging.disable()
        call_command("migrate", verbosity=0)
        yield
