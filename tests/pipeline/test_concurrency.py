"""Inputs that arrive together, and workers that overlap."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from django.db import connection

from tests.pipeline.steps import (
    awaiting,
    confirm,
    events,
    intended,
    job,
    once,
    refund,
    refunded,
    times_said,
    values,
)
from tests.world import ADA, KIM, LEE, SAM
from turns.core.contracts.inputs import Change, Correction, Decision, Wake
from turns.pipeline.revoke_consent import revoke_and_hand_over
from turns.pipeline.run import MAX_DROPPED
from turns.pipeline.submit import BacklogError
from turns.pipeline.wait import refusal_of, trace_of
from turns.store.locks import locked
from turns.store.models import Message, Version

TUIKUAN = """
format: 1
name: tuikuan
language: zh
currency: CNY
slots:
  order_id: {type: id, label: 订单号, pattern: "W[0-9]{7}", ask: 请问您的订单号是多少？}
  amount: {type: money, label: 金额, ask: 请问您想退多少钱？}
tasks:
  refund:
    label: 退款
    examples: [我要退款]
    steps:
      - collect: [order_id, amount]
"""


def at_once(*calls):
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait(timeout=30)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_a_request_and_its_number_a_second_apart_get_one_reply_that_asks_for_neither(world):
    world.load(TUIKUAN)
    chat = world.chat("tuikuan")

    def a_second_later():
        world.time += timedelta(seconds=1)
        chat.post("W1000003")

    world.swap(render=once(a_second_later, world.ports.render))
    chat.say("我要退款")

    transcript = Message.objects.order_by("number").values_list("text", flat=True)
    assert list(transcript) == ["我要退款", "W1000003", "请问您想退多少钱？"]
    assert [trace.stages.fate for trace in chat.traces] == ["dropped", "sent"]


def test_a_dropped_drafts_parts_are_sent_even_if_the_next_input_is_refused(world):
    chat = world.chat()
    chat.post(f"where is W1000002? {ADA}")
    assert chat.correct("email", "ben.okafor@example.com", base_version=0) == "STALE_VERSION"
    assert times_said(chat, "shows as pending") == 1


def test_a_yes_sent_before_the_summary_was_handed_over_confirms_nothing(world):
    chat = world.chat()
    chat.post(f"refund $200 on order W1000003, {ADA}")
    world.settle()

    assert chat.act("yes") == "QUESTION_NOT_SEEN"
    assert world.shop.write_requests == 0
    assert chat.replies[-1] == "Shall I refund $200.00 on order #W1000003?"
    chat.say("yes")
    assert refunded(world) == [200]


def test_a_yes_to_the_old_summary_does_not_confirm_the_new_one(world):
    chat = refund(world, 200)
    chat.post("make it $300")
    chat.say("yes")
    assert (world.shop.write_requests, chat.requests[0].confirmation) == (0, None)


def test_a_steady_stream_of_messages_does_not_starve_replies(world):
    chat = world.chat()
    for _ in range(2 * MAX_DROPPED + 3):
        chat.post("how long do refunds take?")
    world.settle()

    cycle = ["dropped"] * MAX_DROPPED + ["sent"]
    assert [trace.stages.fate for trace in chat.traces] == [*cycle, *cycle, "sent"]


def test_a_steady_stream_of_messages_does_not_starve_a_write(world):
    chat = intended(world)
    render, turned_away = world.ports.render, []

    def with_one_always_waiting(*given):
        world.time += timedelta(seconds=1)
        if not refunded(world):
            try:
                chat.post("any news?")
            except BacklogError as error:
                turned_away.append(error)
        return render(*given)

    world.swap(render=with_one_always_waiting)
    chat.post("any news?")
    world.run(job(chat, "work"))
    world.settle()

    assert turned_away
    assert times_said(chat, "I have refunded") == 1


def test_a_stop_is_read_first_however_long_the_write_has_waited_for_a_worker(world):
    chat = intended(world)
    world.time += timedelta(minutes=1)
    chat.post("never mind")
    world.run(job(chat, "write"))
    world.wait(minutes=1)

    assert (world.shop.write_requests, times_said(chat, "won't go ahead")) == (0, 1)


def test_a_deadline_a_correction_and_a_message_from_one_version_lose_nothing(world):
    chat = awaiting(world)
    base = chat.state.version
    world.time = chat.approvals[0].expires_at
    change = Change(slot="amount", value="600", scope="r1")
    deadline = chat.post(Wake())
    correction = chat.post(Correction(base_version=base, reason="misheard", changes=(change,), by=LEE))
    chat.say("how long do refunds take?")

    assert Version.objects.get(number=base + 1).input == deadline.number
    refusal = refusal_of(trace_of(correction))
    assert (refusal.code, f"version {base + 1}" in refusal.why) == ("STALE_VERSION", True)
    assert values(chat.requests[0])["amount"] == "700.00"
    assert times_said(chat, "nobody was able to review") == times_said(chat, "5 to 7 business days") == 1


def test_a_worker_wrongly_thought_dead_finds_its_input_used_up_and_stops(world):
    chat = world.chat()
    world.swap(read=once(lambda: world.wait(minutes=1), world.ports.read))
    chat.say("cancel my order")

    won, lost = chat.traces
    assert (won.result, lost.result, chat.state.version, len(chat.replies)) == ("committed", "conflict", 1, 1)
    assert "used up" in lost.stages.error
    assert lost.stages.lost_events


def test_when_the_state_moves_under_a_draft_the_input_is_planned_again(world):
    chat = intended(world)

    def halt_it():
        with locked(chat.id) as conversation:
            revoke_and_hand_over(conversation, ["r1"], "RESTORED", "restored", "trn_halt", world.time)

    world.swap(render=once(halt_it, world.ports.render))
    chat.post("never mind")
    world.run(job(chat, "work"))

    assert "conflict" in [trace.result for trace in chat.traces]
    assert (times_said(chat, "won't go ahead"), chat.state.control) == (0, "person")


def test_of_two_people_pressing_opposite_buttons_one_wins(transactional_db, world):
    chat = awaiting(world)
    approval = chat.approvals[0].id

    def press(person, approve):
        stored = chat.post(Decision(approval=approval, approve=approve, by=person, comment=person.name))
        world.settle()
        return stored

    pressed = at_once(lambda: press(SAM, True), lambda: press(KIM, False))
    world.wait(seconds=1)

    winner, loser = sorted(pressed, key=lambda stored: stored.number)
    [vote] = events(chat, "vote")
    assert vote.vote.by == winner.arrival.payload.by
    assert refusal_of(trace_of(loser)).code == "NOT_PENDING"
    assert loser.arrival.payload.comment == loser.arrival.payload.by.name
    assert refunded(world) == ([700] if vote.vote.approve else [])


def test_of_two_writes_starting_at_once_on_one_order_only_one_goes_unapproved(transactional_db, world):
    chats = [confirm(chat) for chat in (refund(world, 400), refund(world, 400))]
    first, second = (job(chat, "write") for chat in chats)
    at_once(lambda: world.run(first), lambda: world.run(second), lambda: world.run(first))
    world.wait(seconds=5)

    assert refunded(world) == [400]
    assert sorted(len(chat.approvals) for chat in chats) == [0, 1]
