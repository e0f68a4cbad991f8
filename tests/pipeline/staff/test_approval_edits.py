import pytest

from console.demo.examples import example_source
from tests.world import ADA, KIM, LEE, SAM
from turns.core.contracts.inputs import Edit

pytestmark = pytest.mark.any_database


def edit(chat, by=SAM, **values):
    return chat.act(Edit(approval=chat.approvals[-1].id, values=values, by=by))


def paid(world):
    return [str(effect.arguments["amount"]) for effect in world.shop.ledger]


def test_lowering_needs_the_customers_yes_and_counts_as_the_editors_approval(world, refund):
    chat = refund(700)
    assert edit(chat, amount="600") is None
    assert chat.replies[-1].endswith("go-ahead again. Shall I refund $600.00 on order #W1000007?")
    assert world.shop.write_requests == 0
    assert chat.say("yes").startswith("I have refunded $600.00")
    assert (paid(world), world.shop.write_requests) == (["600.00"], 1)
    first, second = chat.approvals
    assert (first.status, first.reason, first.approval.write.amount) == ("superseded", "EDITED", "700.00")
    assert (second.status, second.approval.write.amount, second.approval.replaces) == (
        "approved",
        "600.00",
        first.id,
    )
    assert [vote.by for vote in second.approval.votes] == [SAM]


def test_a_customer_who_refuses_the_edit_gets_neither_amount(world, refund):
    chat = refund(700)
    edit(chat, amount="600")
    assert "$600.00" in chat.replies[-1]
    chat.say("no")
    assert world.shop.write_requests == 0


def test_lowering_is_one_vote_where_two_are_needed(world, refund):
    chat = refund(3000)
    edit(chat, amount="2500")
    assert "$2,500.00" in chat.replies[-1]
    chat.say("yes")
    assert (chat.decide(by=SAM), paid(world)) == ("ALREADY_VOTED", [])
    assert (chat.decide(by=KIM), paid(world)) == (None, ["2500.00"])


def test_whoever_raises_an_amount_cannot_approve_it_even_by_lowering_it_again(world, refund):
    chat = refund(700)
    for amount in ("900", "899"):
        edit(chat, amount=amount)
        assert f"${amount}.00" in chat.replies[-1]
        chat.say("yes")
        assert (chat.decide(by=SAM), paid(world)) == ("OWN_CORRECTION", [])
    assert (chat.decide(by=KIM), paid(world)) == (None, ["899.00"])


def test_a_supervisor_cannot_approve_their_own_correction_by_lowering_it(world, refund):
    chat = refund(700)
    chat.correct("amount", "1900", scope="r1", by=LEE)
    assert "$1,900.00" in chat.replies[-1]
    chat.say("yes")
    edit(chat, by=LEE, amount="1899")
    assert "$1,899.00" in chat.replies[-1]
    chat.say("yes")
    assert (chat.approvals[-1].status, paid(world)) == ("pending", [])


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"amount": "30000"}, "EDIT_BLOCKED"),
        ({"amount": "3000000"}, "INVALID_CHANGE"),
        ({"amount": "lots"}, "INVALID_CHANGE"),
        ({"amount": "700"}, "INVALID_CHANGE"),
        ({"amount": None}, "INVALID_CHANGE"),
        ({"order_id": "#W1000003"}, "INVALID_CHANGE"),
        ({}, "INVALID_CHANGE"),
    ],
)
def test_an_edit_that_could_not_go_ahead_is_refused_and_the_approval_stands(refund, values, code):
    chat = refund(700)
    before = chat.state, chat.replies
    assert edit(chat, **values) == code
    assert (chat.state, chat.replies) == before
    assert chat.approvals[-1].status == "pending"


@pytest.mark.parametrize("change", ["the amount", "another refund", "the deadline"])
def test_the_editors_approval_is_cancelled_when_its_basis_changes(world, refund, change):
    chat = refund(700)
    edit(chat, amount="600")
    assert "$600.00" in chat.replies[-1]
    if change == "the amount":
        chat.say("make it 650")
    elif change == "another refund":
        refund(100)
    else:
        world.wait(hours=5)
    assert "needs a colleague's review" in chat.say("yes")
    assert chat.approvals[-1].approval.votes == ()


def test_a_rule_can_demand_supervisors(world, refund, retail_with):
    retail_with("when: refunds_with_this_one > 500,", "when: refunds_with_this_one > 500, role: supervisor,")
    chat = refund(700)
    assert (chat.decide(by=SAM), chat.decide(False, by=SAM), edit(chat, amount="100")) == (
        "SUPERVISORS_ONLY",
    ) * 3
    assert (chat.decide(by=LEE.replace(supervises=True)), paid(world)) == (None, ["700.00"])


def test_lowering_together_with_another_change_is_no_approval(world):
    world.load(
        example_source("retail")
        .replace("- collect: [amount]", "- collect: [amount, reason]")
        .replace("editable: [amount]", "editable: [amount, reason]")
        .replace("when: refunds_with_this_one > 2000,", "when: reason == 'no longer needed',")
    )
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "I no longer need it", "yes")
    assert chat.approvals[-1].approval.needed == 2
    assert edit(chat, amount="699", reason="ordered by mistake") is None
    assert "$699.00" in chat.replies[-1]
    chat.say("yes")
    assert (paid(world), chat.decide(by=SAM)) == ([], "OWN_CORRECTION")
    assert (chat.decide(by=KIM), paid(world)) == (None, ["699.00"])
