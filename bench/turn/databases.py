"""Give each compared system a fresh database of one kind. Call each function in its own process."""

import tempfile

from django.conf import settings

from bench.postgresql import postgresql
from bench.scratch_site import scratch_site
from bench.turn.results import BARE, EXIT, PLAIN, SYNC, TOOLS, Results

PEERS = {SYNC: "langgraph_sync", EXIT: "langgraph_exit", BARE: "bare_sql"}


def on_sqlite(rounds: int) -> Results:
    with tempfile.TemporaryDirectory(prefix="warrant-peers-") as folder, scratch_site():
        places = {name: f"{folder}/{file}.sqlite3" for name, file in PEERS.items()}
        return _compare(str(settings.DATABASES["default"]["NAME"]), places, None, rounds)


def on_postgresql(rounds: int) -> Results:
    with postgresql() as server, scratch_site(server.url):
        places = {name: server.create(database) for name, database in PEERS.items()}
        return _compare(server.url, places, server.pid, rounds)


def _compare(ours: str, theirs: dict[str, str], server: int | None, rounds: int) -> Results:
    # It imports models, which need Django set up.
    from bench.turn.run import Comparison

    return Comparison({PLAIN: ours, TOOLS: ours, **theirs}, server).run(rounds)
