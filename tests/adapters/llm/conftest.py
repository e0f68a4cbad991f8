from contextlib import ExitStack

import pytest

from tests.adapters.llm.scripted_server import ScriptedServer, in_turn
from turns.adapters.llm import from_environment


@pytest.fixture
def serve():
    """Start a server that gives these replies in turn, and connect the models to it."""
    with ExitStack() as servers:

        def start(*replies, store_prompt=lambda *_: None, **environment):
            script = replies[0] if callable(replies[0]) else in_turn(*replies)
            server = servers.enter_context(ScriptedServer(script))
            return server, from_environment(server.environment | environment, store_prompt)

        yield start
