"""`warrant mcp` as its own process, with the official client and with the guide's agent."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from agents import Agent, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call
from django.core.management import call_command
from mcp import Client, MCPError, StdioServerParameters

from tests.guarded import refunds
from tests.help_centre import CANADA, load
from tests.manual.pages import example

pytestmark = [pytest.mark.processes, pytest.mark.any_database]

GUIDE = "docs/guides/agents.md"
WARRANT = str(Path(sys.executable).parent / "warrant")
DONE = "I have refunded $25.00 on order #W1000003."
REFUND = {"order_id": "#W1000003", "amount": 25}


@pytest.fixture
def environment(tmp_path):
    """No database, and no connection."""
    return {"PYTHONPATH": os.environ.get("PYTHONPATH", ""), "WARRANT_HOME": str(tmp_path)}


def test_the_official_client_calls_tools_over_stdio(world, guarded, live_server, environment):
    load(world)
    arguments = ["mcp", "--url", live_server.url, "--conversation", guarded.id]
    server = StdioServerParameters(
        command=WARRANT, args=arguments, env=environment | {"WARRANT_AGENT_KEY": guarded.key}
    )

    async def session():
        async with Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools["issue_refund"].input_schema["required"] == ["order_id", "amount"]
            assert tools["get_order_details"].annotations.read_only_hint
            assert tools["search_articles"].annotations.read_only_hint
            found = await client.call_tool("search_articles", {"question": "Do you ship to Canada?"})
            assert found.structured_content["result"]["passages"][0]["text"] == CANADA
            foreign = await client.call_tool("get_order_details", {"order_id": "#W2000001"})
            assert (foreign.is_error, foreign.structured_content["status"]) == (True, "failed")
            waiting = (await client.call_tool("issue_refund", REFUND)).structured_content
            polled = await client.call_tool("warrant_call_status", {"id": waiting["id"]})
            assert (polled.is_error, polled.structured_content) == (False, waiting)
            assert (await client.call_tool("warrant_call_status", {"id": "../messages"})).is_error
            assert (await client.call_tool("warrant_reply", {"text": DONE})).structured_content[
                "verdict"
            ] == "veto"

    anyio.run(session)

    assert guarded.messages() == ["Shall I refund $25.00 on order #W1000003?"]


def test_the_guide_takes_an_agent_to_a_guarded_one(world, guarded, live_server, environment, capsys):
    set_tracing_disabled(True)
    add_key, serve = (shlex.split(line) for line in example(GUIDE, "add_key").splitlines())
    call_command(*add_key[1:])
    key = capsys.readouterr().out.strip()
    serve = [{"$WARRANT": live_server.url, "8001": "0"}.get(word, word) for word in serve[1:]]
    model = ScriptedModel(
        [
            [
                function_call(
                    "cancel_pending_order",
                    {"order_id": "#W1000003", "reason": "no longer needed"},
                    call_id="1",
                )
            ],
            [function_call("issue_refund", REFUND, call_id="2")],
            [assistant_message(DONE)],
            [assistant_message("I suggest a refund instead.")],
            [assistant_message(DONE)],
        ]
    )

    async def without_a_conversation(url):
        async with Client(url) as client:
            with pytest.raises(MCPError, match="Warrant-Conversation"):
                await client.list_tools()

    with subprocess.Popen([WARRANT, *serve], env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            names = {"WARRANT": live_server.url, "MCP": server.stdout.readline().split()[-1], "KEY": key}
            exec(example(GUIDE, "MCPServerStreamableHttp"), names)
            for text in ("Cancel order W1000003, or give me $25 back", "yes"):
                guarded.messages()
                guarded.say(text)
                anyio.run(names["answer"], Agent(name="shop", model=model), guarded.id)
            anyio.run(without_a_conversation, names["MCP"])
        finally:
            server.terminate()

    assert "ORDER_NOT_PENDING" in str(model.calls[1].input)
    assert "completion" in str(model.calls[3].input)
    assert [text for text in guarded.messages() if text == DONE] == guarded.messages()[-1:]
    assert len(refunds(world)) == 1
