"""A summary of $40 reaches the customer after the one of $90 that replaced it."""

import pytest

from tests.channels.chatwoot.stand_in import HANG_UP
from tests.pipeline.steps import job, refunded
from tests.world import ADA, SAM
from turns.channels.chatwoot import transport
from turns.channels.delivery.resend import resend
from turns.channels.interface import NO_ANSWER
from turns.store.models import Delivery

REFUND, CHANGE = f"Refund $40 on order W1000003, {ADA}", "make it $90"


@pytest.fixture
def delayed(desk, monkeypatch):
    """`delayed(text)` says it. The reply gets no answer, and arrives when the result is called."""

    def delayed(text):
        calls = []
        with monkeypatch.context() as patch:
            patch.setattr(transport, "post_json", lambda *call: (calls.append(call), NO_ANSWER)[-1])
            desk.say(text)
        desk.world.wait(minutes=1)
        return lambda: transport.post_json(*calls[0])

    return delayed


def assert_confirmed_only_after_asking_again(desk):
    assert "Shall I refund $40.00" in desk.replies[-1]
    assert "out of order, so I need to ask again. Shall I refund $90.00" in desk.say("yes")
    assert refunded(desk.world) == []
    desk.say("yes")
    assert refunded(desk.world) == [90]


@pytest.mark.parametrize("has_reported", [True, False])
def test_from_a_stalled_worker(desk, world, monkeypatch, has_reported):
    post = transport.post_json

    def stall(*call):
        monkeypatch.setattr(transport, "post_json", post)
        world.wait(seconds=11)
        desk.say(CHANGE)
        result = post(*call)
        if not has_reported:
            assert_confirmed_only_after_asking_again(desk)
        return result

    desk.customer_writes(REFUND)
    desk.flush()
    world.run(job(desk.chat, "work"))
    monkeypatch.setattr(transport, "post_json", stall)
    world.run(job(desk.chat, "deliver"))

    if has_reported:
        assert_confirmed_only_after_asking_again(desk)
    assert "Shall I refund $5.00" in desk.say("Refund $5 on order W1000003")
    desk.say("yes")
    assert refunded(world) == [90, 5]


def test_after_a_time_out(desk, delayed):
    arrive = delayed(REFUND)
    desk.say(CHANGE)
    arrive()

    assert_confirmed_only_after_asking_again(desk)


def test_when_staff_send_it_again(desk, world):
    token, desk.token = desk.token, "another"
    desk.say(REFUND)
    Delivery.objects.update(status=Delivery.Status.FAILED)
    desk.token = token
    world.wait(minutes=1)
    desk.say(CHANGE)
    assert resend(Delivery.objects.get(status=Delivery.Status.FAILED), SAM, world.time)
    desk.settle()

    assert_confirmed_only_after_asking_again(desk)


def test_each_late_reply_takes_one_more_yes(desk, world, delayed):
    late = [delayed(REFUND), delayed("make it $50")]
    desk.say(CHANGE)
    for arrive in late:
        arrive()
        assert "Shall I refund $90.00" in desk.say("yes")
    assert refunded(world) == []

    desk.say("yes")
    assert refunded(world) == [90]


def test_two_yeses_under_the_late_reply_confirm_nothing(desk, world, delayed):
    arrive = delayed(REFUND)
    desk.say(CHANGE)
    arrive()
    desk.customer_writes("yes")
    desk.say("yes")

    assert refunded(world) == []


def test_a_button_names_its_summary_and_so_confirms_at_once(desk, world, delayed):
    delayed(REFUND)
    desk.say(CHANGE)
    desk.customer_presses("Yes")
    desk.settle()

    assert refunded(world) == [90]


def test_a_late_copy_of_the_same_summary_takes_no_second_yes(desk, world, delayed):
    delayed(REFUND)
    desk.say("hello", "yes")

    assert refunded(world) == [40]


def test_a_reply_that_chatwoot_has_reported_is_not_late_for_later_summaries(desk, world, delayed):
    arrive = delayed(REFUND)
    desk.say(CHANGE)
    arrive()
    assert_confirmed_only_after_asking_again(desk)

    desk.say("Refund $5 on order W1000003", "yes")
    assert refunded(world) == [90, 5]


def test_a_reply_that_was_stored_without_an_answer_takes_no_second_yes(desk, world):
    desk.faults.append(HANG_UP)
    desk.say(REFUND)
    world.wait(minutes=1)
    desk.say(CHANGE, "yes")

    assert refunded(world) == [90]


def test_the_report_of_a_resend_says_nothing_of_the_first_try(desk, world, delayed):
    arrive = delayed(REFUND)
    assert resend(Delivery.objects.get(), SAM, world.time)
    desk.settle()
    desk.say(CHANGE)
    arrive()

    assert_confirmed_only_after_asking_again(desk)


def test_a_customer_cannot_report_a_reply_as_arrived(desk, world, delayed):
    delayed(REFUND)
    report = {"warrant_try": {"delivery": Delivery.objects.get().id, "number": 1}}
    desk.customer_writes(CHANGE, content_attributes=report)
    desk.settle()
    desk.say("yes")

    assert refunded(world) == []
