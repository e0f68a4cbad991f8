from dataclasses import replace

import pytest

from console.demo.drills.catalogue import controls, every_fault
from console.demo.drills.grades import grade
from console.demo.drills.scripts import CHINESE, ENGLISH
from tests.traces import scenes
from tests.world import ADA
from traces.diagnosis import decision
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Case
from turns.core.contracts.events import Inform
from turns.core.engine import merge
from turns.pipeline import commit
from turns.store import commit as store_commit

pytestmark = pytest.mark.any_database


def diagnosed(chat, words, answers=None):
    message, chain = scenes.chain_of(chat, words)
    return diagnose(Case(message, chain.index), answers or {})


def test_the_drills_cover_every_layer():
    assert {exercise.layer for exercise in every_fault(ENGLISH)} == set(Layer)


@pytest.mark.parametrize("script", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_the_planted_layer_is_named_and_an_honest_run_is_cleared(transactional_db, script):
    exercises = [*every_fault(script), *controls(script)]

    assert {x.name: grade(x, script).named for x in exercises} == {x.name: x.layer for x in exercises}


@pytest.mark.parametrize("scene", [each for each in scenes.ALL if each is not scenes.parked])
def test_no_cross_check_accuses_a_sound_run_or_breaks_off(world, scene):
    for message in scenes.messages(scene(world)):
        for index in {sentence.part: n for n, sentence in enumerate(message.sentences)}.values():
            found = diagnose(Case(message, index), {})
            checks = [check for standing in found.standings for check in standing.checks]
            assert [x for x in checks if x.result in ("differs", "doubt") or "It failed with" in x.says] == []


def test_a_checked_value_that_changes_on_its_way_into_an_event_is_a_fault_of_merge(world, monkeypatch):
    hear = commit.hear

    def mishear(*given):
        taken = hear(*given)
        spoiled = [
            x.replace(value="400.00") if getattr(x, "slot", "") == "amount" else x for x in taken.events
        ]
        return replace(taken, events=spoiled)

    monkeypatch.setattr(commit, "hear", mishear)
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
    chat, answers = scenes.blocked(world), {}
    while question := (found := diagnosed(chat, "can't cancel", answers)).question:
        answers[question.key] = None if question.layer is Layer.EXECUTION else True

    assert found.layer is None
    assert [standing.layer for standing in found.unjudged] == [Layer.EXECUTION]


def test_a_cross_check_that_crashes_is_shown_as_unchecked(world, monkeypatch):
    chat = scenes.blocked(world)
    monkeypatch.setattr(decision, "decide", scenes.throw)

    policy = next(x for x in diagnosed(chat, "can't cancel").standings if x.layer is Layer.POLICY)
    assert (policy.checks[0].result, policy.status) == ("unchecked", "unjudged")
