"""A write is applied once, despite crashes, timeouts and concurrent conversations."""

from datetime import timedelta
from itertools import pairwise

import pytest

from console.demo.backends import Response, serve
from console.demo.examples import example_source
from tests.pipeline.steps import (
    InterceptedTools,
    awaiting,
    confirm,
    die,
    die_in,
    events,
    intended,
    job,
    refund,
    refunded,
    times_said,
)
from tests.world import SAM
from turns.adapters.tools import HttpTools
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Restored, Settlement, WriteOutcome
from turns.pipeline.jobs.leases import LEASE
from turns.store.models import Job, Pause

DONE, UNSURE, STUCK, FAILED = (
    "I have refunded",
    "still confirming",
    "colleague will look",
    "did not go through",
)


def reported(chat):
    """The outcomes of the write that the customer was told, in order."""
    return [words for reply in chat.replies for words in (DONE, UNSURE, STUCK, FAILED) if words in reply]


def describe_writes(world, description):
    world.load(example_source("retail").replace("deduplicates: true", description))


def hang_writes(world):
    """Writes reach the shop and hang there. Returns them, each with a way to let it land."""
    held = []

    def around(request, proceed):
        if not request.is_write:
            return proceed()
        held.append((request, proceed))
        return None

    world.around = around
    return held


def settle(chat, happened):
    return chat.act(Settlement(key=chat.attempts[0].key, happened=happened, grounds="statement", by=SAM))


def test_the_intent_and_its_key_are_committed_before_anything_is_sent(world):
    chat = intended(world)
    [attempt] = chat.attempts
    assert (attempt.status, attempt.started_at, world.shop.write_requests) == ("pending", None, 0)

    world.settle()
    assert [effect.key for effect in world.shop.ledger] == [attempt.key]


def test_a_write_uses_up_its_confirmation(world):
    chat = refund(world)
    chat.post("yes")
    chat.say("yes", "yes")
    assert refunded(world) == [200]


def test_trying_again_after_a_failure_is_a_new_intent_with_a_new_yes(world):
    world.around = lambda request, proceed: Response(422, {"error": "no"}) if request.is_write else proceed()
    chat = refund(world)
    chat.say("yes")
    world.wait(hours=1)
    assert (reported(chat), world.shop.write_requests) == ([FAILED], 1)

    world.around = lambda request, proceed: proceed()
    chat.say("refund $200 on order W1000003")
    assert refunded(world) == []
    chat.say("yes")
    assert len({attempt.key for attempt in chat.attempts}) == 2
    assert refunded(world) == [200]


@pytest.mark.parametrize("deduplicates", [True, False])
def test_a_worker_that_dies_after_the_shop_commits_leaves_one_refund(world, deduplicates):
    describe_writes(world, f"deduplicates: {str(deduplicates).lower()}")
    with serve(world.store, deduplicates=deduplicates) as shop:
        tools = HttpTools({"WARRANT_CONNECTION_SHOP_URL": shop.url})
        world.swap(tools=InterceptedTools(tools, lambda send: die(send())))
        chat = intended(world)
        die_in(world, job(chat, "write"))

        world.wait(seconds=LEASE.total_seconds())
        assert (chat.attempts[0].status, reported(chat)) == ("unknown", [UNSURE])
        world.wait(minutes=1)
        tools.close()

    assert (len(shop.ledger), shop.write_requests, reported(chat)) == (1, 1, [UNSURE, DONE])
    assert events(chat, "settle")[0].status == "success"


@pytest.mark.parametrize("stalls", ["before sending", "after sending"])
def test_a_call_that_outlives_its_lease_makes_one_refund(world, stalls):
    def slowly(send):
        answer = send() if stalls == "after sending" else None
        world.wait(minutes=1)
        return answer or send()

    chat = intended(world)
    world.swap(tools=InterceptedTools(world.tools, slowly))
    world.settle()

    assert (refunded(world), reported(chat)) == ([200], [UNSURE, DONE])
    assert chat.traces[-1].reason == "ALREADY_SETTLED"


def test_a_rejected_first_send_does_not_settle_a_write_that_was_resent(world):
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(seconds=5)
    [attempt] = chat.attempts
    turned_away = Observation(tool=attempt.tool, arguments={}, status="failure", key=attempt.key)

    chat.act(WriteOutcome(observation=turned_away))
    held[-1][1]()
    world.wait(minutes=1)

    assert (refunded(world), reported(chat)) == ([200], [UNSURE, DONE])


def test_a_timed_out_refund_that_is_not_found_and_then_lands_was_unknown_meanwhile(world):
    describe_writes(world, "deduplicates: false")
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(minutes=1)
    assert (chat.attempts[0].status, reported(chat)) == ("unknown", [UNSURE])
    assert chat.attempts[0].tries > 3

    [(_, land)] = held
    land()
    world.wait(minutes=2)
    assert (refunded(world), reported(chat)) == ([200], [UNSURE, DONE])


def test_resends_carry_the_same_key_back_off_and_stop_when_a_person_is_asked(world):
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    sent = len(held)
    world.wait(hours=3)

    times = [event.next_try for event in events(chat, "outcome_unknown")]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert gaps == sorted(gaps)
    assert gaps[0] < gaps[-1]
    assert 1 < sent == len(held)
    assert {request.key for request, _ in held} == {chat.attempts[0].key}
    assert reported(chat) == [UNSURE, STUCK]


