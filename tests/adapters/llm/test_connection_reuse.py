"""The calls of one process share an event loop and its connections, and those of two share neither."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.adapters.llm.scripted_server import ScriptedServer, _Handler
from turns.adapters.llm.settings import read_settings
from turns.adapters.llm.transport import Transport


@pytest.fixture
def ports(monkeypatch):
    """The caller's port for each request, on a server that keeps connections open."""
    seen, answer = [], _Handler.do_POST
    monkeypatch.setattr(_Handler, "protocol_version", "HTTP/1.1")
    monkeypatch.setattr(_Handler, "do_POST", lambda self: (seen.append(self.client_address[1]), answer(self)))
    return seen


@pytest.fixture
def ask():
    with ScriptedServer(lambda request: "ok") as scripted:
        server = Transport(read_settings(scripted.environment))
        yield lambda *_: server.post({"model": "m", "messages": []}, 30).status


def become_another_process(monkeypatch):
    process = object()
    monkeypatch.setattr("turns.adapters.llm.transport.os", SimpleNamespace(getpid=lambda: process))


def test_first_calls_that_come_together_share_one_loop(ask, monkeypatch):
    loops, new_loop = [], asyncio.new_event_loop

    def slowly():
        time.sleep(0.05)
        loops.append(loop := new_loop())
        return loop

    become_another_process(monkeypatch)
    monkeypatch.setattr(asyncio, "new_event_loop", slowly)
    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(ask, range(4))) == [200] * 4
    assert len(loops) == 1


def test_a_forked_child_does_not_use_its_parents_connection(ports, ask, monkeypatch):
    assert (ask(), ask()) == (200, 200)
    become_another_process(monkeypatch)
    assert ask() == 200
    assert ports[0] == ports[1] != ports[2]
