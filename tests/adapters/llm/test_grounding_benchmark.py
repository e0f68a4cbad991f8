import json

import pytest

from bench.grounding.samples import Sample, read_contexts, write_prompts
from bench.grounding.score import ask_for_the_rest, score
from console.demo.examples import example_source
from tests.adapters.llm.samples import NEW, TODAY
from tests.adapters.llm.scripted_server import ScriptedServer, found, in_turn
from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.settings import read_settings
from turns.adapters.llm.transport import Transport

ANSWER = found(("Refund", "wants_refund"), ("$20", "gives_amount", "200"))


@pytest.fixture
def contexts(tmp_path):
    sample = Sample(text="Refund $20", state=NEW, recent=(), today=TODAY)
    write_prompts(tmp_path, [sample], example_source("retail"))
    return read_contexts(tmp_path)


def test_a_rejection_counts_against_grounding_until_it_is_judged_wrong(tmp_path, contexts):
    (tmp_path / "answers.jsonl").write_text(json.dumps({"id": 1, **ANSWER}))
    unjudged = score(tmp_path, contexts)
    [name] = unjudged.unjudged
    (tmp_path / "verdicts.txt").write_text(f"{name} wrong  # it was 20\n")
    assert (unjudged.rate.share, score(tmp_path, contexts).rate.share) == (0.5, 0)


def test_a_model_gets_the_written_prompts_once(tmp_path, contexts):
    with ScriptedServer(in_turn(ANSWER)) as server:
        settings = read_settings(server.environment)
        for _ in range(2):
            ask_for_the_rest(tmp_path, contexts, ModelClient(settings, Transport(settings).post, print))
    [request] = server.requests
    assert request.question + "\n" == (tmp_path / "questions" / "001.txt").read_text("utf-8")
    assert request.body["messages"][0]["content"] in (tmp_path / "instructions.txt").read_text("utf-8")
    assert score(tmp_path, contexts).accepted == 1


@pytest.mark.parametrize(("line", "why"), [("{", "answers.jsonl:1"), ('{"id": 1}', "Answer 001")])
def test_a_malformed_answer_is_named(tmp_path, contexts, line, why):
    (tmp_path / "answers.jsonl").write_text(line)
    with pytest.raises(ValueError, match=why):
        score(tmp_path, contexts)
