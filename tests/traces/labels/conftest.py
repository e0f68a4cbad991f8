import pytest

from tests.adapters.llm.scripted_server import ScriptedServer
from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from tests.traces.labels.scenarios import Model
from turns.adapters.llm import from_environment
from turns.store.prompts import store_prompt


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer(Model()) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def model(world, server):
    models = from_environment(server.environment, store_prompt)
    world.swap(generate=models.generate, judge=models.judge, model_seconds=30)
    return server.script
