"""Keeps what a restore carries over inside the restored database, until the restore has ended.

It is written in the same step that replaces the database, so no kill can leave one without the other. The
rows are encrypted and authenticated with the secret key, so only this installation's own are unpickled.
"""

import base64
import io
import pickle
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import IO, Any, cast

from django.db import connection

from console.site.backups.carry_over import CarryOver, temporary_file
from console.site.backups.errors import BackupError
from console.site.database import RESTORE_TABLE
from turns.store.models.encrypted import Undecryptable, decrypt, encrypt

ROW_LENGTH = 500_000
_PICKLE = 0  # the first part; the files that it refers to follow


def statements(carry_over: CarryOver | None) -> Iterator[str]:
    yield f"DROP TABLE IF EXISTS {RESTORE_TABLE}"
    yield f"CREATE TABLE {RESTORE_TABLE} (part int, number int, data text, PRIMARY KEY (part, number))"
    if carry_over is None:
        return
    pickler = _Pickler(pickled := io.BytesIO())
    pickler.dump(carry_over)
    for part, file in enumerate([io.StringIO(base64.b64encode(pickled.getvalue()).decode()), *pickler.files]):
        file.seek(0)
        for number in count():
            if not (text := file.read(ROW_LENGTH)):
                break
            yield f"INSERT INTO {RESTORE_TABLE} VALUES ({part}, {number}, '{encrypt(text)}')"


@contextmanager
def read() -> Iterator[CarryOver | None]:
    """None if the interrupted restore had no database to read."""
    pickled = base64.b64decode("".join(_texts(_PICKLE)))
    with ExitStack() as files:
        yield _Unpickler(io.BytesIO(pickled), files).load() if pickled else None


def remove() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {RESTORE_TABLE}")


def _texts(part: int) -> Iterator[str]:
    with connection.cursor() as cursor:
        for number in count():
            cursor.execute(
                f"SELECT data FROM {RESTORE_TABLE} WHERE part = %s AND number = %s", [part, number]
            )
            if (row := cursor.fetchone()) is None:
                return
            if isinstance(text := decrypt(row[0]), Undecryptable):
                raise BackupError(
                    "The interrupted restore used another secret key. Set that key, and try again."
                )
            yield text


class _Pickler(pickle.Pickler):
    """Leaves out the files, which may not fit in memory."""

    def __init__(self, output: IO[bytes]) -> None:
        super().__init__(output)
        self.files: list[IO[str]] = []

    def persistent_id(self, value: Any) -> int | None:
        if not isinstance(value, io.IOBase):
            return None
        self.files.append(cast(IO[str], value))
        return len(self.files)


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: IO[bytes], files: ExitStack) -> None:
        super().__init__(pickled)
        self._files = files

    def persistent_load(self, part: int) -> IO[str]:
        file = self._files.enter_context(temporary_file())
        file.writelines(_texts(part))
        return file
