from tests.world import ADA
from turns.store.models import Job, Pause
from turns.store.switches import ToolMode, is_switched_off, set_mode, switch


def test_approve_everything_stops_even_a_small_write(world, refund):
    set_mode("issue_refund", ToolMode.APPROVE_EVERYTHING, "launch")
    chat = refund(5)
    assert (chat.approvals[0].approval.rule, world.shop.write_requests) == ("APPROVE_EVERYTHING", 0)
    chat.decide()
    assert len(world.shop.ledger) == 1


def test_it_also_stops_an_intent_that_has_not_started(world):
    chat = world.chat()
    chat.say(f"Refund $5 on W1000007, {ADA}")
    chat.post("yes")
    world.run(Job.objects.get(kind="work"))
    set_mode("issue_refund", ToolMode.APPROVE_EVERYTHING, "launch")
    world.settle()
    assert ([approval.status for approval in chat.approvals], world.shop.write_requests) == (["pending"], 0)


def test_a_paused_write_waits_is_told_once_and_goes_out_once_resumed(world, refund):
    set_mode("issue_refund", ToolMode.PAUSED, "the shop is being moved")
    chat = refund(5)
    world.wait(seconds=20)
    assert [reply for reply in chat.replies if "has to wait" in reply] == chat.replies[-1:]
    assert (is_switched_off("issue_refund"), world.shop.write_requests) == (True, 0)
    set_mode("issue_refund", ToolMode.LIVE, "")
    world.wait(seconds=5)
    assert chat.replies[-1].startswith("I have refunded $5.00")
    assert world.shop.write_requests == 1


def test_a_paused_read_is_not_called(world):
    called = []
    world.around = lambda request, proceed: called.append(request.tool) or proceed()
    set_mode("get_order_details", ToolMode.PAUSED, "")
    assert "can't reach our records" in world.chat().say(f"Where is W1000002? {ADA}")
    assert called == ["find_user_id_by_email"]


def test_a_paused_assistant_hands_over_and_writes_nothing(world, refund):
    waiting, confirming = refund(700), world.chat()
    confirming.say(f"Refund $5 on W1000003, {ADA}")
    switch(Pause.ASSISTANT, off=True)
    assert confirming.say("yes") == "A colleague will take over from here."
    waiting.decide()
    assert (confirming.state.control_reason, world.shop.write_requests) == ("ASSISTANT_PAUSED", 0)
