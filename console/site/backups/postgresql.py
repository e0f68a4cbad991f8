import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from console.site import database
from console.site.backups import errors
from turns.store.models import Conversation


def dump(file: Path) -> None:
    if failure := _run("pg_dump", _dbname_option(), "--format=custom", f"--file={file}"):
        raise errors.BackupError(f"The backup failed: {failure}")


def load(file: Path, pause: str, replace: bool) -> None:
    # Tables of a later release are not in the backup, so its own DROP statements would miss them.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.django_table_names()))
    if (problem := database.problem()) not in (None, database.UNMIGRATED):
        raise errors.BackupError(problem)
    if Conversation._meta.db_table in connection.introspection.table_names():
        conversations = Conversation.objects.count()
        if conversations and not replace:
            raise errors.occupied(conversations)
    if _is_in_use():
        raise errors.in_use()
    with tempfile.TemporaryDirectory() as folder:
        # Unpacked whole first: from a pipe, psql would commit whatever part of a broken file it got.
        script = f"--file={Path(folder, 'restore.sql')}"
        unpack = ("--clean", "--if-exists", "--no-owner", "--no-privileges", script, str(file.resolve()))
        strictly = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
        drop, finish = f"--command=DROP TABLE IF EXISTS {tables} CASCADE", f"--command=RESET ALL; {pause}"
        quiet = "--command=SET client_min_messages = error"
        failure = _run("pg_restore", *unpack) or _run(
            "psql", _dbname_option(), *strictly, quiet, drop, script, finish
        )
    if failure:
        raise errors.BackupError(f"{file} could not be restored, so nothing was changed: {failure}")


def _is_in_use() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name LIKE 'warrant %'"
            " AND application_name <> current_setting('application_name')"
        )
        return bool(cursor.fetchone()[0])


def _dbname_option() -> str:
    """Without the password, which other users could read in a command line."""
    parameters = connection.get_connection_params()
    plain = {name: value for name, value in parameters.items() if isinstance(value, str | int)}
    plain.pop("password", None)
    del plain["prepare_threshold"]  # the driver's own, which PostgreSQL's programs refuse
    return f"--dbname={make_conninfo(**plain)}"  # type: ignore[arg-type]


def _run(program: str, *arguments: str) -> str | None:
    """What went wrong, if anything did."""
    if not shutil.which(program):
        raise errors.BackupError(f"{program} is not installed. It comes with PostgreSQL's client programs.")
    password = connection.get_connection_params().get("password")
    done = subprocess.run(
        [program, "--no-password", *arguments],
        env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
        capture_output=True,
        text=True,
        errors="replace",
    )
    return " ".join(done.stderr.split()) or f"{program} was stopped." if done.returncode else None
