"""Whatever was recorded, nothing differs under the version that it was recorded under."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest

from bench.simulation.faults import OTHER_FAULTS
from bench.simulation.run import simulate
from console.demo.samples import play_samples
from tests.pipeline.steps import awaiting, intended
from tests.traces.replay.scenarios import SCENARIOS, the_validator_throws
from tests.traces.replay.steps import assert_everything_replays_exactly, candidate, edited
from tests.world import ADA
from traces.cases.export import make_case
from traces.replay import replay, summarise
from turns.core.engine.decide import decide
from turns.pipeline.restore import after_restore


@pytest.mark.parametrize("name", SCENARIOS)
def test_it_replays_exactly_and_makes_a_case_that_passes(world, name):
    chat = SCENARIOS[name](world)
    assert_everything_replays_exactly()
    made = make_case(chat.id, chat.traces[-1].turn)
    assert made.result.passed, f"{made.source}\n{made.result.details}"
    assert not [
        word
        for word in (ADA, "ada_park", "Park", "94110", "Wilhelmina", "13800138000", "sam")
        if word in made.source
    ]


def test_a_validator_that_threw_throws_again(world):
    the_validator_throws(world)
    assert "withhold" in assert_everything_replays_exactly()


def test_a_restore_replays(world):
    intended(world)
    after_restore(world.ports)
    world.settle()
    assert "restored" in assert_everything_replays_exactly()


def test_a_deadline_is_counted_from_the_clock_that_the_engine_saw(world):
    ticks = count()
    world.swap(now=lambda: world.time + timedelta(microseconds=next(ticks)))
    world.run = lambda job, run=world.run: (
        run(job),
        setattr(world, "time", world.time + timedelta(seconds=1)),
    )
    chat = world.chat()
    for text in (f"refund $700 on order W1000003, {ADA}", "yes"):
        chat.post(text)
        world.wait(seconds=5)
        assert chat.replies
    assert "propose" in assert_everything_replays_exactly()


def test_a_conversation_that_moved_between_versions(world):
    world.load(edited())
    chat = world.chat()
    chat.say(f"refund $5 on order W1000002, {ADA}", "yes")
    world.load(edited(("What is the order number?", "Which order is it?"), ("Shall I", "May I")))
    assert "Which order is it?" in chat.say("I want a refund")
    assert "adopt_playbook" in assert_everything_replays_exactly()
    assert summarise(replay(candidate())).differing == 1


def test_a_record_that_a_fault_made_is_not_blamed_on_the_candidate(world):
    world.load(edited())
    lenient = candidate(("total > 500", "total > 900"))
    awaiting(world)
    world.swap(decide=lambda context: decide(replace(context, playbook=lenient)))
    assert "I have refunded" in world.chat().say(f"refund $700 on W1000003, {ADA}", "yes")
    summary = summarise(replay(candidate()))
    assert summary.headline == "0 of 1 conversation differs."
    assert "1 conversation could not be replayed: it differs even under its own version" in summary.notes[0]


def test_the_samples_of_the_demo(transactional_db, world, support, support2, supervisor):
    play_samples(world.ports)
    assert {"decision", "correction", "outcome"} <= assert_everything_replays_exactly()


@pytest.mark.django_db(transaction=True)
def test_a_simulation_with_faults():
    simulate(0, {OTHER_FAULTS: 0.3, "erasure": 0, "burst": 5}, steps=50)
    assert {"drop_draft", "settle"} <= assert_everything_replays_exactly()
