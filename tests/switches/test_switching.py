import pytest

from tests.approvals.conftest import ask  # noqa: F401
from tests.approvals.pages import refund, words
from turns.runner.restoring import UNFINISHED
from turns.store.models import Caution, Pause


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
    assert (Pause.objects.count(), Caution.objects.count()) == (0, 0)


def test_the_pause_of_an_interrupted_restore_cannot_be_lifted_or_reworded(turn):
    Pause.objects.create(tool=Pause.EVERY_TOOL, reason=UNFINISHED)
    for mode in ("paused", "live"):
        assert turn(Pause.EVERY_TOOL, mode).status_code == 400
    assert Pause.objects.get().reason == UNFINISHED
