import logging
import multiprocessing
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import django
from django.core.management import call_command

from console.site.home import DATABASE_FILE

Result = TypeVar("Result")


@contextmanager
def scratch_site(database_url: str = "", copy_of: Path | None = None) -> Iterator[None]:
    """Django in this process, on a database of its own whatever the shell is set up for."""
    with tempfile.TemporaryDirectory(prefix="warrant-bench-") as home:
        if copy_of:
            shutil.copy(copy_of, Path(home, DATABASE_FILE))
        os.environ.update(
            WARRANT_HOME=home,
            WARRANT_TYPED_IDENTITY="trust",
            DATABASE_URL=database_url,
            CELERY_BROKER_URL="",
            DJANGO_SETTINGS_MODULE="console.site.settings",
        )
        django.setup()
        logging.disable()
        call_command("migrate", verbosity=0)
        yield


def in_own_process(function: Callable[..., Result], *arguments: object) -> Result:
    """Run in a new process, because Django cannot switch databases within one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
