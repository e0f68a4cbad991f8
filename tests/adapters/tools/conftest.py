import socket

import pytest

from tests.adapters.tools.scripted import Scripted
from turns.adapters.tools import HttpTools


@pytest.fixture
def server():
    with Scripted() as scripted:
        yield scripted


@pytest.fixture
def other_server():
    with Scripted() as scripted:
        yield scripted


@pytest.fixture
def refusing_url():
    """The port is held, so that nothing else can be listening on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def connect(server):
    made = []

    def connect(**settings):
        settings = {"URL": server.url} | settings
        made.append(HttpTools({f"WARRANT_CONNECTION_SHOP_{name}": value for name, value in settings.items()}))
        return made[-1]

    yield connect
    for tools in made:
        tools.close()


@pytest.fixture
def tools(connect):
    return connect()
