import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO

from django.db import connection
from psycopg.conninfo import make_conninfo

from console.site import database
from console.site.backups import errors
from turns.store.models import Conversation

_PREAMBLE = re.compile(rb"\r?\n|--|\\restrict |SET |SELECT pg_catalog\.set_config")
_QUIET = "SET client_min_messages = error"


def dump(file: Path) -> None:
    if failure := _run("pg_dump", _dbname_option(), "--format=custom", f"--file={file}"):
        raise errors.BackupError(f"The backup failed: {failure}")


def load(file: Path, statements: Iterable[str], replace: bool) -> None:
    """Loads the backup and runs the statements on it, all or nothing."""
    # Tables of a later release are not in the backup, so its own DROP statements would miss them.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.django_table_names()))
    if (problem := database.problem()) not in (None, database.UNMIGRATED, database.RESTORE_INTERRUPTED):
        raise errors.BackupError(problem)
    if Conversation._meta.db_table in connection.introspection.table_names():
        conversations = Conversation.objects.count()
        if conversations and not replace:
            raise errors.occupied(conversations)
    if _is_in_use():
        raise errors.in_use()
    # Unpacked whole first: from a pipe, psql would commit whatever part of a broken file it got.
    # The file has no name, so killing the command leaves no customer data behind.
    with tempfile.TemporaryFile() as script:
        unpack = ("--clean", "--if-exists", "--no-owner", "--no-privileges", "--file=-", str(file.resolve()))
        strictly = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
        drop = f"--command=DROP TABLE IF EXISTS {tables} CASCADE"
        if not (failure := _run("pg_restore", *unpack, output=script)):
            comment_out_unknown_settings(script, _server_settings())
            script.seek(0, os.SEEK_END)
            script.writelines(f"{each};\n".encode() for each in chain(["RESET ALL", _QUIET], statements))
            script.flush()
            os.lseek(script.fileno(), 0, os.SEEK_SET)  # psql reads from the descriptor's position
            options = (_dbname_option(), *strictly, f"--command={_QUIET}", drop, "--file=-")
            failure = _run("psql", *options, source=script)
    if failure:
        raise errors.BackupError(f"{file} could not be restored, so nothing was changed: {failure}")


def comment_out_unknown_settings(script: IO[bytes], known: set[str]) -> None:
    """A newer pg_restore begins by turning off features that an older server lacks, and refuses to set.

    Version 17 does so with `transaction_timeout`. Only the preamble is read, so no row of data can match.
    """
    script.seek(0)
    while _PREAMBLE.match(line := script.readline()):
        if (setting := re.match(rb"SET (\w+) = ", line)) and setting[1].decode() not in known:
            script.seek(-len(line), os.SEEK_CUR)
            script.write(b"--" + line[2:])


def _server_settings() -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        return {name for (name,) in cursor.fetchall()}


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


def _run(
    program: str, *arguments: str, source: IO[bytes] | None = None, output: IO[bytes] | None = None
) -> str | None:
    """What went wrong, if anything did."""
    if not shutil.which(program):
        raise errors.BackupError(f"{program} is not installed. It comes with PostgreSQL's client programs.")
    password = connection.get_connection_params().get("password")
    done = subprocess.run(
        [program, "--no-password", *arguments],
        env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
        stdin=source,
        stdout=output or subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )
    return " ".join(done.stderr.split()) or f"{program} was stopped." if done.returncode else None
