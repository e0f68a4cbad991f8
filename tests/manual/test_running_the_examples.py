"""Examples as they are printed. The playbooks, the case and the API's script run with their own areas."""

import json
import os
import shlex
import subprocess
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from django.core.management import call_command
from django.db import connection

from console.models import Key
from tests.cast import PASSWORD
from tests.channels.delivery.conftest import configure, hook, receiver  # noqa: F401
from tests.channels.delivery.test_late_outcome_mail import SILENT
from tests.console.widget.conftest import site, visitor  # noqa: F401
from tests.core.playbook.tutorial import WORKSHOP, checked, edited
from tests.manual.pages import example
from tests.world import ADA
from traces.cases.run import run_sources
from turns.adapters.llm.judge_accuracy import read_rows


def test_the_readmes_playbook_holds_the_readmes_conversation():
    steps = [{"input": {"kind": "identification", "values": {"email": ADA}}}]
    for line in example("README.md", "Customer:").splitlines():
        speaker, text = line[:10].strip(), line[10:]
        if speaker == "Customer:":
            steps.append({"customer": text})
        elif speaker == "Warrant:":
            steps[-1]["expect"] = {"wording": text}
        else:
            steps += [{"approve": "colleague"}, {"outcome": "success"}]
    lookups = [{"tool": "get_order", "result": {"email": ADA, "total": 640}}]
    case = {"format": 1, "name": "README", "playbook": "shop", "steps": steps, "lookups": lookups}
    report = run_sources({"README": json.dumps(case)}, checked(example("README.md", "name: shop")))
    assert report.results[0].details == ""


@pytest.mark.processes
def test_the_readmes_own_deployment_serves_the_tutorials_playbook(tmp_path):
    install, *steps, serve = example("README.md", "warrant serve").splitlines()
    assert install.startswith("make install")
    (tmp_path / "my-playbook.yaml").write_text(WORKSHOP, encoding="utf-8")
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "WARRANT_HOME": str(tmp_path / "home"),
        "WARRANT_ENCODER": "none",
    }
    shell = {"cwd": tmp_path, "env": environment, "text": True, "stdout": subprocess.PIPE}
    printed = subprocess.run(["sh", "-ec", "\n".join(steps)], input=PASSWORD, check=True, **shell).stdout
    headers = {"Authorization": f"Bearer {printed.split()[-1]}"}

    with subprocess.Popen(["sh", "-ec", f"exec env {serve} --port 0"], **shell) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with httpx2.Client(base_url=f"{url}api/v1/", headers=headers, timeout=60, trust_env=False) as api:
                chat = api.post("conversations/", json={"playbook": "workshop"}).json()["id"]
                answer = api.post(
                    f"conversations/{chat}/messages/?wait=50", json={"text": "cancel my booking"}
                )
        finally:
            server.terminate()
    assert answer.json()["replies"][0]["text"].endswith("?")


def test_check_reply_answers_as_printed(monkeypatch, capsys):
    command, answer = example("docs/internals/validator.md", "check_reply").splitlines()
    monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(shlex.split(command)[2].encode())))
    call_command("check_reply")
    assert capsys.readouterr().out == f"{answer}\n"


def test_the_widgets_token_signs_a_customer_in(visitor, site):  # noqa: F811
    names = {"customer": SimpleNamespace(email=ADA), "secret": site.secret}
    exec(example("docs/guides/widget.md", "jwt.encode"), names)
    assert "#W1000004" in visitor().open(names["token"]).say("Where is order W1000004?")


def test_a_conversation_starts_with_an_identity(world, client):
    _, secret = Key.objects.issue("site", None, vouches=True)
    body = json.loads(example("docs/reference/api.md", '"identity"'))
    headers = {"Authorization": f"Bearer {secret}"}
    started = client.post("/api/v1/conversations/", body, "application/json", headers=headers)
    world.settle()
    shown = client.get(f"/api/v1/conversations/{started.json()['id']}/", headers=headers)
    assert shown.json()["slots"]["email"] == {"status": "valid", "value": ADA}


def test_the_fragments_of_playbooks_are_sound():
    assert (
        checked(SILENT + example("docs/reference/channels.md", "email_outcomes")).email_outcomes.to == "email"
    )
    assert checked(edited("", example("docs/reference/generation.md", "judge: {"))).judge.replies is False


def test_a_webhook_has_the_fields_shown(world, hook):  # noqa: F811
    world.chat().say("hello")
    shown, sent = (
        json.loads(example("docs/reference/channels.md", '"timestamp"')),
        json.loads(hook.received[0].body),
    )
    assert (sent["type"], set(sent), set(sent["data"])) == (shown["type"], set(shown), set(shown["data"]))


def test_a_row_for_calibrating_can_be_read(tmp_path):
    (tmp_path / "rows.jsonl").write_text(
        example("docs/reference/generation.md", "serves_goal"), encoding="utf-8"
    )
    assert [row.serves_goal for row in read_rows(tmp_path / "rows.jsonl")] == [True]


def test_the_size_of_a_turn_can_be_asked_for(world):
    if connection.vendor != "postgresql":
        pytest.skip("the query is PostgreSQL's")
    world.chat().say("hello")
    with connection.cursor() as cursor:
        cursor.execute(example("docs/guides/operations.md", "pg_database_size"))
        assert cursor.fetchone()[0] > 0
