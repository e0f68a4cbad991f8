"""What a turn records, when it succeeds and when it fails."""

from types import SimpleNamespace

import pytest
from django.db import connection

from console.demo.examples import example_source
from tests.pipeline.steps import awaiting, die, die_in, intended, job, refund, refunded, times_said
from tests.world import ADA, SAM
from turns.core.contracts.actions import Read
from turns.core.contracts.inputs import Decision
from turns.core.engine.decide import PassResult, decide
from turns.core.engine.invariants import check_action
from turns.pipeline.run import MAX_TRIES
from turns.pipeline.wait import refusal_of, trace_of
from turns.store import commit
from turns.store.models import AttemptRecord, EvidenceRecord, Job, Version
from turns.store.queries import evidence_by_id


def poison(context):
    raise RuntimeError("poison")


def test_every_stage_leaves_its_artifacts(world):
    chat = refund(world)
    [trace] = chat.traces
    stages = trace.stages

    assert (trace.result, trace.base_version, trace.version) == ("committed", 0, 1)
    assert stages.warrant
    assert stages.playbook == chat.state.playbook
    assert len(stages.extraction.events) == len(stages.understanding.signals) == 4
    assert [step.action.type for step in stages.passes] == ["read", "read", "reply"]
    assert {verdict.verdict for verdict in stages.passes[-1].verdicts} == {"PASS"}
    assert stages.passes[-1].events[1] == len(Version.objects.get(number=1).events) - 1
    assert [attempt.passed for attempt in stages.tries] == [True]
    read = evidence_by_id(chat.id, [stages.passes[1].observed]).popitem()[1].observation
    assert (read.tool, read.arguments, read.result["status"]) == (
        "get_order_details",
        {"order_id": "#W1000003"},
        "delivered",
    )


def test_a_success_rests_on_its_own_receipt_confirmation_and_vote(world):
    chat = awaiting(world)
    chat.decide()
    part = chat.traces[-1].stages.spoken[0].parts[0]
    receipt = part.receipt
    found = evidence_by_id(chat.id, [receipt.evidence, receipt.confirmation, *receipt.votes])

    observation = found[receipt.evidence].observation
    assert (observation.status, observation.key) == ("success", world.shop.ledger[0].key)
    assert (found[receipt.confirmation].quote, found[receipt.votes[0]].kind) == ("yes", "decision")
    sources = {fact.key: fact.source for fact in part.facts}
    assert (sources["amount"], sources["refund.refund_id"]) == ("committed_state", "observation")


def test_doing_nothing_has_a_reason_on_record(world):
    chat = world.chat()
    chat.say(f"cancel W1000003, {ADA}")
    blocked = chat.traces[-1].stages.passes[-1].verdicts[-1]
    assert (blocked.verdict, blocked.conditions[0].saw) == ("BLOCK", {"order.status": "delivered"})

    chat.take_over()
    chat.say("hello?")
    assert chat.traces[-1].reason == "PERSON_IN_CONTROL"


def test_no_tool_or_model_is_called_inside_a_transaction(transactional_db, world):
    calls = []

    def watched(name, port):
        return lambda *given: calls.append((name, connection.in_atomic_block)) or port(*given)

    tools = {name: watched(name, getattr(world.tools, name)) for name in ("call", "resend", "look_up")}
    models = {name: watched(name, getattr(world.ports, name)) for name in ("read", "render", "wake")}
    world.swap(tools=SimpleNamespace(**tools), **models)
    world.around = lambda request, proceed: None if request.is_write else proceed()
    refund(world).say("yes")
    world.wait(seconds=10)

    assert set(calls) == {(name, False) for name in (*tools, *models)}


def test_a_broker_that_is_down_fails_no_input(transactional_db, world):
    world.swap(wake=poison)
    chat = refund(world)
    chat.say("yes")
    assert refunded(world) == [200]
    assert "crashed" not in [trace.result for trace in chat.traces]


def test_a_commit_that_breaks_off_leaves_nothing_of_itself(world, monkeypatch):
    chat = refund(world)
    evidence = EvidenceRecord.objects.count()
    chat.post("yes")
    with monkeypatch.context() as patch:
        patch.setattr(commit, "_write_messages", die)
        die_in(world, job(chat, "work"))

    assert (chat.state.version, len(chat.traces), chat.attempts) == (1, 1, [])
    assert (EvidenceRecord.objects.count(), [row.kind for row in Job.objects.all()]) == (evidence, ["work"])
    world.wait(minutes=1)
    assert refunded(world) == [200]


