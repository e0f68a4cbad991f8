import shutil
import sqlite3

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client

from console.site import environment

UNWRITABLE = (503, {"status": "database_unwritable"})


def probe():
    answer = Client().get("/readyz")
    return answer.status_code, answer.json()


def test_a_database_that_only_reads_is_not_ready(transactional_db):
    switch = (
        "PRAGMA query_only = " if connection.vendor == "sqlite" else "SET default_transaction_read_only = "
    )
    with connection.cursor() as cursor:
        cursor.execute(f"{switch} on")
        try:
            assert probe() == UNWRITABLE
        finally:
            cursor.execute(f"{switch} off")
    assert probe()[0] == 200


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite's disk can be seen")
def test_a_disk_that_is_all_but_full_is_not_ready(db, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert probe() == UNWRITABLE


def test_too_old_an_sqlite_is_refused_at_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.35 or later"):
        environment.database(tmp_path)
