from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from approvals.views import votes, waiting
from console.site.wiring import worker_on
from tests.approvals.pages import (
    TWO_PEOPLE,
    approve,
    card,
    listed,
    lose_answers,
    refund,
    refuse_writes,
    reject,
    words,
)


def test_approving_writes_once_and_says_so(ask, staff, world):
    shown = words(approve(staff, ask()))
    assert "Approved and done." in shown
    assert "Order #W1000001 is cancelled" in shown
    assert world.shop.write_requests == 1


def test_a_rejection_keeps_its_reason_and_comment_from_the_customer(ask, staff, world):
    chat = ask()
    shown = words(reject(staff, chat, comment="looks stolen"))
    assert "support rejected it at 2026-03-02 15:00 UTC. Suspected fraud" in shown
    assert "looks stolen" in shown
    assert not any("stolen" in reply or "fraud" in reply for reply in chat.replies)
    assert world.shop.write_requests == 0


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"reason": ""}, "Choose a reason"),
        ({"reason": "meh"}, "meh is not one of"),
        ({"decision": "maybe"}, "Choose approve or reject"),
        ({"comment": "my note" * 300}, "at most 2000 characters"),
        ({"comment": "my note\x00"}, "Null characters"),
    ],
)
def test_a_bad_form_names_the_cause_and_keeps_the_comment(ask, staff, fields, cause):
    chat = ask()
    page = reject(staff, chat, **{"comment": "my note"} | fields)
    assert (page.status_code, chat.approvals[-1].status) == (400, "pending")
    assert cause in words(page)
    assert "my note" in words(page)


def test_the_first_of_two_is_told_that_nothing_is_done(ask, staff, signed_in, support2, world):
    chat = ask(TWO_PEOPLE)
    page = approve(staff, chat)
    assert "still needs one more person" in words(page)
    assert "/decide/" not in page.text
    assert (approve(staff, chat).status_code, world.shop.write_requests) == (403, 0)
    assert "Approved and done" in words(approve(signed_in(support2), chat))


def test_an_order_that_shipped_meanwhile_is_not_cancelled_and_both_sides_are_told(ask, staff, world):
    chat = ask()
    world.store.orders["#W1000001"]["status"] = "processed"
    assert "Superseded, so it was not carried out. Order not pending." in words(
        approve(staff, chat, move_on="1")
    )
    assert "can't cancel" in chat.replies[-1]
    assert world.shop.write_requests == 0


@pytest.mark.parametrize(
    ("shop", "news"), [(lose_answers, "The outcome is being confirmed"), (refuse_writes, "but it failed")]
)
def test_a_write_without_a_receipt_is_not_called_done(ask, staff, world, shop, news):
    chat = ask()
    world.around = shop
    shown = words(approve(staff, chat))
    assert news in shown
    assert "Approved and done" not in shown


def test_a_decision_that_no_worker_takes_is_not_called_decided(ask, staff, world, monkeypatch):
    chat = ask()
    world.eager = False
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0)
    assert "no worker has processed it yet" in words(approve(staff, chat, move_on="1"))


def test_past_its_deadline_it_is_expired_even_before_a_sweep(ask, staff, world):
    chat = ask()
    world.time += timedelta(hours=4)
    assert (listed(staff), listed(staff, "?show=decided")) == ([], [chat.id])
    assert "/decide/" not in staff.get(card(chat)).text
    page = approve(staff, chat)
    assert (page.status_code, chat.approvals[-1].status, world.shop.write_requests) == (409, "expired", 0)
    assert "Expired before it was decided" in words(page)


def test_a_form_sent_again_shows_who_decided_and_leaves_the_next_alone(ask, staff, world):
    first, second = ask(refund(600)), ask(refund(700, "W1000003"))
    assert approve(staff, first, move_on="1").redirect_chain[-1][0] == card(second)
    world.wait(minutes=5)
    again = approve(staff, first, move_on="1")
    assert again.status_code == 409
    assert "changed nothing. support approved it at 2026-03-02 15:00 UTC" in words(again)
    assert (second.approvals[-1].status, world.shop.write_requests) == ("pending", 1)


def test_moving_on_keeps_the_filter_and_skips_what_is_not_mine_to_do(ask, staff, signed_in, support2, world):
    chats = []
    for asked in (refund(600), "Cancel W1000001, I ordered it by mistake.", *map(refund, (610, 2100, 620))):
        chats.append(ask(asked))
        world.wait(minutes=1)
    first, _, claimed, voted, free = chats
    signed_in(support2).post(f"{card(claimed)}claim/")
    approve(staff, voted)
    assert staff.get(f"{card(first)}next/?tool=issue_refund").url == f"{card(free)}?tool=issue_refund"
    assert staff.get(f"{card(free)}next/").url == card(first)


def test_of_two_opposite_buttons_one_wins_and_the_other_keeps_their_comment(
    ask, staff, signed_in, support2, world, monkeypatch
):
    chat, both_saw_it_pending, submit = ask(), Barrier(2, timeout=20), votes.submit_decision

    def together(record, decision):
        both_saw_it_pending.wait()
        return submit(record, decision)

    def press(button, client, name):
        try:
            return name, button(client, chat, comment=f"note of {name}.")
        finally:
            connection.close()

    monkeypatch.setattr(votes, "submit_decision", together)
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 20)
    world.swap(wake=lambda key: worker_on(world.ports).run(key))
    with ThreadPoolExecutor(2) as pool:
        pages = pool.map(press, (approve, reject), (staff, signed_in(support2)), ("support", "support2"))
        (winner, won), (loser, lost) = sorted(pages, key=lambda pair: pair[1].status_code)
    status = "approved" if winner == "support" else "rejected"
    assert (won.status_code, lost.status_code, chat.approvals[-1].status) == (200, 409, status)
    assert f"Your decision was not counted. {winner} {status} it at" in words(lost)
    assert f"note of {loser}.</textarea>" in lost.text
    world.wait(seconds=10)  # a write gives way to the loser's input, and is then taken up again
    assert world.shop.write_requests == (status == "approved")
