"""Writes that started after the backup. Deleting their rows plays the restore."""

from datetime import timedelta
from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.urls import reverse

from console.demo.backends import Response
from console.site import database
from console.site.backups import unfinished
from console.site.backups.carry_over import read_carry_over
from console.site.backups.resources import Resources
from tests.pipeline.steps import awaiting, confirm, refund, refunded
from tests.world import SAM
from turns.privacy.erasure import erase, purge
from turns.store.models import AttemptRecord, Conversation, HoldRecord
from turns.store.resources import resource_state


def restored(world, after_the_backup):
    """Runs it, then returns the database to where it was. Returns the write that it made."""
    with transaction.atomic():
        after_the_backup()
        attempt = AttemptRecord.objects.get()
        resources = Resources.read(StringIO())
        transaction.set_rollback(True)
    world.around = lambda request, proceed: proceed()
    for _ in range(2):
        resources.apply()
    return attempt


def total_of(attempt):
    return Decimal(resource_state(attempt.write.resource, 0).total)


@pytest.fixture
def unsettled(world):
    """The shop paid $200, and Warrant had no answer yet."""

    def lose_the_answer():
        chat = confirm(refund(world))
        world.around = lambda request, proceed: (proceed(), Response(502, {}))[-1]
        world.settle()
        assert chat.attempts[0].status == "unknown"

    return restored(world, lose_the_answer)


def test_staff_see_an_unsettled_write_and_an_engineer_sees_no_values(unsettled, signed_in, support, engineer):
    for page in ("/attention/", "/holds/"):
        text, masked = signed_in(support).get(page).text, signed_in(engineer).get(page).text
        assert "Refund of $200.00 on order #W1000003" in text
        assert "order_id: #W1000003" in text
        assert unsettled.key in text
        assert (unsettled.key in masked, "W1000003" in masked) == (True, False)


@pytest.mark.parametrize(("happened", "refunds"), [("yes", [200]), ("no", [200, 200])])
def test_the_resource_takes_no_write_until_a_supervisor_settles_it(
    world, unsettled, signed_in, supervisor, happened, refunds
):
    client, lift = signed_in(supervisor), f"/holds/{HoldRecord.objects.get().id}/lift/"
    again = awaiting(world, 200)
    again.decide(by=SAM.replace(supervises=True))
    client.post(lift)
    world.wait(seconds=30)
    assert refunded(world) == [200]

    for _ in range(2):
        client.post(lift, {"happened": happened})
    world.wait(seconds=30)

    assert (total_of(unsettled), refunded(world)) == (200, refunds)
    assert HoldRecord.objects.get(cause="lost_unknown").description == ""
    is_asked_again = any(each.status == "pending" for each in again.approvals)
    is_listed = "after the backup, and succeeded" in client.get("/attention/").text
    assert is_asked_again == is_listed == (happened == "yes")


def test_a_success_that_the_customer_was_told_only_counts(world):
    made = restored(world, lambda: refund(world).say("yes"))

    assert (total_of(made), HoldRecord.objects.count()) == (200, 0)


def test_a_success_that_the_customer_never_heard_of_holds_its_resource(world, signed_in, support):
    def leave_before_the_answer():
        chat = refund(world)
        world.wait(seconds=1)
        chat.act("yes")

    made = restored(world, leave_before_the_answer)

    assert "after the backup, and succeeded" in signed_in(support).get("/attention/").text
    assert "review" in refund(world).say("yes")
    assert (total_of(made), refunded(world)) == (200, [200])


def test_a_success_whose_request_is_open_again_holds_its_resource_through_an_erasure(world):
    chat = refund(world)
    made = restored(world, lambda: chat.say("yes"))
    assert erase(chat.id, SAM, world.time)

    assert [hold.cause for hold in resource_state(made.write.resource, 0).holds] == ["lost_success"]
    assert HoldRecord.objects.get().description == ""


def test_a_conversation_that_arrives_at_the_same_key_again_sends_nothing(world):
    chat = world.chat()

    def ask():
        chat.say("refund $200 on order W1000003, ada.park@example.com", "yes")

    made = restored(world, ask)
    ask()
    world.wait(minutes=1)

    assert [(each.key, each.status) for each in chat.attempts] == [(made.key, "success")]
    assert (total_of(made), world.shop.write_requests) == (200, 1)


def test_without_the_replaced_database_the_operator_is_told_from_when_to_check(world):
    refund(world).say("yes")
    call_command("restore", "--already-restored", stdout=(printed := StringIO()))

    assert "are missing: check your back ends for writes since 2026-03-02 15:00 UTC" in printed.getvalue()


def erase_by_command(*arguments):
    call_command("erase", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def values_kept():
    return [
        each
        for row in HoldRecord.objects.values_list("description", "customer", "account")
        for each in row
        if each
    ]


@pytest.mark.parametrize("happened", ["yes", "no"])
@pytest.mark.parametrize("by_customer", [True, False])
def test_an_erasure_lists_an_unsettled_write_whose_values_go_when_it_is_settled(
    world, unsettled, signed_in, supervisor, happened, by_customer
):
    lost = unsettled.conversation_id
    printed = erase_by_command(refund(world).id, "--customer") if by_customer else erase_by_command(lost)
    assert f"kept until a supervisor settles them: {unsettled.key}" in printed
    assert values_kept()

    signed_in(supervisor).post(f"/holds/{HoldRecord.objects.get().id}/lift/", {"happened": happened})
    assert (values_kept(), total_of(unsettled)) == ([], 200 if happened == "yes" else 0)


def test_retention_reaches_a_lost_write(world):
    def leave_before_the_answer():
        chat = refund(world)
        world.wait(seconds=1)
        chat.act("yes")

    made = restored(world, leave_before_the_answer)
    list(purge(made.started_at, SAM, world.time))
    assert values_kept()

    list(purge(made.started_at + timedelta(seconds=1), SAM, world.time))
    assert (values_kept(), HoldRecord.objects.get().lifted_at) == ([], None)


def test_another_customers_erasure_leaves_it(world, unsettled):
    other = world.chat()
    other.say("cancel my order, li.wei@example.com")

    assert erase_by_command(other.id, "--customer") == f"{other.id}: erased\n"


def test_the_erasure_page_lists_it(world, unsettled, signed_in, supervisor):
    client, url = signed_in(supervisor), reverse("audit:erase", args=[refund(world).id])
    page = client.get(url)
    while not page.context["search"].is_finished:
        page = client.post(url, {"search": page.context["signed_search"]})
    assert "Refund of $200.00 on order #W1000003" in page.text

    ticked = {"search": page.context["signed_search"], "conversation": unsettled.conversation_id}
    assert "1 has unsettled work" in client.post(url, ticked, follow=True).text
    client.post(f"/holds/{HoldRecord.objects.get().id}/lift/", {"happened": "yes"})
    assert values_kept() == []


def test_an_interrupted_restore_ends_with_what_it_was_carrying(world, monkeypatch):
    monkeypatch.setattr(unfinished, "ROW_LENGTH", 100)
    erased = world.chat()
    with transaction.atomic():
        erase(erased.id, SAM, world.time)
        refund(world).act("yes")
        made = AttemptRecord.objects.get()
        with read_carry_over() as carry_over:
            statements = list(unfinished.statements(carry_over))
        transaction.set_rollback(True)
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
    assert database.problem() == database.RESTORE_INTERRUPTED

    call_command("restore", "--already-restored", stdout=StringIO())
    assert (total_of(made), Conversation.objects.count(), database.problem()) == (200, 0, None)
