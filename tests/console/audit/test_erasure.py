from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from approvals.models import Claim, Dismissal
from tests.console.audit.conftest import WRONG
from tests.world import ADA, LEE
from turns.privacy import customer_search, erasure
from turns.store.models import AuditEntry, Conversation, Message, Tombstone


def tables_holding(text):
    return {model.__name__ for model in apps.get_models() if text in str(list(model._base_manager.values()))}


def alive():
    return set(Conversation.objects.values_list("id", flat=True))


def searched(client, url):
    """The context of each answer, as the page follows its search to the end."""
    pages = [client.get(url).context]
    while not pages[-1]["search"].is_finished:
        form = {"search": pages[-1]["signed_search"]}
        pages.append(client.post(url, form, headers={"HX-Request": "true"}).context)
    return pages


def test_a_customers_conversations_go_whole_and_leave_only_ids(staff, world, submitted):
    again, stranger = world.chat("leads"), world.chat("leads")
    again.say(WRONG)
    stranger.say("13900139000")
    url = f"/conversations/{submitted.id}/erase/"
    page = searched(staff, url)[-1]
    assert {row["match"].conversation.id for row in page["rows"]} == {submitted.id, again.id}
    staff.post(url, {"search": page["signed_search"], "conversation": [submitted.id, again.id, stranger.id]})
    assert (alive(), tables_holding(WRONG)) == ({stranger.id}, set())
    assert tables_holding(submitted.id) == {"Tombstone", "AuditEntry"}
    assert {entry.actor for entry in AuditEntry.objects.filter(act="erasure")} == {"supervisor"}


def test_nothing_is_listed_or_erased_until_the_search_has_read_every_input(
    staff, world, submitted, monkeypatch
):
    monkeypatch.setattr(customer_search, "STEP_SIZE", 1)
    last = world.chat("leads")
    last.say("你好", WRONG)
    url = f"/conversations/{submitted.id}/erase/"
    *steps, finished = searched(staff, url)
    assert len(steps) > 2
    assert not any(step["rows"] for step in steps)
    assert [row["match"].conversation.id for row in finished["rows"]] == [submitted.id, last.id]

    for search in ("", "altered", steps[0]["signed_search"]):
        page = staff.post(url, {"search": search, "conversation": submitted.id})
        assert "Erase the ticked" not in page.text
    assert staff.post(url, {"search": finished["signed_search"]}).status_code == 400
    assert alive() == {submitted.id, last.id}


def test_a_conversation_that_began_after_the_search_is_offered_next(staff, world, submitted):
    url = f"/conversations/{submitted.id}/erase/"
    page = searched(staff, url)[-1]
    late = world.chat("leads")
    late.say(WRONG)
    answer = staff.post(url, {"search": page["signed_search"], "conversation": submitted.id})
    assert (answer.url, alive()) == (f"/conversations/{late.id}/erase/", {late.id})


def test_a_tombstone_opens_the_guard_for_its_own_conversation_alone(world, submitted):
    erasure.erase(world.chat().id, LEE, world.time)
    for statement in (
        "DELETE FROM turns_message",
        "DELETE FROM turns_tombstone",
        "DELETE FROM turns_auditentry",
    ):
        with pytest.raises(IntegrityError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)


def test_it_waits_for_unsettled_work(world):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    assert not erasure.erase(chat.id, LEE, world.time)
    world.wait(minutes=5)
    assert chat.decide() is None
    world.wait(minutes=1)
    assert (alive(), len(world.shop.ledger), AuditEntry.objects.get(act="erasure").actor) == (set(), 1, "lee")


def test_a_channels_late_retry_does_not_bring_it_back(transactional_db, world, api):
    world.eager, client = True, api()

    def start():
        return client.post("/api/v1/conversations/", {"playbook": "leads"}, headers={"Idempotency-Key": "a"})

    def send():
        return client.post(
            f"/api/v1/conversations/{id}/messages/", {"text": WRONG}, headers={"Idempotency-Key": "b"}
        )

    id = start().json()["id"]
    send()
    call_command("erase", id)
    assert (start().status_code, send().status_code, alive(), tables_holding(WRONG)) == (
        410,
        410,
        set(),
        set(),
    )


