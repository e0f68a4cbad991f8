from datetime import timedelta

import pytest
from django.db import connection

from approvals import attention
from tests.approvals.pages import approve, card, lose_answers, refund, refuse_writes, words
from tests.world import ADA, SAM
from turns.core.contracts.inputs import OperatorReply
from turns.core.readers.default_reader import read_without_model
from turns.pipeline import pause


def shown(client):
    return words(client.get("/attention/"))


def kinds(client):
    return [group.kind for group in client.get("/attention/").context["groups"]]


def settle(client, chat, happened="yes", grounds="Refund R-17 is in the shop's books."):
    address = f"/attention/writes/{chat.attempts[-1].key}/settle/"
    return client.post(address, {"happened": happened, "grounds": grounds}, follow=True)


def crash(*arguments):
    raise RuntimeError("broken")


@pytest.fixture
def unknown(ask, world):
    world.around = lose_answers
    chat = ask(refund(40))
    world.wait(minutes=5)
    return chat


def test_an_empty_list_says_so(ask, staff):
    ask(), ask(refund(40))
    assert "Nothing needs attention" in shown(staff)


def test_a_hand_over_waits_whenever_the_customer_has_no_answer(staff, world):
    chat = world.chat()
    chat.say("I want to talk to a person")
    assert "The customer asked for a person. I want to talk to a person" in shown(staff)
    assert staff.get("/approvals/").context["needing_attention"]() == 1
    chat.act(OperatorReply(text="Hello, Sam here.", by=SAM))
    assert kinds(staff) == []
    chat.say("Hello Sam")
    assert kinds(staff) == ["handed_over"]
    chat.hand_back()
    assert kinds(staff) == []


def test_a_long_list_says_how_much_is_not_shown(staff, world, monkeypatch):
    monkeypatch.setattr(attention, "SHOWN", 1)
    for _ in range(3):
        world.chat().say("I want to talk to a person")
    assert "(3) Needs attention" in shown(staff)
    assert "2 more of this kind" in shown(staff)


def test_an_approval_is_listed_near_its_deadline(ask, staff, world):
    chat = ask()
    world.wait(hours=3, minutes=40)
    assert "it expires in 20 minutes" in shown(staff)
    assert card(chat) in staff.get("/attention/").text


def test_nobody_settles_what_warrant_is_still_checking(ask, staff, world):
    world.around = lose_answers
    chat = ask(refund(40))
    assert "Warrant is still checking" in shown(staff)
    assert (settle(staff, chat).status_code, chat.attempts[-1].status) == (409, "unknown")


def test_a_person_settles_an_unknown_outcome_with_grounds(unknown, staff):
    attempt = unknown.attempts[-1]
    assert "Settle it" in shown(staff)
    page = words(staff.get(f"/attention/writes/{attempt.key}/"))
    assert f"Idempotency key{attempt.key}" in page
    assert "Amount $40.00" in page
    assert page.count("UTC Sent") + page.count("UTC Looked up") == attempt.tries > 1
    assert "support found at 2026-03-02 15:05 UTC that it happened. Refund R-17" in words(
        settle(staff, unknown)
    )
    assert (unknown.attempts[-1].status, kinds(staff)) == ("success", [])
    assert "R-17" not in " ".join(unknown.replies)


@pytest.mark.parametrize(
    ("fields", "cause"), [({"grounds": " \r\n"}, "Say where you looked"), ({"happened": ""}, "Say whether")]
)
def test_a_settlement_needs_a_finding_and_grounds(unknown, staff, fields, cause):
    page = settle(staff, unknown, **fields)
    assert (page.status_code, unknown.attempts[-1].status) == (400, "unknown")
    assert cause in words(page)


