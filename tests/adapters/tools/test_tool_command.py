import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.adapters.tools import tutorial
from tests.adapters.tools.scripted import answer
from turns.core.lint import check_playbook
from turns.store.playbooks import activate

TOKEN = answer(200, {"access_token": "billing-token"})
CREDIT = ["credit_member", "member_id=M-1042", "amount=19.90"]


@pytest.fixture
def gym(server, tmp_path, monkeypatch):
    for name, value in tutorial.settings(server).items():
        monkeypatch.setenv(name, value)
    path = tmp_path / "gym.yaml"
    path.write_text(tutorial.PLAYBOOK, encoding="utf-8-sig", newline="\r\n")
    return str(path)


def test_a_read_is_run(server, gym, capsys):
    server.will(TOKEN, answer(200, {"member": {"state": "active", "email": "kim@example.com"}}))
    call_command("tool", "try", gym, "get_member", "member_id=M-1042")
    assert json.loads(capsys.readouterr().out)["result"] == {"state": "active", "email": "kim@example.com"}


def test_a_read_that_does_not_succeed_exits_1(server, gym, capsys):
    server.will(TOKEN, answer(404, {"error": "No such member."}))
    with pytest.raises(SystemExit, match="1"):
        call_command("tool", "try", gym, "get_member", "member_id=M-1042")
    assert json.loads(capsys.readouterr().out)["error"] == "No such member."


def test_a_write_is_printed_as_in_the_tutorial_and_nothing_is_sent(server, gym, capsys):
    call_command("tool", "try", gym, *CREDIT)
    assert capsys.readouterr().out == tutorial.printed_write(server)
    assert server.arrivals == []


def test_a_named_header_is_hidden(gym, monkeypatch, capsys):
    for name in ("OAUTH_ENDPOINT", "CLIENT_ID", "CLIENT_SECRET"):
        monkeypatch.delenv(f"WARRANT_CONNECTION_BILLING_{name}")
    monkeypatch.setenv("WARRANT_CONNECTION_BILLING_HEADER", "X-Api-Key")
    monkeypatch.setenv("WARRANT_CONNECTION_BILLING_TOKEN", "s3cret")
    call_command("tool", "try", gym, *CREDIT)
    printed = capsys.readouterr().out
    assert "X-Api-Key: [hidden]" in printed
    assert "s3cret" not in printed


@pytest.mark.django_db
def test_a_loaded_playbook_is_found_by_name(server, gym, capsys):
    with pytest.raises(CommandError, match="neither a file nor a loaded playbook"):
        call_command("tool", "try", "gym", *CREDIT)
    activate(check_playbook(tutorial.PLAYBOOK, gym), tutorial.PLAYBOOK)
    call_command("tool", "try", "gym", *CREDIT)
    assert capsys.readouterr().out == tutorial.printed_write(server)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["get_membr"], "Did you mean `get_member`"),
        (["get_member"], "member_id has no value"),
        (["get_member", "M-1042"], "name=value"),
        (["get_member", "member_id=\udcff"], "UTF-8"),
        (["get_member", "memberid=M-1042"], "Did you mean `member_id`"),
        ([*CREDIT, "amount=2"], "given twice"),
        ([*CREDIT[:2], "amount=51"], "at most 50"),
        ([*CREDIT[:2], "amount=1.005"], "never rounded"),
    ],
)
def test_a_mistake_is_named(server, gym, words, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("tool", "try", gym, *words)
    assert server.arrivals == []


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("tool", "try", str(tmp_path / "gym.yaml"), *CREDIT)


LISTS = """\
  tag:
    connection: billing
    effect: write
    arguments:
      ids: {many: true}
      lines: {entries: {price: {type: money}, gift: {type: flag}}}
      notes: {}
"""


def test_lists_and_records_are_given_in_json(gym, capsys):
    Path(gym).write_text(tutorial.PLAYBOOK.replace("\ntools:\n", f"\ntools:\n{LISTS}"), encoding="utf-8")
    others = ['lines=[{"price": 19.90, "gift": true}]', 'notes=["a"]']
    call_command("tool", "try", gym, "tag", 'ids=[101, "B2"]', *others)
    printed = capsys.readouterr().out
    body, _ = json.JSONDecoder().raw_decode(printed, printed.index("{"))
    assert body == {"ids": ["101", "B2"], "lines": [{"price": 19.9, "gift": True}], "notes": ["a"]}
    with pytest.raises(CommandError, match="Write ids in JSON"):
        call_command("tool", "try", gym, "tag", "ids=101,B2", *others)
