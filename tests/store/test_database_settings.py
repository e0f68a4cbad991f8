import resource
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from console.site import environment, server


def test_sqlite_keeps_no_copy_of_a_state_that_was_replaced(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    file = tmp_path / "words.sqlite3"
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete=OFF")  # as most builds have it, though not Debian's
        database.executescript(environment.database(tmp_path)["OPTIONS"]["init_command"])
        database.execute("CREATE TABLE head AS SELECT ? AS state", ["ada@example.com " * 1000])
        database.execute("UPDATE head SET state = '{}'")
    assert b"ada@example.com" not in file.read_bytes()


@pytest.mark.parametrize(
    ("given", "raised"),
    [
        ((1024, 524_288), [(8192, 524_288)]),
        ((256, resource.RLIM_INFINITY), [(8192, resource.RLIM_INFINITY)]),
        ((1024, 4096), [(4096, 4096)]),
        ((20_000, 20_000), []),
    ],
)
def test_the_server_may_open_files_for_all_its_threads(monkeypatch, given, raised):
    limits = []
    monkeypatch.setattr(resource, "getrlimit", lambda _: given)
    monkeypatch.setattr(resource, "setrlimit", lambda _, limit: limits.append(limit))
    monkeypatch.setattr(server, "require_database", lambda: None)
    monkeypatch.setattr(server, "database", SimpleNamespace(disconnect=lambda: None))
    monkeypatch.setattr(server, "gc", SimpleNamespace(freeze=lambda: None))
    monkeypatch.setattr(server.MPServer, "serve", lambda *_, **__: None)
    monkeypatch.setattr(server.MPServer, "__init__", lambda *_, **__: None)
    server.serve(0)
    assert limits == raised
