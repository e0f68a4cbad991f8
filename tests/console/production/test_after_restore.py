"""The database plays the backup. Direct calls to the shop play what happened after the backup."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from console.demo.backends import Response
from tests.console.production.messages import LARGE_REFUND, SMALL_REFUND
from tests.world import SAM
from turns.core.contracts.inputs import Decision
from turns.pipeline import restore
from turns.pipeline.write import FRESHNESS
from turns.store.models import Job
from turns.store.playbooks import playbook_of


def restore_and_resume(world):
    restore.after_restore(world.ports)
    call_command("writes", "resume")
    world.wait(minutes=10)


@pytest.fixture
def intended(world):
    chat = world.chat()
    chat.say(SMALL_REFUND)
    chat.post("yes")
    world.run(Job.objects.get(kind="work"))
    assert chat.attempts[0].started_at is None
    return chat


def test_an_intent_that_went_out_after_the_backup_is_found_and_told(world, intended):
    [attempt] = intended.attempts
    tool = playbook_of(attempt.playbook_id).tools[attempt.tool]
    world.tools.call(attempt.tool, tool, attempt.write.values, attempt.key)

    restore_and_resume(world)

    assert "I have refunded $40.00" in intended.replies[-1]
    assert world.shop.write_requests == 1


def test_an_intent_that_cannot_be_found_is_left_to_a_person_and_never_sent(world, intended):
    restore_and_resume(world)

    [attempt] = intended.attempts
    assert (attempt.status, attempt.needs_person) == ("unknown", True)
    assert world.shop.write_requests == 0


def test_a_waiting_yes_confirms_nothing(world):
    chat = world.chat()
    chat.say(SMALL_REFUND)
    chat.post("yes")

    restore_and_resume(world)

    assert (chat.state.control, chat.state.control_reason) == ("person", "RESTORED")
    assert not chat.attempts


def test_a_yes_that_the_channel_sends_again_confirms_nothing(world):
    chat = world.chat()
    chat.say(SMALL_REFUND)
    restore_and_resume(world)

    chat.say("yes")

    assert not chat.attempts


@pytest.mark.parametrize("decision_is_waiting", [False, True])
def test_a_pending_approval_lapses_and_the_customer_is_not_told_that_nothing_was_done(
    world, decision_is_waiting
):
    chat = world.chat()
    chat.say(LARGE_REFUND, "yes")
    before = chat.replies
    if decision_is_waiting:
        chat.post(Decision(approval=chat.approvals[0].id, approve=True, by=SAM))

    restore_and_resume(world)
    world.wait(hours=5)

    assert [(record.status, record.reason) for record in chat.approvals] == [("superseded", "RESTORED")]
    assert chat.decide() == "NOT_PENDING"
    assert chat.replies == [
        *before,
        "Sorry, I can't help with this myself. A colleague will take over from here.",
    ]
    assert world.shop.write_requests == 0


def test_after_a_hand_back_the_customer_and_an_approver_are_asked_afresh(world):
    chat = world.chat()
    chat.say(LARGE_REFUND, "yes")
    restore_and_resume(world)

    chat.hand_back()
    assert "Shall I refund $700.00" in chat.replies[-1]
    chat.say("yes")
    chat.decide()

    assert len(world.shop.ledger) == 1


def test_other_conversations_carry_on_and_their_writes_wait_for_the_operator(world):
    chat = world.chat()
    chat.say("I want a refund")

    assert restore.after_restore(world.ports) == restore.RestoreResult(open_writes=0, handed_over=0)

    assert "has to wait for now" in chat.say(SMALL_REFUND, "yes")
    assert world.shop.write_requests == 0


def test_writes_cannot_be_resumed_after_an_interrupted_restore(world, intended, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(restore, "submit", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            restore.after_restore(world.ports)

    with pytest.raises(CommandError, match="--already-restored"):
        call_command("writes", "resume")
    call_command("restore", "--already-restored")
    call_command("writes", "resume")
    world.settle()

    assert intended.attempts[0].status == "unknown"


def test_the_console_shows_why_a_conversation_was_stopped(world, signed_in, supervisor):
    chat = world.chat()
    chat.say(LARGE_REFUND, "yes")
    restore_and_resume(world)
    client, turn = signed_in(supervisor), chat.traces[-1].turn

    assert chat.id in client.get(reverse("approvals:attention")).text
    assert "may have been done since" in client.get(reverse("traces:turn", args=[turn])).text


def go_stale(world):
    """The intent has waited so long that the next input withdraws it, and makes another on the same yes."""
    world.time += FRESHNESS
    world.run(Job.objects.get(kind="write"))


def test_an_intent_made_anew_from_a_waiting_input_is_never_sent(world, intended):
    go_stale(world)
    restore.after_restore(world.ports)
    world.time += timedelta(minutes=1)
    call_command("writes", "resume")
    world.wait(minutes=10)

    assert (intended.attempts[0].needs_person, world.shop.write_requests) == (True, 0)


def test_a_yes_from_before_the_restore_starts_no_write_later(world, intended):
    go_stale(world)
    restore.after_restore(world.ports)
    world.around = lambda request, proceed: Response(503, {})
    world.settle()
    assert not intended.attempts
    world.around = lambda request, proceed: proceed()
    call_command("writes", "resume")
    world.wait(minutes=10)

    assert world.shop.write_requests == 0
    assert (intended.state.control, intended.state.control_reason) == ("person", "RESTORED")

    intended.hand_back()
    assert "Shall I refund $40.00" in intended.replies[-1]
    assert "I have refunded $40.00" in intended.say("yes")
