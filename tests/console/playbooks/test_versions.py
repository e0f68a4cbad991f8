import io

from django.core.management import call_command

from tests.console.conversations.pages import words
from tests.console.playbooks.pages import COUNTER, STRICTER, url
from turns.core.playbook.schema import playbook_schema
from turns.store.models import ActivePlaybook


def test_a_version_loaded_on_the_command_line_is_in_the_history(drafter, tmp_path):
    (tmp_path / "counter.yaml").write_text(STRICTER)
    for _ in range(2):
        call_command(
            "playbook", "load", tmp_path / "counter.yaml", stdout=io.StringIO(), stderr=io.StringIO()
        )
    page = words(drafter.get(url("playbook")))
    assert "Version 2 Active Activated by (command line)" in page
    assert page.count("Activated by") == 2


def test_any_two_versions_are_compared_and_markup_stays_text(world, drafter):
    world.load(STRICTER)
    world.load(STRICTER + "# <script>alert(1)</script>\n")
    page = drafter.get(url("compare"), {"from": "v1", "to": "v3"})
    assert "<del>100</del>" in page.text
    assert "<ins>20</ins>" in page.text
    assert "&lt;script&gt;" in page.text
    assert "<script>alert" not in page.text + drafter.get(url("text", "v3")).text
    assert drafter.get(url("compare"), {"from": "v1", "to": "v" + "9" * 30}).status_code == 404


def test_a_change_that_cannot_be_seen_is_spelt_out(world, drafter):
    world.load(COUNTER.replace("large refund", "large\u202e refund"))
    assert "<ins>⟨U+202E⟩</ins>" in drafter.get(url("compare"), {"from": "v1", "to": "v2"}).text


def test_a_download_is_the_stored_text(drafter):
    answer = drafter.get(url("download", "v1"))
    assert answer.content == COUNTER.encode()
    assert answer["Content-Disposition"] == 'attachment; filename="counter-v1.yaml"'


def test_a_playbook_that_is_stored_but_not_active_can_be_read_tried_and_edited(drafter):
    ActivePlaybook.objects.filter(name="counter").delete()
    assert "counter Not active" in words(drafter.get("/playbooks/"))
    assert "No version is active" in words(drafter.get(url("playbook")))
    for address in (url("text", "v1"), url("dry_run", "v1"), url("review", "v1"), url("draft")):
        assert drafter.get(address).status_code == 200


def test_the_schema_is_open_to_editors(client):
    answer = client.get("/playbooks/schema.json")
    assert answer.json() == playbook_schema()
    assert answer["Access-Control-Allow-Origin"] == "*"