def test_nothing_is_resent_once_the_shop_may_have_forgotten_the_key(world):
    describe_writes(world, "deduplicates: true\n    remembers: 1m")
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.time += timedelta(minutes=1)
    world.wait(minutes=10)
    assert len(held) == 1


def test_a_write_that_can_be_neither_looked_up_nor_resent_goes_straight_to_a_person(world):
    describe_writes(world, "http: {lookup: none}")
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(days=1)
    assert (len(held), reported(chat)) == (1, [STUCK])

    assert settle(chat, happened=True) is None
    assert settle(chat, happened=False) == "ALREADY_SETTLED"
    assert times_said(chat, "went through") == 1


def test_a_person_cannot_settle_while_a_resend_may_be_on_its_way(world):
    chat = refund(world)
    hang_writes(world)
    chat.say("yes")
    assert settle(chat, happened=False) == "STILL_BEING_CHECKED"


@pytest.mark.parametrize("lookup_under_way", [False, True])
def test_a_late_success_that_contradicts_a_person_is_raised(world, lookup_under_way):
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    chat.post(Settlement(key=chat.attempts[0].key, happened=False, grounds="statement", by=SAM))
    if lookup_under_way:
        world.time = job(chat, "resolve").due_at
        world.run(job(chat, "resolve"))
    world.settle()
    assert reported(chat) == [UNSURE, STUCK, FAILED]

    held[0][1]()
    world.wait(minutes=30)

    [attempt] = chat.attempts
    assert (attempt.contradicted, attempt.status) == (True, "success")
    assert chat.state.control_reason == "SETTLEMENT_CONTRADICTED"


def test_too_late_to_change_is_not_said_once_the_result_is_known(world):
    chat = intended(world)

    def meanwhile(send):
        chat.post("never mind")
        return send()

    world.swap(tools=InterceptedTools(world.tools, meanwhile))
    world.run(job(chat, "write"))
    chat.post("thanks")
    world.settle()

    assert reported(chat) == [DONE]
    assert times_said(chat, "don't have its result") == 0


def test_a_withdrawal_accepted_before_the_write_starts_stops_it(world):
    chat = intended(world)
    chat.post("never mind")
    world.run(job(chat, "write"))
    world.wait(minutes=1)
    assert (world.shop.write_requests, chat.requests[0].lifecycle) == (0, "withdrawn")


def test_a_paused_write_waits_and_is_read_again_before_it_goes(world):
    pause = Pause.objects.create(tool="issue_refund", reason="incident")
    chat = refund(world)
    assert "Nothing has been done yet" in chat.say("yes")
    world.time += timedelta(minutes=10)
    world.store.call("issue_refund", {"order_id": "#W1000003", "amount": 400})
    pause.delete()
    world.wait(seconds=5)

    assert world.shop.write_requests == 0
    assert [record.status for record in chat.approvals] == ["pending"]


@pytest.mark.parametrize(("words", "refunds"), [("never mind", []), ("thanks", [200])])
def test_messages_sent_during_a_pause_are_read_before_the_write_starts(world, words, refunds):
    pause = Pause.objects.create(tool="issue_refund", reason="incident")
    chat = refund(world)
    chat.say("yes")
    world.time += timedelta(minutes=1)
    chat.post(words)
    pause.delete()
    world.run(job(chat, "write"))
    world.wait(minutes=1)

    assert refunded(world) == refunds


def test_after_a_restore_an_unstarted_intent_counts_as_unknown(world):
    describe_writes(world, "deduplicates: false")
    chat = intended(world)
    chat.act(Restored())
    world.wait(minutes=1)
    assert (chat.attempts[0].status, world.shop.write_requests) == ("unknown", 0)


@pytest.mark.parametrize("together", [True, False])
def test_the_second_of_two_400_refunds_on_one_order_needs_approval(world, together):
    first, second = refund(world, 400), refund(world, 400)
    confirm(first)
    if not together:
        world.settle()
    confirm(second)
    assert len(second.attempts) == together
    world.wait(seconds=5)

    assert refunded(world) == [400]
    [waiting] = [chat for chat in (first, second) if chat.approvals]
    waiting.decide()
    assert refunded(world) == [400, 400]


def test_an_unknown_write_holds_its_order_against_other_conversations(world):
    describe_writes(world, "deduplicates: false")
    first, second = refund(world, 100), refund(world, 50)
    held = hang_writes(world)
    first.say("yes")
    second.say("yes")
    world.wait(seconds=20)
    assert len(held) == 1
    assert times_said(second, "has to wait") == 1

    world.around = lambda request, proceed: proceed()
    held[0][1]()
    world.wait(minutes=1)
    assert refunded(world) == [100, 50]
    assert not Job.objects.exists()


def test_a_summary_that_another_conversation_made_untrue_is_confirmed_again(world):
    chat = world.chat()
    assert "$89.50" in chat.say("cancel W1000002, ordered by mistake, ada.park@example.com")
    refund(world, 30, "W1000002").say("yes")

    reply = chat.say("yes")
    assert [effect.tool for effect in world.shop.ledger] == ["issue_refund"]
    assert "refund $59.50?" in reply


def test_an_approval_is_cancelled_when_the_running_total_has_grown(world):
    chat = awaiting(world, 600)
    refund(world, 100).say("yes")
    chat.decide()

    assert [record.status for record in chat.approvals] == ["superseded", "pending"]
    assert refunded(world) == [100]
