import json
import re

import pytest
from django.core.management import CommandError, call_command

from tests.core.playbook.tutorial import DOCS, TUTORIAL, WORKSHOP, checked, edited
from turns.core.playbook.schema import playbook_schema
from turns.core.playbook.standard_phrases import PHRASES
from turns.store.playbooks import activate

CLEAN, MISSPELT = re.findall(r"\$ warrant playbook check workshop.yaml\n(.*?)```", TUTORIAL, re.DOTALL)


@pytest.fixture
def playbook(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(action, content):
        (tmp_path / "workshop.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        status = 0
        try:
            call_command("playbook", action, "workshop.yaml")
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_check_prints_what_the_tutorial_shows_without_a_database(playbook):
    assert playbook("check", WORKSHOP) == (0, CLEAN, "")
    assert playbook("check", edited("refund {deposit}?", "refund {depost}?")) == (1, "", MISSPELT)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_file_that_is_not_utf8_is_named_as_such(playbook, encoding):
    status, _, errors = playbook("check", WORKSHOP.encode(encoding))
    assert status == 1
    assert "the file is not UTF-8" in errors


def test_check_warns_of_too_few_examples_and_still_passes(playbook):
    status, _, errors = playbook("check", edited(", cancel the repair, call it off]", "]"))
    assert status == 0
    assert "has fewer than 3 examples" in errors


def test_a_huge_file_is_refused_for_its_size(playbook):
    assert "over 200,000 characters" in playbook("check", "中" * 1_000_000)[2]


@pytest.mark.parametrize(
    ("file", "saying"),
    [("absent.yaml", "No such file"), (".", "directory"), ("example:shop", "retail, leads")],
)
def test_a_file_that_cannot_be_read_is_explained(file, saying):
    with pytest.raises(CommandError, match=saying):
        call_command("playbook", "check", file)


def test_examples_are_named_without_a_path(capsys):
    call_command("playbook", "check", "example:leads")
    assert capsys.readouterr().out.startswith("example:leads: no mistakes.")


@pytest.mark.django_db
def test_only_a_valid_and_different_text_makes_a_new_version(playbook):
    assert playbook("load", WORKSHOP)[1] == "workshop version 1 is active.\n"
    assert playbook("load", "\ufeff" + WORKSHOP.replace("\n", "\r\n"))[1] == "workshop version 1 is active.\n"
    assert playbook("load", edited("{deposit}?", "{depost}?"))[:2] == (1, "")
    assert playbook("load", edited("4h", "8h"))[1] == "workshop version 2 is active.\n"


@pytest.mark.django_db
def test_load_warns_of_a_connection_that_is_not_configured(playbook, monkeypatch):
    assert "WARRANT_CONNECTION_WORKSHOP_URL is not set" in playbook("load", WORKSHOP)[2]
    monkeypatch.setenv("WARRANT_CONNECTION_WORKSHOP_URL", "http://127.0.0.1:9000")
    assert playbook("load", WORKSHOP)[2] == ""


def test_schema_prints_json(capsys):
    call_command("playbook", "schema")
    assert json.loads(capsys.readouterr().out) == playbook_schema()


def test_the_reference_has_every_key_and_standard_phrase():
    reference = (DOCS / "reference/playbooks.md").read_text("utf-8")
    pages = reference + (DOCS / "guides/agents.md").read_text("utf-8")
    for name in ("tools", "policies", "generation"):
        pages += (DOCS / f"reference/{name}.md").read_text("utf-8")
    schema = playbook_schema()
    described_with_tools = ("Http", "OutcomeLookup", "Success", "Failure")
    sections = [schema, *(part for name, part in schema["$defs"].items() if name not in described_with_tools)]
    keys = {key for section in sections for key in section.get("properties", ())}
    assert {key for key in keys if not re.search(rf"`\{{?{key}[`:]", pages)} == set()
    rows = re.findall(r"^\| `(\w+)` \|(.*)", reference.split("### Standard phrases")[1], re.MULTILINE)
    listed = {name: purpose for purpose, names in rows for name in re.findall(r"\w+", names)}
    assert listed == {name: purpose for name, (purpose, _) in PHRASES.items() if purpose != "acknowledge"}


@pytest.mark.django_db
def test_a_loaded_playbook_is_checked_by_its_name(playbook, capsys):
    """It may have been activated by a release whose check was less strict."""
    activate(checked(WORKSHOP), edited("refund {deposit}?", "refund {depost}?"))
    with pytest.raises(SystemExit):
        call_command("playbook", "check", "workshop")
    assert capsys.readouterr().err == MISSPELT.replace(".yaml", "")
    with pytest.raises(CommandError, match="neither a file nor a loaded playbook"):
        call_command("playbook", "check", "bakery")
