import pytest

from tests.approvals.pages import TWO_PEOPLE, card, refund, reject, words
from tests.world import ADA
from turns.core.contracts.inputs import Identification, Operator

pytestmark = pytest.mark.any_database


def test_one_card_holds_what_the_decision_needs(ask, staff):
    page = staff.get(card(ask()))
    for expected in (
        "Approve cancellation of order #W1000001 ($640.00)",
        "More than $500 goes back on one order. Paid $640.00",
        "OVER_500: paid > 500",
        "We asked Shall I cancel order #W1000001 (ordered by mistake) and refund $640.00?",
        "Only typed, not verified",
        "4 hours left",
    ):
        assert expected in words(page)
    for quoted in ("W1000001", "yes", ADA):
        assert f"<mark>{quoted}</mark>" in page.text


def test_the_stricter_rule_is_the_one_shown(ask, staff):
    shown = words(staff.get(card(ask(TWO_PEOPLE))))
    assert "paid > 2000" in shown
    assert "0 of 2 approvals" in shown


def test_an_amount_worked_out_from_the_order_shows_that_record(ask, staff):
    shown = words(staff.get(card(ask("I want a full refund on order W1000003."))))
    assert "Approve refund of $900.00 on order #W1000003 " in shown
    assert "From the record that get_order_details returned" in shown


def test_a_corrected_value_names_its_corrector_who_may_only_reject(ask, signed_in, supervisor):
    chat, client = ask(refund(600)), signed_in(supervisor)
    chat.correct("amount", "700", scope="r1", by=Operator(id=str(supervisor.pk), name="supervisor"))
    assert "Shall I refund $700.00" in chat.replies[-1]
    chat.say("yes")
    shown = words(client.get(card(chat)))
    assert "$700.00 Corrected by supervisor: misheard" in shown
    assert "Approve refund" not in shown
    assert "Reject refund of $700.00" in shown
    assert client.post(f"{card(chat)}decide/", {"decision": "approve"}).status_code == 403
    assert chat.approvals[-1].status == "pending"


def test_other_actions_follow_the_customer_and_nobody_else(ask, staff):
    ask(refund(40, "W1000003"))
    reject(staff, ask(refund(600)))
    ask(refund(33, "W3000004"), "carla.reyes@example.com")
    shown = words(staff.get(card(ask())))
    assert "Refund of $40.00 on order #W1000003 2026-03-02 15:00 UTC Succeeded" in shown
    assert "Refund of $600.00 on order #W1000007 2026-03-02 15:00 UTC Rejected" in shown
    assert "$33.00" not in shown


def test_what_people_type_stays_text(ask, staff):
    chat = ask("<script>alert(1)</script> Cancel W1000001, I ordered it by mistake.")
    page = reject(staff, chat, comment="<img src=x>")
    assert "<script>alert" not in page.text
    assert "&lt;script&gt;alert" in page.text
    assert "&lt;img src=x&gt;" in page.text


def test_an_engineer_sees_the_card_and_is_offered_nothing(ask, signed_in, engineer):
    page = signed_in(engineer).get(card(ask()))
    assert "can read approvals, but not decide" in words(page)
    assert "/decide/" not in page.text
    assert "/claim/" not in page.text


def test_a_card_tells_a_vouched_identity_from_a_typed_one(world, staff):
    signed_in, by_name = world.chat(), world.chat()
    signed_in.act(Identification(values={"email": ADA}, voucher="the shop"))
    signed_in.say("cancel W1000001, by mistake", "yes")
    by_name.say("I'm Ada Park, zip 94110. Cancel W1000001, by mistake", "yes")
    vouched, typed = (words(staff.get(card(chat))) for chat in (signed_in, by_name))
    assert ("Signed identity" in vouched, "Only typed" in vouched) == (True, False)
    assert "Only typed, not verified Name Ada Park" in typed


def test_picked_items_are_shown_by_name(staff, world):
    chat = world.chat()
    chat.say(f"Return the bicycle from order W1000007 to my original payment method. {ADA}", "yes")
    sent = words(staff.get(card(chat))).partition("What it sends")[2]
    assert "Item ids Bicycle (color: blue, frame: large, $2,560.00) · " in sent
