"""A short pass over the libraries. .ci/lowest runs it at their lowest versions."""

from importlib import import_module

import pytest

from tests import ROOT
from tests.adapters.llm.scripted_server import Reply, ScriptedServer, found, in_turn
from tests.cast import PASSWORD
from tests.world import ADA
from turns.adapters import llm

pytestmark = pytest.mark.any_database


@pytest.fixture(autouse=True)
def stand_in_pages():
    """None here: this is about the real routes."""


def test_every_module_can_be_imported():
    paths = (
        path for name in ("approvals", "console", "traces", "turns") for path in (ROOT / name).rglob("*.py")
    )
    names = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths
    }
    # Importing that one starts a worker.
    assert [import_module(name) for name in sorted(names - {"console.site.wsgi"})]


def test_a_model_is_called_and_retried(world):
    with ScriptedServer(in_turn(Reply(status=503), found())) as server:
        world.swap(read=llm.from_environment(server.environment).read, model_seconds=30)
        chat = world.chat()
        chat.say("There is something that I meant to ask")
    assert [call.input_tokens for call in chat.traces[0].stages.extraction.calls] == [None, 120]


def test_a_refund_is_made_and_shown_in_the_console_and_the_api(world, client, supervisor, api):
    chat = world.chat()
    assert "I have refunded" in chat.say(f"Refund $25 on order W1000003, {ADA}", "yes")
    client.post("/sign-in/", {"username": "supervisor", "password": PASSWORD})
    for path in (
        f"/conversations/{chat.id}/",
        "/overview/",
        "/turns/?q=refund",
        "/authenticator/",
        "/api/v1/schema/",
    ):
        assert client.get(path).status_code == 200, path
    for path in (f"/api/v1/conversations/{chat.id}/messages/", "/metrics"):
        assert api(supervisor).get(path).status_code == 200, path
