import pytest

from tests.world import ADA, KIM, SAM
from turns.core.contracts.inputs import CloseRequest, StartTask

pytestmark = pytest.mark.any_database


def start(chat, task="refund", **values):
    return chat.act(StartTask(task=task, values=values, by=SAM))


def test_a_task_started_by_a_person_needs_the_customers_yes_and_another_approver(world):
    chat = world.chat()
    chat.say("I want a person")
    assert start(chat, email=ADA, order_id="w1000007", amount="700") is None
    assert chat.replies[-1] == "Shall I refund $700.00 on order #W1000007?"
    chat.say("yes")
    assert (chat.decide(by=SAM), world.shop.write_requests) == ("OWN_CORRECTION", 0)
    assert (chat.decide(by=KIM), world.shop.write_requests) == (None, 1)


def test_it_meets_the_same_gates(world):
    chat = world.chat()
    start(chat, "cancel_order", email=ADA, order_id="W1000003")
    assert "can only cancel pending orders" in chat.replies[-1]


@pytest.mark.parametrize(
    ("task", "values"), [("dance", {}), ("refund", {"amount": "-1"}), ("refund", {"reason": "x"})]
)
def test_a_bad_start_changes_nothing(world, task, values):
    chat = world.chat()
    assert start(chat, task, **values) == "INVALID_CHANGE"
    assert chat.state.version == 0


def test_a_request_handled_elsewhere_takes_its_approval_with_it_and_claims_nothing(world, refund):
    chat = refund(700)
    said = chat.replies
    close = CloseRequest(scope="r1", note="refunded at the till", by=SAM)
    assert (chat.act(close), chat.act(close)) == (None, "NOT_OPEN")
    assert (chat.requests[0].lifecycle, chat.approvals[0].status) == ("handled_elsewhere", "superseded")
    assert (chat.decide(), world.shop.write_requests, chat.replies) == ("NOT_PENDING", 0, said)


def test_a_write_under_way_cannot_be_closed(world, refund):
    world.around = lambda request, proceed: None if request.is_write else proceed()
    assert refund(5).act(CloseRequest(scope="r1", note="", by=SAM)) == "WRITE_STARTED"


def test_whoever_entered_the_customers_identity_cannot_approve_a_later_request_on_it(world):
    chat = world.chat()
    start(chat, "order_status", email=ADA, order_id="W1000007")
    chat.say("Refund $700 on W1000007", "yes")
    assert (chat.decide(by=SAM), chat.decide(by=KIM)) == ("OWN_CORRECTION", None)
