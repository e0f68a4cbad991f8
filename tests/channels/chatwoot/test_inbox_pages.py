import pytest
from django.db import connection

from tests.channels.chatwoot.stand_in import SECRET, TOKEN, inbox_form
from tests.world import ADA
from turns.store.models import AuditEntry, ChatwootInbox


def test_credentials_are_in_no_page_log_or_plain_column(desk):
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM turns_destination, turns_chatwootinbox")
        seen = [cursor.fetchall(), list(AuditEntry.objects.values())]
    seen += [desk.console.get(page).text for page in (desk.page, "/chatwoot/", "/destinations/")]

    assert [each for each in (SECRET, TOKEN) if each in str(seen)] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"secret": "x" * 23}, "at least 24"),
        ({"access_token": "two words"}, "without spaces"),
        ({"address": "chat.example.com"}, "http://"),
        ({}, "added already"),
    ],
)
def test_a_mistake_is_named(desk, change, cause):
    page = desk.console.post("/chatwoot/", inbox_form(desk) | change)

    assert (page.status_code, ChatwootInbox.objects.count()) == (400, 1)
    assert cause in page.text
    assert TOKEN not in page.text


def test_the_old_webhook_secret_is_taken_for_a_day(desk, world):
    event, new = desk.customer_writes("hello"), "n" * 24
    desk.change(secret=new)
    assert desk.deliver(event) == 204
    world.wait(hours=24)
    assert desk.deliver(event) == 401
    desk.secret = new
    assert desk.deliver(event) == 204


def test_an_undecryptable_secret_does_not_let_an_empty_one_sign(desk, settings):
    settings.SECRET_KEY, desk.secret = "new" * 20, ""
    assert desk.deliver(desk.customer_writes("hello")) == 401


def test_a_removed_inbox_goes_back_to_people(desk):
    desk.say("hello")
    assert desk.console.post(f"/destinations/{ChatwootInbox.objects.get().pk}/remove/").url == "/chatwoot/"
    desk.say("hello?")

    assert (desk.status, len(desk.replies)) == ("open", 1)


def is_removed(desk):
    page = desk.console.post(f"/destinations/{ChatwootInbox.objects.get().pk}/remove/", follow=True)
    assert ("message pending: 1." in page.text) == ChatwootInbox.objects.exists()
    return not ChatwootInbox.objects.exists()


def test_an_inbox_stays_until_an_approval_has_ended(desk, world):
    desk.say(f"Refund $700 on order W1000003, {ADA}", "yes")
    assert not is_removed(desk)
    desk.chat.decide()
    desk.settle()

    assert (len(world.shop.ledger), "$700.00" in desk.replies[-1]) == (1, True)
    assert is_removed(desk)


def test_an_inbox_stays_while_a_yes_is_not_yet_acted_on(desk):
    desk.say(f"Refund $40 on order W1000003, {ADA}")
    desk.customer_writes("yes")
    desk.flush()
    assert not is_removed(desk)
    desk.settle()
    assert is_removed(desk)
