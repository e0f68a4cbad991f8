import re

import pytest
from django.core.management import call_command

from console.demo.examples import example_source
from tests.approvals.conftest import ask  # noqa: F401
from tests.approvals.pages import refund, words
from tests.world import ADA
from turns.pipeline.restore import UNFINISHED
from turns.store.models import ForcedApproval, Pause


@pytest.fixture
def turn(world, signed_in, supervisor):
    client = signed_in(supervisor)
    return lambda name, mode, reason="": client.post(
        "/switches/set/", {"name": name, "mode": mode, "reason": reason}, follow=True
    )


def test_a_tool_can_have_every_write_approved(ask, turn, world):  # noqa: F811
    assert "Needs approval issue_refund" in words(turn("issue_refund", "approve_everything"))
    assert (len(ask(refund(5)).approvals), world.shop.write_requests) == (1, 0)


@pytest.mark.parametrize(
    ("name", "told"),
    [
        (Pause.ASSISTANT, "The assistant is paused."),
        (Pause.EVERY_TOOL, "Every write is paused."),
        ("get_order_details", "The tool get_order_details is paused."),
    ],
)
def test_a_pause_is_told_on_every_page_until_it_is_lifted(turn, signed_in, support, name, told):
    client = signed_in(support)
    turn(name, "paused", "stocktaking")
    assert told in words(client.get("/conversations/"))
    assert f"{told} Stocktaking" in words(client.get("/attention/"))
    assert "/switches/set/" not in client.get("/switches/").text
    turn(name, "live")
    assert told not in words(client.get("/conversations/"))


def test_a_setting_that_makes_no_sense_changes_nothing(turn):
    assert "No active playbook has this tool." in words(turn("dance", "paused"))
    assert "no such setting" in words(turn("get_order_details", "approve_everything"))
    assert "at most 200 characters" in words(turn("issue_refund", "paused", "x" * 201))
    assert (Pause.objects.count(), ForcedApproval.objects.count()) == (0, 0)


def test_the_pause_of_an_interrupted_restore_cannot_be_lifted_or_reworded(turn):
    Pause.objects.create(tool=Pause.EVERY_TOOL, reason=UNFINISHED)
    for mode in ("paused", "live"):
        assert turn(Pause.EVERY_TOOL, mode).status_code == 400
    assert Pause.objects.get().reason == UNFINISHED


def test_pausing_and_resuming_keeps_the_need_for_approval(ask, turn, world):  # noqa: F811
    turn("issue_refund", "approve_everything")
    assert "Paused Needs approval issue_refund" in words(turn("issue_refund", "paused"))
    for _ in range(2):  # a double click
        assert "Needs approval issue_refund" in words(turn("issue_refund", "live"))
    assert (len(ask(refund(5)).approvals), world.shop.write_requests) == (1, 0)
    assert "Live issue_refund" in words(turn("issue_refund", "approve_by_rules"))


@pytest.mark.parametrize("mode", ["approve_everything", "approve_by_rules"])
def test_changing_the_need_for_approval_keeps_a_pause(turn, mode):
    turn("issue_refund", "paused", "stocktaking")
    turn("issue_refund", mode)
    assert Pause.objects.get().reason == "stocktaking"


def test_a_pause_lists_the_writes_that_resuming_will_release(turn, world):
    turn("issue_refund", "paused")
    chat = world.chat()
    chat.say(f"Refund $5 on W1000003, {ADA}", "yes")
    world.wait(seconds=130)
    page = words(turn("cancel_pending_order", "paused"))
    assert page.count(chat.id) == 1
    assert re.search(rf"Refund of \$5.00 on order \S+ · {chat.id} · waiting for 2\sminutes", page)
    assert "Resume and release 1 write" in page

    page = words(turn(Pause.EVERY_TOOL, "paused"))
    assert chat.id not in page
    assert page.count("1 write is also held by another pause") == 2


def test_the_list_is_masked_for_engineers_and_on_the_command_line(turn, world, signed_in, engineer, capsys):
    world.load(example_source("leads").replace("what: 需求登记", 'what: "需求登记 {phone}"'))
    turn(Pause.EVERY_TOOL, "paused")
    chat = world.chat("leads")
    chat.say("我想采购一批办公电脑", "我们单位在上海，电话13800138000", "确认")
    assert "13800138000" in words(turn("void_request", "paused")).replace(" ", "")
    page = words(signed_in(engineer).get("/switches/"))
    call_command("writes", "resume")
    for shown in (page, capsys.readouterr().out):
        assert chat.id in shown
        assert "需求登记 •" in shown
        assert "8000" not in shown