def test_a_poisoned_input_is_parked_with_its_crashes_on_record_and_the_next_is_worked(world):
    world.swap(decide=lambda context: poison(context) if context.input == 1 else decide(context))
    chat = world.chat()
    poisoned, following = chat.post("cancel my order"), chat.post("hello?")
    world.wait(minutes=1)

    assert [trace.result for trace in chat.traces] == [*["crashed"] * MAX_TRIES, "parked", "committed"]
    crash = chat.traces[0].stages
    assert "RuntimeError: poison" in crash.error
    assert "open" in [event.type for event in crash.lost_events]
    assert (refusal_of(trace_of(poisoned)).code, refusal_of(trace_of(following))) == ("INPUT_PARKED", None)
    assert (chat.state.control, times_said(chat, "A colleague will take over")) == ("person", 1)


def test_an_input_that_kills_its_workers_is_parked(world):
    world.swap(read=die)
    chat = world.chat()
    chat.post("cancel my order")
    for _ in range(MAX_TRIES):
        die_in(world, job(chat, "work"))
        world.time = job(chat, "work").leased_until
    world.settle()
    assert chat.state.control_reason == "INPUT_PARKED"


def test_a_parked_outcome_still_settles_its_write_and_is_told_later(world):
    chat = intended(world)
    world.swap(decide=poison)
    world.wait(minutes=1)
    assert AttemptRecord.objects.values_list("status", "holds_resource").get() == ("success", False)

    world.swap(decide=decide)
    chat.hand_back()
    assert times_said(chat, "I have refunded") == 1


def test_a_parked_message_stops_an_approved_write_that_has_not_started(world):
    chat = awaiting(world)
    chat.post(Decision(approval=chat.approvals[0].id, approve=True, by=SAM))
    world.run(job(chat, "work"))
    world.swap(read=lambda *given: 1 / 0)
    chat.post("stop, never mind")
    world.wait(minutes=1)
    assert (world.shop.write_requests, chat.approvals[0].status) == (0, "superseded")


@pytest.mark.parametrize("tool", ["issue_refund", "get_gift_cards"])
def test_a_policy_that_plans_a_read_of_a_write_or_of_an_unlisted_tool_is_refused(world, tool):
    def reckless(context):
        action = Read(base_version=0, reason="WHY_NOT", scope="r1", step=0, tool=tool, arguments={})
        return PassResult(context, action, violations=check_action(action, context))

    world.swap(decide=reckless, tools=SimpleNamespace(call=die))
    chat = world.chat()
    chat.post("cancel my order")
    world.wait(minutes=1)

    crashed, parked = chat.traces
    assert [found.invariant for found in crashed.stages.passes[0].violations] == [
        "only_listed_tools_are_called"
    ]
    assert parked.result == "parked"


def test_a_step_that_failed_names_its_reason_and_a_person_can_retry_it(world):
    world.around = lambda request, proceed: None
    chat = world.chat()
    assert "can't reach our records" in chat.say(f"where is W1000002? {ADA}")
    world.wait(minutes=5)
    [request] = chat.requests
    assert request.steps[:3] == ("done", "failed", "pending")
    assert (request.stop.step, request.stop.reason, chat.state.control) == (1, "TOOL_UNREACHABLE", "person")

    world.around = lambda request, proceed: proceed()
    chat.hand_back()
    assert "shows as pending" in chat.replies[-1]


def test_a_correction_is_a_new_version_and_the_old_one_reads_as_before(world):
    chat = refund(world)
    before = Version.objects.get(number=1).state_json
    assert chat.correct("amount", "lots", scope="r1") == "INVALID_CHANGE"
    assert chat.correct("amount", "150", scope="r1") is None

    assert Version.objects.get(number=1).state_json == before
    assert Version.objects.get(number=2).events[0].type == "correct"


def test_a_conversation_moves_to_a_newer_playbook_only_when_no_request_is_open(world):
    chat = refund(world)
    old = chat.state.playbook
    new = world.load(example_source("retail").replace("I have refunded", "We have refunded"))

    assert "I have refunded" in chat.say("yes")
    assert chat.state.playbook == old
    assert "We have refunded" in chat.say("refund $20 on W1000003", "yes")
    assert chat.state.playbook == chat.traces[-1].stages.playbook == new.id
