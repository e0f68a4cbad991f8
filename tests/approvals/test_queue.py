import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals import queue
from tests.approvals.pages import TWO_PEOPLE, approve, card, listed, refund, reject, words


def test_an_empty_queue_says_what_will_appear(staff):
    assert "Nothing is waiting for approval" in words(staff.get("/approvals/"))


def test_the_nearest_deadline_is_first_and_the_tab_counts(ask, staff, world):
    chats = []
    for amount in (900, 600, 700):
        chats.append(ask(refund(amount)).id)
        world.wait(minutes=10)
    assert listed(staff) == chats
    page = staff.get("/approvals/")
    assert "<title>(3) Approvals" in page.text
    assert "3 hours, 30 minutes left" in words(page)


def test_among_equal_deadlines_the_longest_wait_is_first_and_next_follows_the_list(ask, staff, world):
    world.wait(hours=10)  # after closing time
    chats = []
    for amount in range(600, 606):
        chats.append(ask(refund(amount)))
        world.wait(minutes=1)
    assert len({chat.approvals[0].expires_at for chat in chats}) == 1
    assert listed(staff) == [chat.id for chat in chats]
    assert [staff.get(f"{card(chat)}next/").url for chat in chats[:-1]] == [card(chat) for chat in chats[1:]]


def test_a_poll_brings_rows_and_counts_but_no_form(ask, staff):
    ask()
    news = staff.get("/approvals/", headers={"HX-Request": "true"})
    assert "<title>(1) Approvals" in news.text
    assert "Cancellation of order #W1000001" in words(news)
    assert "<form" not in news.text


def test_filters_live_in_the_address(ask, staff):
    cancel, mine, done = ask(), ask(refund(600)), ask(refund(700))
    staff.post(f"{card(mine)}claim/")
    reject(staff, done)
    assert listed(staff, "?tool=issue_refund") == listed(staff, "?show=mine") == [mine.id]
    assert listed(staff, "?show=unclaimed") == [cancel.id]
    assert listed(staff, "?show=decided") == [done.id]
    assert listed(staff, "?show=decided&tool=cancel_pending_order") == []


@pytest.mark.parametrize("query", ["show=everything", "tool=%00", f"tool={'x' * 65}"])
def test_a_filter_that_makes_no_sense_is_refused(staff, query):
    assert staff.get(f"/approvals/?{query}").status_code == 400


def test_a_claim_warns_colleagues_binds_nobody_and_runs_out(ask, staff, signed_in, support2, world):
    chat, colleague = ask(), signed_in(support2)
    staff.post(f"{card(chat)}claim/")
    colleague.post(f"{card(chat)}claim/", {"release": ""})
    assert "Claimed by support " in words(colleague.post(f"{card(chat)}claim/", follow=True))
    world.wait(minutes=10)
    assert listed(colleague, "?show=unclaimed") == [chat.id]
    assert "Claimed by you" in words(colleague.post(f"{card(chat)}claim/", follow=True))
    assert "Approved and done" in words(approve(staff, chat))


def test_a_released_claim_is_gone(ask, staff):
    chat = ask()
    staff.post(f"{card(chat)}claim/")
    staff.post(f"{card(chat)}claim/", {"release": ""})
    assert listed(staff, "?show=mine") == []


def test_expired_rejected_and_superseded_stay_distinct(ask, staff, world):
    reject(staff, ask())
    ask(refund(600)).say("never mind")
    ask(refund(700))
    world.wait(hours=5)
    page = staff.get("/approvals/?show=decided")
    assert [words(page).count(word) for word in ("Rejected", "Superseded", "Expired")] == [1, 1, 1]
    assert listed(staff) == []


def test_the_decided_list_ends_with_the_latest_few(ask, staff, world, monkeypatch):
    monkeypatch.setattr(queue, "DECIDED_SHOWN", 2)
    chats = [ask(refund(amount)) for amount in (600, 601, 602)]
    for chat in chats:
        world.wait(minutes=1)
        chat.decide(approve=False)
    assert listed(staff, "?show=decided") == [chats[2].id, chats[1].id]


@pytest.mark.parametrize("page", ["/approvals/", "/attention/", "card"])
def test_a_page_costs_the_same_however_much_waits(ask, staff, world, page):
    first = ask(TWO_PEOPLE)

    def queries_after_adding(count):
        for amount in range(600, 600 + count):
            staff.post(f"{card(ask(refund(amount)))}claim/")
            world.chat().say("I want to talk to a person")
        world.wait(minutes=1 if count > 1 else 220)
        with CaptureQueriesContext(connection) as queries:
            assert staff.get(card(first) if page == "card" else page).status_code == 200
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(4)
