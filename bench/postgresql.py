"""A private PostgreSQL for a benchmark, on loopback. Unless options say otherwise, fsync is on."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg


class MissingProgramError(Exception):
    pass


class PostgreSQL:
    """A folder that already holds a server's data is used as it is."""

    def __init__(self, folder: Path, options: str = "") -> None:
        self._folder, self._port, self._options = folder, free_port(), options
        self._pid_file = folder / "data" / "postmaster.pid"
        self.url = self.url_of("postgres")
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        if not (folder / "data").exists():
            self._run(
                "initdb", "--username=warrant", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
            )

    @property
    def pid(self) -> int:
        return int(self._pid_file.read_text().split()[0])

    def url_of(self, database: str) -> str:
        return f"postgresql://warrant@127.0.0.1:{self._port}/{database}"

    def create(self, database: str, template: str = "template1") -> str:
        """Replaces any database of that name, and returns its URL."""
        self.drop(database)
        self._execute(f"CREATE DATABASE {database} TEMPLATE {template}")
        return self.url_of(database)

    def drop(self, database: str) -> None:
        self._execute(f"DROP DATABASE IF EXISTS {database}")

    def rename(self, database: str, name: str) -> None:
        self._execute(f"ALTER DATABASE {database} RENAME TO {name}")

    def databases(self) -> list[str]:
        """Those that `create` made."""
        return self._execute(
            "SELECT datname FROM pg_database WHERE NOT datistemplate AND datname <> 'postgres'"
        )

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c max_connections=200 {self._options}"
        self._run("pg_ctl", "--wait", "--timeout=600", "--log", "postgres.log", "--options", options, "start")

    def stop(self, mode: str = "fast") -> None:
        if self._pid_file.exists():
            self._run("pg_ctl", "--wait", "--timeout=600", f"--mode={mode}", "stop")

    def crash(self) -> None:
        """Stop without a checkpoint, so that the next start recovers from the log."""
        self.stop("immediate")

    def _execute(self, statement: str) -> list[str]:
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return [row[0] for row in cursor] if cursor.description else []

    def _run(self, name: str, *arguments: str) -> None:
        command = [program(name), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def postgresql(kept_in: Path | None = None, options: str = "") -> Iterator[PostgreSQL]:
    with ExitStack() as stack:
        folder = kept_in or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="warrant-database-")))
        folder.mkdir(parents=True, exist_ok=True)
        server = PostgreSQL(folder, options)
        server.start()
        stack.callback(server.stop if kept_in else server.crash)
        yield server


def program(name: str) -> str:
    # Debian keeps PostgreSQL's server programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := shutil.which(name) or (debian and str(debian[-1])):
        return found
    raise MissingProgramError(f"{name} is not installed. On Debian: apt-get install postgresql redis-server")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
