from dataclasses import replace
from datetime import timedelta

import pytest

from tests.channels.chatwoot.stand_in import HANG_UP
from tests.pipeline.steps import die, die_in, job
from tests.world import ADA, SAM
from turns.channels.chatwoot.inbound import CHATWOOT
from turns.channels.delivery.status import delivery_statuses
from turns.channels.registry import CHANNELS
from turns.core.contracts.inputs import ControlChange
from turns.store.models import Delivery, Message

REFUND = f"Refund $40 on order W1000003, {ADA}"
PERSON = "I want to talk to a person"


def test_a_hand_over_leaves_a_summary_and_opens_the_conversation(desk):
    desk.say(REFUND, PERSON)

    [note] = desk.notes
    assert desk.status == "open"
    assert [each for each in (f"Not verified: {ADA}", "$40.00", "W1000003") if each not in note] == []
    assert note.endswith(f"http://testserver/conversations/{desk.chat.id}/")


def test_each_approval_has_a_note_with_its_link_and_one_for_its_end(desk):
    desk.change(language="zh-hans")
    desk.say(f"Refund $700 on order W1000003, {ADA}", "yes")
    desk.chat.decide(approve=False)

    assert len(desk.notes) == 2
    assert all("$700.00" in note and note.endswith(f"/{desk.chat.approvals[0].id}/") for note in desk.notes)
    assert "审批" in desk.notes[0]


def test_an_agents_reply_takes_over_so_that_a_yes_to_it_confirms_nothing(desk, world):
    desk.say(REFUND)
    desk.agent_writes("Check this one", private=True)
    desk.settle()
    assert desk.chat.state.control == "assistant"
    desk.agent_writes("Is the lamp still in its box?")
    desk.say("yes")

    reply = Message.objects.get(role="operator")
    assert (desk.status, desk.chat.state.control, len(desk.replies)) == ("open", "person", 1)
    assert (reply.author, delivery_statuses(desk.chat.id, [reply.id])[reply.id]) == (
        "Sam (Chatwoot)",
        "delivered",
    )
    desk.set_status("pending")
    desk.settle()
    assert (desk.chat.state.control, world.shop.ledger) == ("assistant", [])


def test_a_stop_written_to_an_agent_holds_back_an_approved_refund(desk, world):
    desk.say(f"Refund $700 on order W1000003, {ADA}", "yes")
    desk.set_status("open")
    desk.say("Stop, cancel that")

    assert (desk.chat.decide(), world.shop.ledger) == ("MESSAGE_UNREAD", [])


def test_the_console_takes_over_and_hands_back_in_chatwoot_too(desk):
    desk.say("hello")
    for act, status, control in [
        (desk.chat.take_over, "open", "person"),
        (desk.chat.hand_back, "pending", "assistant"),
    ]:
        act()
        desk.settle()
        assert (desk.status, desk.chat.state.control) == (status, control)


def test_a_customer_who_writes_after_it_was_resolved_gets_the_assistant(desk):
    desk.say(PERSON)
    desk.set_status("resolved")
    assert "Shall I refund $40.00" in desk.say(REFUND)


def test_a_hand_back_that_keeps_crashing_opens_the_conversation_again(desk, world):
    desk.say(PERSON)
    world.swap(decide=lambda context: 1 / 0)
    desk.set_status("pending")
    desk.settle()
    world.wait(minutes=1)
    desk.settle()

    assert (desk.status, desk.chat.state.control) == ("open", "person")
    assert len(desk.notes) == 2


def test_a_late_webhook_that_still_says_pending_does_not_hand_back(desk, world):
    desk.customer_writes(PERSON)
    desk.flush()
    late = desk.customer_writes("hello?")
    desk.queue.clear()
    desk.settle()
    desk.deliver(late)
    world.settle()

    assert (desk.status, desk.chat.state.control) == ("open", "person")


def test_the_report_of_warrants_own_hand_back_does_not_undo_a_later_hand_over(desk, world):
    desk.say(PERSON)
    desk.chat.hand_back()
    desk.token, token = "away", desk.token
    desk.chat.take_over()
    desk.settle()
    desk.token = token
    world.wait(minutes=1)

    assert (desk.status, desk.chat.state.control) == ("open", "person")


