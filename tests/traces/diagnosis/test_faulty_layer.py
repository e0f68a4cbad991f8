from dataclasses import replace

import pytest

from bench.diagnosis.exercises import controls, every_fault
from bench.diagnosis.grades import grade
from bench.diagnosis.scripts import CHINESE, ENGLISH
from tests.traces import scenarios
from tests.world import ADA
from traces.diagnosis import decision
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.layers import ARTICLE_LAYERS, Layer
from traces.diagnosis.queries import SentenceRecords
from turns.core.contracts.events import Inform
from turns.core.engine import merge
from turns.pipeline import intake
from turns.store import commit as store_commit

pytestmark = pytest.mark.any_database


def diagnosed(chat, words, answers=None):
    message, chain = scenarios.chain_of(chat, words)
    return diagnose(SentenceRecords(message, chain.index), answers or {})


def test_the_drills_cover_every_layer():
    assert {exercise.layer for exercise in every_fault(ENGLISH)} == set(Layer) - set(ARTICLE_LAYERS)


@pytest.mark.parametrize("script", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_the_layer_with_the_injected_fault_is_named_and_a_correct_run_passes(transactional_db, script):
    exercises = [*every_fault(script), *controls(script)]

    assert {x.name: grade(x, script).named for x in exercises} == {x.name: x.layer for x in exercises}


@pytest.mark.parametrize("scenario", [each for each in scenarios.ALL if each is not scenarios.parked])
def test_no_cross_check_fails_or_crashes_on_a_correct_run(world, scenario):
    for message in scenarios.messages(scenario(world)):
        for index in {sentence.part: n for n, sentence in enumerate(message.sentences)}.values():
            found = diagnose(SentenceRecords(message, index), {})
            checks = [check for result in found.layers for check in result.checks]
            assert [x for x in checks if x.result in ("differs", "doubt") or "It failed with" in x.note] == []


def test_a_checked_value_that_changes_on_its_way_into_an_event_is_a_fault_of_merge(world, monkeypatch):
    original = intake.events_for_message

    def mishear(*given):
        taken = original(*given)
        spoiled = [
            x.replace(value="400.00") if getattr(x, "slot", "") == "amount" else x for x in taken.events
        ]
        return replace(taken, events=spoiled)

    monkeypatch.setattr(intake, "events_for_message", mishear)
    chat = world.chat()
    chat.say(f"Refund $40 on W1000003, {ADA}")

    found = diagnosed(chat, "Shall I refund $400.00")
    assert found.layer is Layer.MERGE
    assert [(x.stored, x.found) for x in found.evidence] == [
        (("The customer gave “400.00” for amount.",), ("The customer gave “40.00” for amount.",))
    ]


def test_a_state_that_is_not_the_fold_of_its_events_is_a_fault_of_merge(monkeypatch, world):
    chat = world.chat()
    extra = Inform(scope="r1", slot="amount", value="400.00", evidence=("1.1",))
    with monkeypatch.context() as patch:
        patch.setattr(
            store_commit, "next_version", lambda base, events: merge.next_version(base, [*events, extra])
        )
        chat.say("Refund $40 on W1000003")
    chat.say(ADA)
    monkeypatch.setattr("tests.world.first_mismatch", lambda conversation: None)

    assert diagnosed(chat, "Shall I refund $400.00").layer is Layer.MERGE


def test_a_layer_that_nobody_could_judge_is_not_cleared(world):
    chat, answers = scenarios.blocked(world), {}
    while question := (found := diagnosed(chat, "can't cancel", answers)).question:
        answers[question.key] = None if question.layer is Layer.EXECUTION else True

    assert found.layer is None
    assert [result.layer for result in found.unjudged] == [Layer.EXECUTION]


def test_a_cross_check_that_crashes_is_shown_as_unchecked(world, monkeypatch):
    chat = scenarios.blocked(world)
    monkeypatch.setattr(decision, "decide", scenarios.throw)

    policy = next(x for x in diagnosed(chat, "can't cancel").layers if x.layer is Layer.POLICY)
    assert (policy.checks[0].result, policy.status) == ("unchecked", "unjudged")
