from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.console.production.messages import SMALL_REFUND
from turns.store.switches import ToolMode, set_mode


def writes(*arguments):
    call_command("writes", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


@pytest.mark.parametrize("which", [(), ("--tool", "issue_refund")])
def test_a_paused_write_waits_is_listed_and_goes_out_on_resuming(world, which):
    writes("pause", *which, "--reason", "the shop is being moved")
    chat = world.chat()
    assert "has to wait for now" in chat.say(SMALL_REFUND, "yes")
    world.wait(seconds=10)
    assert world.shop.write_requests == 0

    pause, write = writes("status").splitlines()
    assert pause.endswith("UTC: the shop is being moved")
    assert write.endswith(f"{chat.id}  {chat.attempts[0].key}  issue_refund  not started")

    count, released, running = writes("resume", *which).splitlines()
    assert (count, running) == ("Writes released: 1", "Writes are running.")
    assert released.startswith(f"  {chat.id}  refund of $40.00 on order ")
    assert released.endswith("waited 0\xa0minutes")
    world.wait(seconds=10)
    assert "I have refunded $40.00" in chat.replies[-1]
    assert writes("status") == "Writes are running.\nNo write is unsettled.\n"


def test_pausing_one_tool_leaves_the_others_running(world):
    writes("pause", "--tool", "cancel_pending_order")
    assert "I have refunded" in world.chat().say(SMALL_REFUND, "yes")
    assert "cancel_pending_order are paused" in writes("resume")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("pause", "--tool", "refund"), "The tools that write: .*issue_refund"),
        (("pause", "--tool", "get_order_details"), "No playbook writes with"),
        (("pause", "--reason", "x" * 201), "the limit is 200"),
        (("resume", "--tool", "issue_refund"), "no pause of its own"),
    ],
)
def test_a_mistake_is_named_and_pauses_nothing(world, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        writes(*arguments)
    assert writes("status").startswith("Writes are running.")


def test_resuming_keeps_the_need_for_approval_and_says_so(world):
    set_mode("issue_refund", ToolMode.APPROVE_EVERYTHING, "")
    writes("pause", "--tool", "issue_refund")
    assert "Every write with issue_refund needs approval." in writes("resume", "--tool", "issue_refund")
    assert "review" in world.chat().say(SMALL_REFUND, "yes")
