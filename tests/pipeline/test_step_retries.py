import pytest

from console.demo.backends import Response
from console.demo.examples import example_source
from tests.pipeline.steps import refund
from tests.pipeline.test_idempotency import hang_writes, settle
from tests.world import ADA, KIM, LEE, SAM
from turns.pipeline.retry_step import retry_of
from turns.store import switches
from turns.store.models import ForcedApproval, HoldRecord
from turns.store.resources import lift_hold

pytestmark = pytest.mark.any_database


def retry(chat, scope="r1"):
    return chat.act(retry_of(chat.id, scope, LEE))


@pytest.fixture
def rejected(world):
    chat = world.chat()
    chat.say(f"cancel W1000001, I'm {ADA}", "by mistake", "yes")
    chat.decide(approve=False)
    return chat


def test_a_rejected_step_needs_a_fresh_yes_and_a_fresh_approval(world, rejected):
    assert retry(rejected) is None
    assert "Shall I cancel order #W1000001" in rejected.replies[-1]
    rejected.say("yes")
    assert [approval.status for approval in rejected.approvals] == ["rejected", "pending"]
    assert world.shop.ledger == []
    assert rejected.decide(by=LEE.replace(supervises=True)) == "OWN_CORRECTION"
    assert rejected.decide(by=KIM) == "SUPERVISORS_ONLY"
    rejected.decide(by=KIM.replace(supervises=True))
    assert [request.lifecycle for request in rejected.requests] == ["rejected", "completed"]
    assert len(world.shop.ledger) == 1


def test_it_needs_one_even_if_no_rule_asks_for_it_any_more(world):
    ForcedApproval.objects.create(tool="issue_refund")
    chat = world.chat()
    chat.say(f"refund $5 on W1000003, I'm {ADA}", "yes")
    chat.decide(approve=False, by=SAM)
    ForcedApproval.objects.all().delete()
    lift_hold(HoldRecord.objects.get(), LEE, world.time)
    assert not switches.is_approval_forced("issue_refund")
    retry(chat)
    assert "Shall I refund" in chat.replies[-1]
    chat.say("yes")
    assert chat.approvals[-1].approval.rule == "REJECTED_BEFORE"
    assert world.shop.ledger == []


def test_a_second_click_opens_nothing_more(rejected):
    retry(rejected)
    assert retry(rejected) == "NOTHING_TO_RETRY"
    assert retry(rejected, "r2") == "NOTHING_TO_RETRY"
    assert len(rejected.requests) == 2


def test_what_was_completed_cannot_be_done_again(world):
    chat = world.chat()
    chat.say(f"refund $5 on W1000003, I'm {ADA}", "yes")
    assert retry(chat) == "NOTHING_TO_RETRY"
    assert retry(chat, "r7") == "NOTHING_TO_RETRY"


def test_a_plan_is_not_retried_under_another_playbook(world, rejected):
    world.load(example_source("retail") + "\n# newer\n")
    rejected.say("thanks")
    assert retry(rejected) == "PLAYBOOK_CHANGED"


@pytest.mark.parametrize(("lands", "refusal"), [(False, None), (True, "NOTHING_TO_RETRY")])
def test_a_write_settled_as_failed_is_not_retried_after_a_late_success(world, lands, refusal):
    chat, held = refund(world), hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    assert settle(chat, happened=False) is None
    if lands:
        held[0][1]()
        world.wait(minutes=30)
    assert retry(chat) == refusal


def test_a_retry_awaiting_approval_is_cancelled_when_the_first_write_succeeds(world):
    chat, held = refund(world), hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    settle(chat, happened=False)
    ForcedApproval.objects.create(tool="issue_refund")
    retry(chat)
    assert "Shall I refund" in chat.replies[-1]
    chat.say("yes")
    held[0][1]()
    world.wait(minutes=30)
    assert [approval.status for approval in chat.approvals] == ["superseded"]


def test_a_write_that_the_other_side_refused_can_be_retried(world):
    chat = refund(world)
    world.around = lambda request, proceed: Response(422, {"error": "no"}) if request.is_write else proceed()
    chat.say("yes")
    assert chat.requests[0].lifecycle == "failed"
    assert retry(chat) is None