def test_an_interrupted_purge_resumes_and_spares_open_approvals_unknown_writes_and_recent_talk(
    world, monkeypatch
):
    monkeypatch.setattr(erasure, "BATCH", 2)
    for _ in range(5):
        world.chat().say("hello")
    approval, unknown = world.chat(), world.chat()
    approval.say(f"Refund $700 on W1000007, {ADA}", "yes")
    world.around = lambda request, proceed: None if request.is_write else proceed()
    unknown.say(f"Refund $5 on W1000003, {ADA}", "yes")
    world.time += timedelta(days=2)
    recent = world.chat()
    cutoff = world.time - timedelta(days=1)

    removed, remove = [], erasure._remove

    def dying(conversation, *rest):
        remove(conversation, *rest)
        removed.append(conversation.id)
        if len(removed) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(erasure, "_remove", dying)
    with pytest.raises(KeyboardInterrupt):
        list(erasure.purge(cutoff, LEE, world.time))
    assert (Tombstone.objects.count(), removed[-1] in alive()) == (2, True)
    assert sorted(erasure.purge(cutoff, LEE, world.time)) == [False, False, True, True, True]
    assert alive() == {approval.id, unknown.id, recent.id}


def test_a_tombstone_put_beside_a_living_conversation_is_caught(world):
    chat = world.chat()
    with transaction.atomic():
        Tombstone.objects.create(conversation=chat.id, cause="request", erased_at=world.time)
        with pytest.raises(CommandError, match="has a tombstone"):
            call_command("verify_history")
        transaction.set_rollback(True)


def test_claims_dismissals_and_flags_go_with_their_conversation(staff, world, supervisor):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    reply = Message.objects.filter(role="assistant").latest("number")
    staff.post(f"/messages/{reply.id}/why/0/flag/", {"note": ADA})
    chat.decide()
    Claim.objects.create(approval=chat.approvals[0], user=supervisor, expires_at=world.time)
    Dismissal.objects.create(
        kind="parked", subject=reply.turn, conversation_id=chat.id, user=supervisor, created_at=world.time
    )
    assert "Note" in tables_holding(ADA)
    assert erasure.erase(chat.id, LEE, world.time)
    connection.check_constraints()
    assert (tables_holding(ADA), tables_holding(chat.id)) == (set(), {"Tombstone", "AuditEntry"})


@pytest.fixture
def pending(world):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    assert not erasure.erase(chat.id, LEE, world.time)
    return chat


def test_a_pending_erasure_is_shown_and_can_be_cancelled(pending, world, signed_in, supervisor, support):
    client, page, notice = signed_in(supervisor), f"/conversations/{pending.id}/", "lee asked for this"
    assert all(notice in client.get(url).text for url in (page, "/conversations/"))
    assert notice in signed_in(support).get(page).text
    for _ in range(2):
        assert notice not in client.post(f"{page}erase/cancel/", follow=True).text
    pending.decide()
    world.wait(minutes=5)
    assert (alive(), AuditEntry.objects.get(act="erasure_cancel").actor) == ({pending.id}, "supervisor")


def test_a_pending_erasure_waits_while_the_customer_is_writing(pending, world):
    pending.decide()
    pending.say("Where is W1000002?")
    world.wait(minutes=29)
    assert alive() == {pending.id}
    world.wait(minutes=2)
    assert alive() == set()


def test_an_open_page_reloads_and_says_that_its_conversation_is_erased(world, submitted, signed_in, support):
    client, page = signed_in(support), f"/conversations/{submitted.id}/"
    erasure.erase(submitted.id, LEE, world.time)
    assert client.get(f"{page}updates/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "This conversation has been erased." in client.get(page).text
