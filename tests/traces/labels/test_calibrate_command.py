import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from bench.judge.__main__ import ROWS
from console.demo.examples import example_source
from tests.adapters.llm.scripted_server import Reply, in_turn, verdict
from tests.console.conversations.pages import words
from tests.traces.labels.scenarios import DRIFT, lead, lead_with_summary
from tests.world import LEE
from traces.labels.calibration import rows_of
from traces.labels.models import Output
from traces.labels.queue import label
from turns.adapters.llm.judge_accuracy import read_rows
from turns.store.models import AuditEntry, Calibration

ROW = {"goal": "Sum up.", "language": "zh", "material": {}, "output": "要电脑", "serves_goal": True}


def calibrate(*arguments):
    call_command("calibrate", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


def give_labels(world, good, bad):
    ports = world.ports
    for number in range(good + bad):
        lead_with_summary(world, f"{'要电脑' if number < good else DRIFT} {number}")
        label(Output.objects.latest("id"), number < good, LEE)
    world.ports = ports


def summary_of(chat):
    (output,) = chat.requests[0].outputs.values()
    return output.values["summary"], output.problem


def test_labels_and_a_good_result_let_only_that_judge_block(world, model, signed_in, engineer, monkeypatch):
    client = signed_in(engineer)
    give_labels(world, 25, 5)
    model.answers["summary"] = DRIFT
    assert summary_of(lead(world)) == (DRIFT, None)
    assert "only records Label outputs It has not been measured" in words(client.get("/judge/"))

    said = calibrate()
    assert "agreed with 30 of 30 labels (100.0%)" in said
    assert "On leads the judge now blocks. It met the bar of 90%" in said
    assert summary_of(lead(world)) == ("上海的客户，需求是一批办公电脑。", "OFF_TOPIC")
    page = words(client.get("/judge/"))
    assert "The judge blocks" in page
    assert "Passed 25 of 25 good outputs, and caught 5 of 5 bad ones." in page
    assert AuditEntry.objects.get(act="calibration").detail == "30/30"

    monkeypatch.setenv("WARRANT_MODEL", "newer")
    assert "only records Label outputs The model or its prompt has changed" in words(client.get("/judge/"))


def test_a_missing_verdict_counts_as_wrong_and_few_labels_unlock_nothing(world, server):
    give_labels(world, 2, 1)
    server.script = in_turn(verdict(), Reply(status=404), verdict())
    said = calibrate("leads")
    assert "It passed 1 of 2 good outputs and caught 0 of 1 bad ones. 1 got no verdict" in said
    assert "only records. It was measured on fewer than 30 labels." in said


def test_an_outage_records_nothing(world, server):
    give_labels(world, 1, 0)
    server.script = in_turn(Reply(status=401))
    with pytest.raises(CommandError, match=r"gives no verdicts.*OPENAI_API_KEY"):
        calibrate()
    assert not Calibration.objects.exists()


def test_rows_from_a_file_are_measured_and_never_recorded(db, server, tmp_path):
    rows = [ROW | {"id": 7}, ROW | {"output": {"summary": DRIFT}, "serves_goal": False}] * 2
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows) + "\n", "utf-8-sig", newline="\r\n")
    assert "agreed with 4 of 4" in calibrate("--file", path)
    assert not Calibration.objects.exists()
    assert "serves_goal" not in server.requests[0].text


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (None, "cannot be read: No such file"),
        (b"\n", "holds no rows"),
        (json.dumps(ROW).encode("utf-16"), "is not UTF-8"),
        (json.dumps(ROW).encode() + b"\n{oops", "line 2: Invalid JSON"),
        (json.dumps(ROW | {"serves_goal": "perhaps"}).encode(), "line 1: serves_goal: "),
    ],
)
def test_a_bad_file_is_refused_before_any_call(server, tmp_path, content, saying):
    if content:
        (tmp_path / "rows").write_bytes(content)
    with pytest.raises(CommandError, match=saying):
        calibrate("--file", tmp_path / "rows")
    assert server.requests == []


def test_what_is_missing_is_named(world, server, monkeypatch):
    with pytest.raises(CommandError, match="No output has a label yet"):
        calibrate()
    with pytest.raises(CommandError, match="no playbook named 'lead'"):
        calibrate("lead")
    monkeypatch.delenv("WARRANT_MODEL")
    with pytest.raises(CommandError, match="set WARRANT_MODEL"):
        calibrate()


def test_the_benchmarks_rows_cover_each_fault_in_each_language_and_kind():
    rows = read_rows(ROWS)
    assert len(rows) >= 30
    assert len({(row.language, row.kind, row.fault) for row in rows}) == 2 * 2 * 4
    assert all(row.serves_goal is (row.fault is None) for row in rows)


def test_personal_values_are_sent_as_numbers_that_keep_them_apart(world):
    world.load(example_source("leads").replace("with: {need: need", "with: {phone: phone, need: need"))
    lead_with_summary(world, "要电脑")
    label(Output.objects.get(), True, LEE)
    [row] = rows_of("leads")
    assert row.material["phone"] == "[private 1]"
    assert "13800138000" not in row.model_dump_json()
