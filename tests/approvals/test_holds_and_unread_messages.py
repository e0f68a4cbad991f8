from decimal import Decimal

from approvals.limits import set_limit
from console.demo.examples import example_source
from tests.approvals.pages import approve, card, lose_answers, refund, reject, words
from tests.world import LEE
from turns.core.contracts.inputs import Settlement
from turns.privacy.erasure import erase
from turns.store.models import AuditEntry, Message


def test_the_card_shows_unread_messages_first_and_a_vote_must_cover_them(ask, staff, world):
    chat = ask()
    chat.take_over()
    first = chat.post("It was a <b>gift</b>.").number
    page = staff.get(card(chat))
    assert words(page).index("It was a <b>gift</b>.") < words(page).index("Why it stopped")
    assert f'name="read_through" value="{first}"' in page.text

    last = chat.post("Please hurry.").number
    refused = approve(staff, chat, read_through=first)
    assert (refused.status_code, world.shop.write_requests) == (409, 0)
    assert f'name="read_through" value="{last}"' in refused.text
    assert "Approved and done" in words(approve(staff, chat, read_through=last))


def test_the_api_takes_the_last_message_read(ask, api, support):
    chat = ask()
    chat.take_over()
    chat.post("Please hurry.")
    url, key = f"/api/v1/approvals/{chat.approvals[-1].id}/decision/", api(support)

    refused = key.post(url, {"decision": "approve"})
    assert (refused.status_code, refused.json()["code"]) == (409, "MESSAGE_UNREAD")
    assert key.post(url, {"decision": "approve", "read_through": "msg_none"}).status_code == 400
    read = Message.objects.get(text="Please hurry.").id
    assert key.post(url, {"decision": "approve", "read_through": read}).json()["status"] == "approved"


def test_a_supervisor_sees_why_a_record_is_held_and_lifts_the_hold(ask, staff, signed_in, supervisor):
    fraud = ask(refund(800, "W1000003"))
    reject(staff, fraud, comment="Third card this week")
    later = ask(refund(100, "W1000003"))
    for page in (card(later), "/holds/"):
        assert "Suspected fraud Third card this week" in words(staff.get(page))

    lift = f"/holds/{fraud.approvals[0].id}/lift/"
    assert staff.post(lift).status_code == 403
    for _ in range(2):
        assert "Nothing is held" in words(signed_in(supervisor).post(lift, follow=True))
    assert AuditEntry.objects.filter(act="lift_hold").count() == 1


def test_a_wrong_settlement_stays_listed_after_erasure_and_holds_the_order(ask, staff, world):
    world.around = lose_answers
    chat = ask(refund(40))
    world.wait(minutes=5)
    key = chat.attempts[-1].key
    chat.act(Settlement(key=key, happened=False, grounds="not in the ledger", by=LEE))
    world.around = lambda request, proceed: proceed()
    world.wait(minutes=15)
    assert erase(chat.id, LEE, world.time)

    shown = words(staff.get("/attention/"))
    assert "Settled wrongly Issue refund (40.00)" in shown
    assert key in shown
    assert ask(refund(40)).approvals[-1].approval.supervisors_only


def test_a_limit_counts_the_running_total(ask, staff, support, world):
    world.load(example_source("retail").replace("with_this_one > 500", "with_this_one > 100"))
    set_limit(support.pk, Decimal(300))
    first, second = ask(refund(250, "W1000003")), ask(refund(250, "W1000003"))

    assert "Approved and done" in words(approve(staff, first))
    assert "running total is over your limit of $300.00" in words(staff.get(card(second)))
    assert (approve(staff, second).status_code, len(world.shop.ledger)) == (403, 1)


def test_an_edit_is_held_against_an_amount_that_is_worked_out(ask, staff, support, world):
    world.load(
        example_source("retail").replace("amount\n        editable", "times(amount, 2)\n        editable")
    )
    set_limit(support.pk, Decimal(1000))
    chat = ask(refund(600, "W1000003"))
    assert chat.approvals[-1].approval.write.amount == "1200.00"

    refused = staff.post(f"{card(chat)}edit/", {"slot-amount": "590"})
    assert "running total is over your limit of $1,000.00" in words(refused)
    assert staff.post(f"{card(chat)}edit/", {"slot-amount": "300"}).status_code == 302
