"""Backups in each database's own format, so that its own tools can read them too."""

import os
import tempfile
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection

from console.site import database
from console.site.backups import postgresql, sqlite, unfinished
from console.site.backups.carry_over import CarryOver, read_carry_over
from console.site.backups.errors import BackupError
from turns.pipeline.ports import site_ports
from turns.pipeline.restore import UNFINISHED, RestoreResult, after_restore
from turns.store import codecs
from turns.store.models import Pause

# SQL, because the database's own tools run it in the same step as the restore, before any migration.
# So the restored database never exists with its writes unpaused.
_PAUSE = (
    f"INSERT INTO {Pause._meta.db_table} (tool, reason, since) "
    f"VALUES ('{Pause.EVERY_TOOL}', '{codecs.REASON.encode(UNFINISHED)}', CURRENT_TIMESTAMP) "
    "ON CONFLICT (tool) DO UPDATE SET reason = excluded.reason"
)
_SIGNATURES = {"SQLite": b"SQLite format 3\0", "PostgreSQL": b"PGDMP"}


def back_up(file: Path) -> None:
    """The file appears whole or not at all, readable by its owner only.

    An older release's database is copied as it is, since an upgrade begins with a backup.
    """
    problem = database.problem()
    is_older = problem == database.UNMIGRATED and database.has_table(Pause._meta.db_table)
    if problem and not is_older:
        raise BackupError(problem)
    if file.exists():
        raise BackupError(f"{file} exists already. A backup never replaces a file.")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=f".{file.name}.") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        (sqlite.dump if connection.vendor == "sqlite" else postgresql.dump)(draft)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(file)


def restore(file: Path, replace: bool) -> RestoreResult:
    with file.open("rb") as stream:
        start = stream.read(16)
    kind = next((name for name, signature in _SIGNATURES.items() if start.startswith(signature)), None)
    if kind is None:
        raise BackupError(f"{file} was not made by `warrant backup`.")
    if kind != connection.display_name:
        raise BackupError(f"{file} is a backup of {kind}, but this Warrant uses {connection.display_name}.")
    is_interrupted = _is_interrupted()
    with unfinished.read() if is_interrupted else read_carry_over() as carry_over:
        database.disconnect()
        load = sqlite.load if connection.vendor == "sqlite" else postgresql.load
        # Nothing serves an interrupted restore's database, so it holds only a backup's conversations.
        load(file, chain([_PAUSE], unfinished.statements(carry_over)), replace or is_interrupted)
        return finish_restore(carry_over)


def finish_loaded_restore() -> RestoreResult:
    """For a database that was restored by other means, or by a command that was interrupted."""
    with unfinished.read() if _is_interrupted() else nullcontext() as carry_over:
        return finish_restore(carry_over)


def finish_restore(carry_over: CarryOver | None) -> RestoreResult:
    if not database.has_table(Pause._meta.db_table):
        raise BackupError("This database holds none of Warrant's tables, so nothing was restored into it.")
    with connection.cursor() as cursor:
        cursor.execute(_PAUSE)
    # The backup may be from an older release.
    call_command("migrate", verbosity=0)
    # Any of them may have been ended since, by signing out or by an admin.
    Session.objects.all().delete()
    has_same_origin = carry_over is not None and carry_over.has_same_origin()
    if carry_over:
        carry_over.apply()
    result = after_restore(site_ports())
    result.is_carried_over = has_same_origin
    unfinished.remove()
    return result


def _is_interrupted() -> bool:
    return database.problem() == database.RESTORE_INTERRUPTED
