import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals import queue
from tests.approvals.pages import TWO_PEOPLE, approve, card, listed, refund, reject, words


def test_an_empty_queue_says_what_will_appear(desk):
    assert "Nothing is waiting for approval" in words(desk.get("/approvals/"))


def test_the_nearest_deadline_is_first_and_the_tab_counts(ask, desk, world):
    chats = []
    for amount in (900, 600, 700):
        chats.append(ask(refund(amount)).id)
        world.wait(minutes=10)
    assert listed(desk) == chats
    page = desk.get("/approvals/")
    assert "<title>(3) Approvals" in page.text
    assert "3 hours, 30 minutes left" in words(page)


def test_among_equal_deadlines_the_longest_wait_is_first_and_next_follows_the_list(ask, desk, world):
    world.wait(hours=10)  # after closing time
    chats = []
    for amount in range(600, 606):
        chats.append(ask(refund(amount)))
        world.wait(minutes=1)
    assert len({chat.approvals[0].expires_at for chat in chats}) == 1
    assert listed(desk) == [chat.id for chat in chats]
    assert [desk.get(f"{card(chat)}next/").url for chat in chats[:-1]] == [card(chat) for chat in chats[1:]]


def test_a_poll_brings_rows_and_counts_but_no_form(ask, desk):
    ask()
    news = desk.get("/approvals/", headers={"HX-Request": "true"})
    assert "<title>(1) Approvals" in news.text
    assert "Cancellation of order #W1000001" in words(news)
    assert "<form" not in news.text


def test_filters_live_in_the_address(ask, desk):
    cancel, mine, done = ask(), ask(refund(600)), ask(refund(700))
    desk.post(f"{card(mine)}claim/")
    reject(desk, done)
    assert listed(desk, "?tool=issue_refund") == listed(desk, "?show=mine") == [mine.id]
    assert listed(desk, "?show=unclaimed") == [cancel.id]
    assert listed(desk, "?show=decided") == [done.id]
    assert listed(desk, "?show=decided&tool=cancel_pending_order") == []


@pytest.mark.parametrize("query", ["show=everything", "tool=%00", f"tool={'x' * 65}"])
def test_a_filter_that_makes_no_sense_is_refused(desk, query):
    assert desk.get(f"/approvals/?{query}").status_code == 400


def test_a_claim_warns_colleagues_binds_nobody_and_runs_out(ask, desk, signed_in, support2, world):
    chat, colleague = ask(), signed_in(support2)
    desk.post(f"{card(chat)}claim/")
    colleague.post(f"{card(chat)}claim/", {"release": ""})
    assert "Claimed by support " in words(colleague.post(f"{card(chat)}claim/", follow=True))
    world.wait(minutes=10)
    assert listed(colleague, "?show=unclaimed") == [chat.id]
    assert "Claimed by you" in words(colleague.post(f"{card(chat)}claim/", follow=True))
    assert "Approved and done" in words(approve(desk, chat))


def test_a_released_claim_is_gone(ask, desk):
    chat = ask()
    desk.post(f"{card(chat)}claim/")
    desk.post(f"{card(chat)}claim/", {"release": ""})
    assert listed(desk, "?show=mine") == []


def test_expired_rejected_and_superseded_stay_distinct(ask, desk, world):
    reject(desk, ask())
    ask(refund(600)).say("never mind")
    ask(refund(700))
    world.wait(hours=5)
    page = desk.get("/approvals/?show=decided")
    assert [words(page).count(word) for word in ("Rejected", "Superseded", "Expired")] == [1, 1, 1]
    assert listed(desk) == []


def test_the_decided_list_ends_with_the_latest_few(ask, desk, world, monkeypatch):
    monkeypatch.setattr(queue, "DECIDED_SHOWN", 2)
    chats = [ask(refund(amount)) for amount in (600, 601, 602)]
    for chat in chats:
        world.wait(minutes=1)
        chat.decide(approve=False)
    assert listed(desk, "?show=decided") == [chats[2].id, chats[1].id]


@pytest.mark.parametrize("page", ["/approvals/", "/attention/", "card"])
def test_a_page_costs_the_same_however_much_waits(ask, desk, world, page):
    first = ask(TWO_PEOPLE)

    def queries_after_adding(count):
        for amount in range(600, 600 + count):
            desk.post(f"{card(ask(refund(amount)))}claim/")
            world.chat().say("I want to talk to a person")
        world.wait(minutes=1 if count > 1 else 220)
        with CaptureQueriesContext(connection) as queries:
            assert desk.get(card(first) if page == "card" else page).status_code == 200
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(4)
