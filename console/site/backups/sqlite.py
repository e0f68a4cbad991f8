import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

from console.site import home
from console.site.backups import errors
from turns.store.models import Conversation


def dump(file: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(_db_file(), timeout=30)) as live,
            closing(sqlite3.connect(file)) as copy,
        ):
            # In one step it reads one snapshot, and writers carry on in the write-ahead log.
            live.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.Error as error:
        raise errors.BackupError(f"The backup failed: {error}.") from None


def load(file: Path, statements: Iterable[str], replace: bool) -> None:
    """Loads the backup and runs the statements on it, all or nothing."""
    home.create_database_file(_db_file())
    # Its copy would lack whatever is still in the write-ahead log.
    if file.samefile(_db_file()):
        raise errors.BackupError(
            f"{file} is the database itself. If you put it there, run `warrant restore --already-restored`."
        )
    with closing(sqlite3.connect(_db_file(), timeout=1, isolation_level=None)) as live:
        if (conversations := _lock_exclusively(live)) and not replace:
            raise errors.occupied(conversations)
        with _copy_of(file) as staged:
            try:
                if (verdict := staged.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                    raise errors.unusable(file, " ".join(verdict.split()))
                for statement in statements:
                    staged.execute(statement)
                staged.commit()
            except sqlite3.Error as error:
                raise errors.unusable(file, error) from None
            staged.backup(live)


@contextmanager
def _copy_of(file: Path) -> Iterator[sqlite3.Connection]:
    """Always in the same folder, so that the next restore removes what a killed one left."""
    folder = _db_file().with_name(f".{_db_file().name}.restore")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        with closing(sqlite3.connect(shutil.copyfile(file, folder / "staged"))) as copy:
            yield copy
    finally:
        shutil.rmtree(folder)


def _lock_exclusively(live: sqlite3.Connection) -> int:
    """Lock everyone else out until `live` is closed. Returns how many conversations it holds."""
    table = Conversation._meta.db_table
    try:
        # In WAL mode this fails while another process so much as has the file open.
        live.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        exists = live.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone()
        return int(live.execute(f"SELECT count(*) FROM {table}").fetchone()[0]) if exists else 0
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise errors.in_use() from None
        raise errors.BackupError(
            f"{_db_file()} cannot be read ({error}). Move it and its -wal and -shm files away, then restore."
        ) from None


def _db_file() -> Path:
    return Path(connection.settings_dict["NAME"])
