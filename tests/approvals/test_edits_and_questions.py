from decimal import Decimal

import pytest

from approvals.limits import set_limit
from console.demo.examples import example_source
from tests.approvals.pages import agree, card, refund, reject, words
from tests.console.conversations.pages import HTMX, fields, link


def edit(client, address, amount, comment="", **options):
    given = {"slot-amount": amount, "edit-comment": comment}
    return client.post(f"{address}edit/", given, follow=True, **options)


def question(client, address, text, **more):
    return client.post(f"{address}ask/", {"text": text, **more}, follow=True)


def test_the_button_says_what_an_edit_would_do_and_typing_changes_nothing(ask, staff):
    chat = ask(refund(700))
    lower, higher = (words(edit(staff, card(chat), amount, headers=HTMX)) for amount in ("600", "900"))
    assert "$700.00 → $600.00 Lower to $600.00 and approve, once the customer agrees" in lower
    assert "Propose $900.00; someone else must approve" in higher
    assert [approval.status for approval in chat.approvals] == ["pending"]


def test_lowering_waits_for_the_customer_and_both_cards_tell_of_each_other(ask, staff, world, api):
    chat = ask(refund(700))
    first = card(chat)
    assert "$600.00. Waiting for the customer to confirm." in words(edit(staff, first, "600"))
    agree(api(), chat)
    old, new = words(staff.get(first)), words(staff.get(card(chat)))
    assert "Replaced by: refund of $600.00" in old
    assert "Waiting for the customer" not in old
    for told in ("Replaces: refund of $700.00", "support approved it", "Entered by support", "and done."):
        assert told in new
    assert world.shop.write_requests == 1
    late = edit(staff, first, "500", "second thoughts")
    assert (late.status_code, "second thoughts" in late.text) == (409, True)


def test_an_edit_that_cannot_go_ahead_says_why_and_keeps_the_input(ask, staff, support):
    chat = ask(refund(700))
    for amount, limit, cause in [
        ("lots", None, "That is not an amount of money."),
        ("30000", None, "does not allow this: more than was paid. Refundable: $3,200.00"),
        ("650", Decimal(600), "the running total is over your limit of $600.00."),
        ("$700", None, "Change a value first."),
    ]:
        set_limit(support.pk, limit)
        page = edit(staff, card(chat), amount, "my note")
        assert cause in words(page)
        assert (fields(page)["slot-amount"], fields(page)["edit-comment"]) == (amount, "my note")
    assert [approval.status for approval in chat.approvals] == ["pending"]


def test_someone_over_their_limit_can_lower_it_to_within(ask, staff, support, api):
    chat = ask(refund(700))
    set_limit(support.pk, Decimal(600))
    edit(staff, card(chat), "600")
    assert agree(api(), chat).startswith("I have refunded $600.00")


def test_a_question_keeps_the_card_and_is_marked_until_answered(ask, staff):
    chat = ask(refund(700))
    assert "Asked; no answer yet" in words(question(staff, card(chat), "Was it damaged?"))
    assert "Asked; no answer yet" in words(staff.get("/approvals/"))
    chat.say("The screen was cracked")
    for address in (card(chat), "/approvals/"):
        assert "Customer answered" in words(staff.get(address))
    assert "support asked this before deciding" in words(staff.get(f"/conversations/{chat.id}/"))
    assert chat.approvals[0].status == "pending"


def test_a_question_with_an_unbacked_claim_is_held_until_waved_through(ask, staff):
    chat, text = ask(refund(700)), "I have refunded $700.00. Is that all right?"
    held = question(staff, card(chat), text)
    assert "No receipt in this conversation" in words(held)
    assert not chat.state.requests[0].approver_asked
    question(staff, card(chat), text, anyway=link(held, 'name="anyway" value'))
    assert chat.state.requests[0].approver_asked


@pytest.mark.parametrize("act", ["edit", "reject"])
def test_a_comment_reaches_neither_the_customer_nor_a_channel(ask, staff, api, act):
    chat, comment = ask(refund(700)), "smells fishy"
    page = edit(staff, card(chat), "600", comment) if act == "edit" else reject(staff, chat, comment=comment)
    assert comment in words(page)
    channel = api()
    for path in ("", "messages/", *(f"versions/{number + 1}/" for number in range(chat.state.version))):
        answer = channel.get(f"/api/v1/conversations/{chat.id}/{path}")
        assert (answer.status_code, "fishy" in answer.text, "fraud" in answer.text) == (200, False, False)


def test_a_rule_for_supervisors_offers_others_only_a_question(ask, staff, world, signed_in, supervisor):
    rule = "when: refunds_with_this_one > 500,"
    world.load(example_source("retail").replace(rule, f"{rule} role: supervisor,"))
    chat = ask(refund(700))
    assert "Supervisors only" in words(staff.get("/approvals/"))
    offers = ("Approve refund", "Reject…", "Change…", "Ask the customer…")
    theirs, mine = words(signed_in(supervisor).get(card(chat))), words(staff.get(card(chat)))
    assert [offer for offer in offers if offer in mine] == ["Ask the customer…"]
    assert all(offer in theirs for offer in offers)
    assert edit(staff, card(chat), "600").status_code == 403
