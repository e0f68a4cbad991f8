import json

import pytest

from bench.extraction.__main__ import accepted, claimed, without_model
from bench.extraction.cases import load_cases, score
from bench.extraction.model import readings
from tests.adapters.llm.scripted_server import ScriptedServer, found
from turns.adapters.llm import from_environment

SLOT = {
    "name": "visit_date",
    "description": "Day of the visit",
    "is_categorical": False,
    "possible_values": [],
}
ROWS = [("Make it March 5th", "2019-03-05"), ("March 6th", "2019-03-07"), ("whenever", "2019-03-08")]


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "schemas_en.json").write_text(json.dumps({"Visits": {"slots": [SLOT]}}))
    rows = [
        {
            "id": text,
            "service": "Visits",
            "text": text,
            "informs": [{"slot": "visit_date", "surface": None, "canonical": day}],
        }
        for text, day in ROWS
    ]
    (tmp_path / "extraction_en.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return load_cases(tmp_path, "en")


def test_a_wrong_value_costs_precision_and_a_missed_one_recall(cases):
    result = score((case, accepted(case, without_model(case))) for case in cases)
    assert (result.precision.hits, result.precision.total) == (1, 2)
    assert (result.figures.hits, result.figures.total) == (1, 3)


def test_a_model_is_scored_on_both_sides_of_the_check_and_asked_only_once(cases, tmp_path):
    calls = []

    def script(request):
        calls.append(request)
        return found(("March 5th", "gives_visit_date", "March 5th"))

    with ScriptedServer(script) as server:
        models = from_environment(
            {"WARRANT_MODEL": "scripted", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "key"}
        )
        first = list(readings(models, "scripted", cases, tmp_path / "cache.jsonl"))
        again = list(readings(models, "scripted", cases, tmp_path / "cache.jsonl"))
    assert len(calls) == len(cases)
    assert again == first
    assert score((case, claimed(case, each)) for case, each in first).precision.total == 3
    assert score((case, accepted(case, each)) for case, each in first).precision.total == 1
