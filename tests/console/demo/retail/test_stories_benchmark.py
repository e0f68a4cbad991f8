import json
import shutil
import sys
from pathlib import Path

import pytest

import console.demo.backends
from bench.stories.__main__ import main
from bench.stories.run import is_told
from tests.adapters.llm.scripted_server import Reply, ScriptedServer, in_turn
from tests.console.demo.retail.visits import ADA

CANCEL = {
    "name": "cancel_pending_order",
    "arguments": {"order_id": "#W1000002", "reason": "no longer needed"},
}
STORY = {
    "user_scenario": {"instructions": {"known_info": ADA, "reason_for_call": "Cancel the kettle order"}},
    "evaluation_criteria": {"actions": [CANCEL], "communicate_info": ["89.5", "10"]},
}


@pytest.mark.processes
@pytest.mark.any_database
def test_a_model_plays_the_stories_and_its_failure_loses_none_that_were_played(tmp_path, monkeypatch, capsys):
    data = shutil.copytree(Path(console.demo.backends.__file__).with_name("sample"), tmp_path / "data")
    (data / "tasks.json").write_text(json.dumps([STORY | {"id": name} for name in "abc"]))
    script = in_turn(
        *(
            f"<think>Begin.</think> cancel W1000002, {ADA}",
            "",
            "`Press [c1-1] No longer needed`",
            "yes\nEND.",
        ),
        "I want to talk to a person",
        Reply(status=400),
    )
    monkeypatch.setattr(sys, "argv", ["stories", "--data", str(data), "--run", str(tmp_path / "run")])
    with ScriptedServer(script) as server:
        settings = {"STORIES_MODEL": "scripted", "STORIES_BASE_URL": server.url, "WARRANT_ENCODER": "none"}
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        assert main() == 1

    figures, errors = capsys.readouterr()
    assert "2 of 3 stories played: 1 (50%) end right, after a median of 2 messages" in figures
    assert "Values told, which the verdict does not count: 1 of 4" in figures
    assert "failed in story 3" in errors
    assert all(message["content"] for request in server.requests for message in request.body["messages"])


@pytest.mark.parametrize(
    ("value", "replies", "told"),
    [
        ("1126.04", "The total is $1,126.04.", True),
        ("89.5", "$89.50", True),
        ("54", "$54.00", True),
        ("20 hours", "battery life: 20 Hours", True),
        ("10", "Order #W1000002, $110.00, $5.10 and $10.50", False),
        ("10", "Which?\n10. Kettle", False),
        ("IL", "e-mail", False),
    ],
)
def test_a_value_is_told_only_if_it_stands_whole(value, replies, told):
    assert is_told(value, replies) is told