def test_a_late_report_of_warrants_own_hand_over_does_not_leave_the_conversation_with_nobody(desk, world):
    desk.say("hello")
    desk.chat.take_over()
    desk.faults.append(HANG_UP)
    desk.chat.hand_back()
    desk.status, late = "open", [each for each in desk.queue if each.get("status") == "open"]
    desk.queue.clear()  # so the hand-back had not arrived
    desk.deliver(late[0])
    world.time += timedelta(minutes=1)
    world.run(job(desk.chat, "deliver"))
    desk.settle()

    assert (desk.status, desk.chat.state.control) == ("open", "person")


def test_a_reply_that_overtakes_the_reports_of_two_changes_opens_the_conversation_again(desk):
    desk.say("hello")
    desk.chat.take_over()
    desk.set_status("pending")
    desk.deliver(desk.agent_writes("One more thing: is the lamp still in its box?"))
    desk.settle()

    assert (desk.status, desk.chat.state.control) == ("open", "person")


def test_a_failed_hand_over_that_was_undone_does_not_hide_a_later_takeover(desk, world):
    desk.say("hello")
    desk.faults.extend([200, HANG_UP])
    desk.chat.take_over()
    desk.status = "pending"  # so it had not arrived
    desk.queue.clear()
    desk.chat.act(ControlChange(kind="hand_back", by=CHATWOOT))
    world.wait(minutes=1)
    desk.set_status("open")
    desk.settle()

    assert (desk.status, desk.chat.state.control) == ("open", "person")


def test_a_change_of_status_that_got_no_answer_is_repeated(desk, world):
    desk.faults.extend([200, 200, HANG_UP])
    desk.customer_writes(PERSON)
    desk.flush()
    world.settle()
    desk.status = "pending"  # so it had not arrived
    world.wait(minutes=1)

    assert (desk.status, len(desk.replies), len(desk.notes)) == ("open", 1, 1)


def test_a_change_of_status_whose_worker_died_is_repeated(desk, world, monkeypatch):
    desk.say(PERSON)
    desk.chat.post(ControlChange(kind="hand_back", by=SAM))
    world.run(job(desk.chat, "work"))
    with monkeypatch.context() as patch:
        patch.setitem(CHANNELS, "chatwoot", replace(CHANNELS["chatwoot"], send=die))
        die_in(world, job(desk.chat, "deliver"))
    world.wait(minutes=1)

    assert (desk.status, desk.chat.state.control) == ("pending", "assistant")


@pytest.mark.parametrize(
    ("content", "fields"), [("yes " * 30_000, {}), (None, {}), ("yes", {"sender": {"id": 99}})], ids=range(3)
)
def test_a_message_that_is_too_long_empty_or_someone_elses_goes_to_people(desk, world, content, fields):
    desk.say(REFUND)
    desk.customer_writes(content, **fields)
    desk.settle()

    assert (desk.status, set(desk.answers), world.shop.ledger) == ("open", {204}, [])


def test_a_time_with_people_that_warrant_missed_cancels_the_open_summary(desk, world):
    desk.say(REFUND)
    desk.customer_writes("No, wait")
    desk.set_status("open")
    desk.agent_writes("Shall I send a new lamp instead?")
    desk.queue.clear()  # Warrant was down
    desk.set_status("pending")

    assert "Shall I refund $40.00" in desk.say("yes")
    assert (desk.status, desk.chat.state.control, world.shop.ledger) == ("pending", "assistant", [])


def test_a_take_over_that_an_agent_has_undone_already_does_not_open_the_conversation(desk, world):
    desk.say("hello")
    desk.set_status("open")
    desk.set_status("pending")
    desk.flush()
    world.settle()

    assert not Delivery.objects.filter(topic=Delivery.Topic.HANDED_OVER).exists()
    assert (desk.status, desk.chat.state.control) == ("pending", "assistant")


def test_staff_who_have_the_conversation_learn_how_an_approved_refund_ended(desk):
    desk.say(f"Refund $700 on order W1000003, {ADA}", "yes")
    desk.set_status("open")
    desk.settle()
    desk.chat.decide()

    assert desk.notes[-1].startswith("Succeeded: refund of $700.00")
    assert desk.notes[-1].endswith(f"/conversations/{desk.chat.id}/")
