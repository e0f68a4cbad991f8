"""No write starts while a customer's message is unread."""

import pytest

from tests.pipeline.steps import awaiting, confirm, refund, refunded
from tests.world import ADA, KIM, SAM
from traces.cases.export import make_case
from traces.replay.run import replay_one
from turns.core.contracts.inputs import ControlChange, Decision, OperatorReply
from turns.core.engine import unread
from turns.pipeline.pause import pause, resume
from turns.store import switches
from turns.store.models import Message, Pause

pytestmark = pytest.mark.any_database

STOP = "don't cancel after all"


@pytest.fixture
def with_a_person(world):
    chat = world.chat()
    chat.say(f"cancel W1000001, I'm {ADA}", "by mistake", "yes", "I want to talk to a person")
    assert chat.state.control == "person"
    return chat


def approve_having_read(chat, number):
    return chat.act(Decision(approval=chat.approvals[-1].id, approve=True, by=SAM, read_through=number))


def test_a_stop_written_to_a_person_refuses_the_vote_and_is_obeyed_at_hand_back(world, with_a_person):
    chat = with_a_person
    chat.say(STOP)
    assert chat.decide() == "MESSAGE_UNREAD"
    chat.hand_back()

    assert "won't go ahead" in chat.replies[-1]
    assert (chat.decide(), world.shop.write_requests) == ("NOT_PENDING", 0)
    assert Message.objects.filter(text=STOP).count() == 1


def test_a_vote_queued_behind_the_hand_back_is_refused_too(world, with_a_person):
    chat = with_a_person
    chat.say(STOP)
    chat.post(ControlChange(kind="hand_back", by=SAM))
    assert (chat.decide(), world.shop.write_requests) == ("MESSAGE_UNREAD", 0)


def test_a_stop_that_staff_replied_to_is_obeyed_and_other_answered_messages_are_not_answered_again(
    with_a_person,
):
    chat = with_a_person
    chat.say("how long do refunds take?", STOP)
    chat.act(OperatorReply(text="Noted.", by=SAM))
    chat.hand_back()

    assert chat.requests[0].lifecycle == "withdrawn"
    assert chat.replies[-1].startswith("All right, I won't go ahead")


def test_an_approver_who_has_read_the_messages_decides(world, with_a_person):
    chat = with_a_person
    first = chat.post("it was a gift").number
    last = chat.post("please hurry").number

    assert approve_having_read(chat, first) == "MESSAGE_UNREAD"
    assert approve_having_read(chat, last) is None
    assert len(world.shop.ledger) == 1


def test_a_rejection_needs_no_reading(with_a_person):
    with_a_person.say(STOP)
    assert with_a_person.decide(approve=False) is None


@pytest.mark.parametrize(("words", "paid"), [("never mind", []), ("how long do refunds take?", [700])])
def test_an_approved_write_held_by_a_pause_waits_for_the_hand_back(world, words, paid):
    chat = awaiting(world)
    pause("issue_refund", "")
    chat.decide()
    chat.take_over()
    chat.say(words)
    resume("issue_refund")
    world.wait(minutes=10)
    assert refunded(world) == []

    chat.hand_back()
    assert refunded(world) == paid


def test_a_message_that_found_the_assistant_paused_is_read_later(world):
    chat = awaiting(world)
    switches.switch(Pause.ASSISTANT, off=True)
    chat.say("never mind")
    assert chat.decide() == "MESSAGE_UNREAD"
    chat.hand_back()
    assert (chat.state.control, len(chat.state.unread)) == ("person", 1)
    switches.switch(Pause.ASSISTANT, off=False)
    chat.hand_back()
    assert chat.requests[0].lifecycle == "withdrawn"


def test_what_went_unanswered_is_read_in_order_and_gets_one_reply(world):
    chat = world.chat()
    chat.take_over()
    chat.say("I want a person", f"refund $50 on order W1000003, {ADA}", "yes")
    chat.post(ControlChange(kind="hand_back", by=KIM))
    chat.post("make it $60")
    world.settle()

    [reply] = chat.replies
    assert "Shall I refund $60.00" in reply
    assert (chat.state.control, chat.state.unread, refunded(world)) == ("assistant", (), [])


def test_a_refused_permission_is_not_lost(world):
    chat = awaiting(world)
    chat.take_over()
    chat.say("don't e-mail me")
    chat.hand_back()
    assert [each.granted for each in chat.state.permissions.values()] == [False]


def test_messages_that_an_earlier_release_skipped_count_as_unread(world, with_a_person, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(unread, "defer", lambda state, messages: [])
        with_a_person.say(STOP)
    assert with_a_person.state.unread == ()
    assert with_a_person.decide() == "MESSAGE_UNREAD"


def test_a_message_that_cannot_be_read_is_given_up_once(world):
    chat = confirm(refund(world))
    chat.take_over()
    chat.say("anything")
    ports = world.ports

    def crash_on_messages(context):
        assert context.state.last_message != context.input
        return ports.decide(context)

    world.swap(decide=crash_on_messages)
    chat.hand_back()
    world.wait(minutes=5)
    assert (chat.state.control, chat.state.unread) == ("person", ())


def test_it_replays_and_makes_a_case(with_a_person):
    chat = with_a_person
    chat.say(STOP)
    chat.hand_back()

    replayed = replay_one(chat.id, None)
    assert (replayed.divergence, replayed.obstacle) == (None, None)
    made = make_case(chat.id, chat.traces[-1].turn)
    assert "reread" in made.source
    assert made.result.passed


def test_never_mind_with_the_task_and_its_order_withdraws_a_waiting_write(world):
    chat = awaiting(world)

    assert "won't go ahead" in chat.say("never mind the refund on order #W1000003")
    assert "pending" not in [approval.status for approval in chat.approvals]