def test_a_second_settlement_sees_the_first_and_keeps_its_words(unknown, staff, signed_in, support2):
    settle(staff, unknown)
    page = settle(signed_in(support2), unknown, "no", "I saw nothing.")
    assert (page.status_code, unknown.attempts[-1].status) == (409, "success")
    assert "support found at" in words(page)
    assert "I saw nothing.</textarea>" in page.text


def test_a_late_answer_that_contradicts_a_settlement_is_raised(unknown, staff, world, signed_in, supervisor):
    settle(staff, unknown, "no")
    assert kinds(staff) == []
    world.around = lambda request, proceed: proceed()
    world.wait(minutes=15)
    assert "settled as not done, but a late answer says that it happened" in shown(staff)
    signed_in(supervisor).post(f"/holds/{unknown.attempts[-1].key}/lift/")
    assert kinds(staff) == ["handed_over"]


def test_a_failed_write_stays_until_dismissed_or_old(ask, staff, world):
    world.around = refuse_writes
    first, _ = ask(refund(40)), ask(refund(50))
    assert "The card has expired" in words(staff.get(f"/attention/writes/{first.attempts[-1].key}/"))
    assert "$40.00" in shown(staff)
    for _ in range(2):
        staff.post(f"/attention/dismiss/failed/{first.attempts[-1].key}/")
    assert ("$40.00" in shown(staff), "$50.00" in shown(staff)) == (False, True)
    world.wait(days=8)
    assert kinds(staff) == []


def test_an_input_that_keeps_failing_is_shown_and_then_parked(staff, world):
    world.swap(read=crash)
    stored = world.chat().post("hello")
    world.wait(seconds=1)
    assert kinds(staff) == ["failing_job"]
    world.wait(minutes=1)
    assert kinds(staff) == ["handed_over", "parked"]
    staff.post(f"/attention/dismiss/parked/{stored.turn}/")
    assert kinds(staff) == ["handed_over"]


def test_paused_writes_are_listed_and_an_approver_is_told(ask, staff):
    chat = ask()
    pause.pause("cancel_pending_order", "stocktaking")
    assert "Approved, but not sent yet" in words(approve(staff, chat))
    assert "The tool cancel_pending_order is paused. Stocktaking" in shown(staff)


def test_a_worker_is_silent_once_due_work_has_waited(staff, world):
    world.eager = False
    world.chat().post("hello")
    assert kinds(staff) == []
    world.time += timedelta(minutes=2)
    assert "One job has waited 2 minutes for a worker" in shown(staff)
    world.settle()
    assert kinds(staff) == []


def test_a_model_is_down_until_it_answers_again(staff, world, engineer, signed_in):
    world.swap(read=lambda *given: read_without_model(*given).replace(fallback="it timed out"))
    world.chat().say("hello")
    assert "The model failed on the last message: it timed out." in shown(staff)
    assert "The model failed on the last message" in shown(signed_in(engineer))
    world.swap(read=read_without_model)
    world.chat().say("hello")
    assert kinds(staff) == []


def test_a_failed_step_is_listed_until_it_is_put_back(staff, world):
    world.around = lambda request, proceed: None
    chat = world.chat()
    chat.say(f"where is W1000002? {ADA}")
    world.wait(minutes=5)
    assert kinds(staff) == ["handed_over", "halted"]
    world.around = lambda request, proceed: proceed()
    chat.hand_back()
    assert kinds(staff) == []


def test_the_count_on_every_page_is_two_queries_and_matches_the_list(ask, world, django_assert_num_queries):
    ask()
    pause.pause("issue_refund", "")
    pause.pause("*", "")
    later = world.time + timedelta(hours=3, minutes=45)
    world.eager = False
    for text in ("hello", "hi"):
        world.chat().post(text)
    with django_assert_num_queries(2):
        counted = attention.count(later)
    assert counted == sum(len(group.rows) for group in attention.groups(later)) == 4


def test_parked_inputs_are_found_by_their_own_index(world):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")  # the table is tiny
    assert "trace_parked" in attention.parked(world.time).explain()
