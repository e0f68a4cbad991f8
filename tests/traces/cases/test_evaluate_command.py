"""The command. Without the `world` or `db` fixture a test has no database."""

from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command

from console.demo.examples import EXAMPLES
from tests.adapters.llm.scripted_server import Reply, ScriptedServer, found
from tests.traces.cases.sample import CASE, PLAYBOOK, changed
from traces.models import KeptCase


def evaluate(*arguments):
    out = StringIO()
    try:
        call_command("evaluate", *map(str, arguments), stdout=out)
    except SystemExit as stop:
        return stop.code, out.getvalue()
    return 0, out.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "gym.yaml").write_text(PLAYBOOK, encoding="utf-8")
    (tmp_path / "a.yaml").write_text(CASE, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_pass_their_own_cases_at_every_layer(name):
    code, out = evaluate(f"example:{name}")
    assert code == 0, out
    table = [line.split() for line in out.splitlines()[-7:-2]]
    assert [layer for layer, passed, _ in table if int(passed)] == [
        "understanding", "state", "decision", "wording", "execution",
    ]  # fmt: skip


def test_failures_and_mistakes_reach_the_exit_status_and_junit(folder):
    assert evaluate(folder, "--playbook", folder / "gym.yaml")[0] == 0
    failing = changed(CASE, ("Shall I credit $150.00?", '"<b> & \\e[31m"'))
    (folder / "b.YML").write_text(failing, encoding="utf-8")
    (folder / "c.yaml").write_text(CASE, encoding="utf-16")
    code, out = evaluate(folder, "--playbook", folder / "gym.yaml", "--junit", folder / "out" / "junit.xml")
    assert (code, out.splitlines()[-1]) == (1, "1 of 3 cases pass.")
    assert "c.yaml:1: the file is not UTF-8. Save it again" in out
    assert "\x1b" not in out
    suite = ElementTree.parse(folder / "out" / "junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite.find("testcase/failure").get("type") == "wording"
    assert "<b> &" in suite.find("testcase/failure").text


def test_a_case_saved_on_windows_reads_the_same(folder):
    clean = evaluate(folder / "a.yaml", "--playbook", folder / "gym.yaml")
    (folder / "a.yaml").write_text(CASE, encoding="utf-8-sig", newline="\r\n")
    assert evaluate(folder / "a.yaml", "--playbook", folder / "gym.yaml") == clean


def test_an_empty_folder_does_not_pass(tmp_path):
    with pytest.raises(CommandError, match="has no case"):
        evaluate(tmp_path)


def test_kept_cases_run_against_the_active_version(world):
    world.load(changed(PLAYBOOK, ("amount > 100", "amount > 200")))
    KeptCase.objects.create(playbook="gym", name="large", source=CASE)
    code, out = evaluate("kept:gym")
    assert code == 1
    assert "Against gym version 1, the active one" in out
    assert "kept:gym/large:13: step 2, decision" in out


def live(folder, monkeypatch, script):
    with ScriptedServer(script) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        return evaluate(folder / "a.yaml", "--playbook", folder / "gym.yaml", "--live")


def test_a_live_run_reads_with_the_model(folder, monkeypatch):
    (folder / "a.yaml").write_text(
        changed(CASE, ("I want a credit of", "Put it right with")), encoding="utf-8"
    )
    assert evaluate(folder / "a.yaml", "--playbook", folder / "gym.yaml")[0] == 1
    first = found(
        ("Put it right", "wants_credit"),
        ("$150", "gives_amount", "150"),
        ("jo@example.com", "gives_email", "jo@example.com"),
    )
    code, out = live(
        folder,
        monkeypatch,
        lambda request: first if "$150," in request.question else found(("yes", "says_yes")),
    )
    assert code == 0, out


def test_a_live_run_fails_when_the_model_is_down(folder, monkeypatch):
    code, out = live(folder, monkeypatch, lambda request: Reply(status=401))
    assert code == 1
    assert "expected an answer from the model" in out
