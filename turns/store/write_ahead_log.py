"""SQLite's write-ahead log keeps old copies of pages, so deleted rows stay readable until it is truncated."""

import logging
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from django.db import connection

logger = logging.getLogger(__name__)

# Writers are locked out while it waits for readers, so it does not wait for a long one such as a backup.
WAIT_SECONDS = 3.0
RETRY_SECONDS = 30.0


def truncate_log() -> None:
    """Call it outside a transaction. If a reader is in the way, it is retried while this process lives."""
    if connection.vendor == "sqlite":
        _truncate(Path(connection.settings_dict["NAME"]))


def _truncate(file: Path) -> None:
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", WAIT_SECONDS, uri=True)) as database:
        is_busy = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    if is_busy:
        logger.warning("erased data is still in the write-ahead log, because the database is being read")
        retry = threading.Timer(RETRY_SECONDS, _truncate, [file])
        retry.daemon = True
        retry.start()
