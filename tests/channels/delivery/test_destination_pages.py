import logging
import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.channels.delivery.receivers import HANG_UP, SECRET
from tests.channels.delivery.steps import greeted
from tests.console.conversations.pages import words
from tests.world import ADA, SAM
from turns.core.contracts.inputs import OperatorReply
from turns.store.models import AuditEntry, Delivery, DeliveryReceipt, Destination, Job

URL = "https://hooks.example.com/very-secret-path"


def add(client, kind, address):
    return client.post(
        "/destinations/", {"name": "Desk", "kind": kind, "address": address, "language": "en"}, follow=True
    )


def test_an_admin_adds_and_tests_a_webhook_whose_secrets_are_never_shown_again(
    world, receiver, signed_in, admin, caplog
):
    caplog.set_level(logging.INFO)
    client = signed_in(admin)
    secret = re.search(r"whsec_[\w+/=]+", add(client, "observer", receiver.url).text)[0]
    test = f"/destinations/{Destination.objects.get().id}/test/"

    pages = [client.post(test, follow=True)]
    greeted(world)
    receiver.go_down()
    greeted(world)
    pages += [
        client.post(test, follow=True),
        add(client, "observer", receiver.url),
        add(client, "email", URL),
    ]
    pages += [
        client.get(path) for path in ("/deliveries/", f"/deliveries/{Delivery.objects.last().id}/", "/audit/")
    ]

    assert [event["type"] for event in receiver.events(secret)] == ["test", "message.created"]
    assert not DeliveryReceipt.objects.exists()  # it only observes
    assert "Desk accepted the test: HTTP 200" in words(pages[0])
    assert "did not succeed: The connection was refused." in words(pages[1])
    assert "with this address already" in words(pages[2])
    seen = "".join(page.text for page in pages) + "".join(str(vars(record)) for record in caplog.records)
    assert "very-secret-path" not in seen
    assert secret not in seen


def test_a_notices_link_leads_where_the_admin_was(world, receiver, signed_in, admin):
    add(signed_in(admin), "slack", receiver.url)
    chat = world.chat()
    chat.say("I want to talk to a person")

    assert receiver.texts[0].endswith(f"\nhttp://testserver/conversations/{chat.id}/")


@pytest.mark.parametrize(
    ("kind", "address", "cause"),
    [
        ("slack", "hooks.example.com/x", "http:// or https://"),
        ("bridge", "https://me:pw@example.com/", "without a user"),
        ("email", "a@example.com, b@example.com", "one e-mail address"),
        ("email", "a@example.com", "WARRANT_SMTP_URL"),
    ],
)
def test_a_wrong_address_is_refused_with_its_cause(signed_in, admin, kind, address, cause):
    response = add(signed_in(admin), kind, address)

    assert (response.status_code, Destination.objects.count()) == (400, 0)
    assert cause in words(response).partition("URL or e-mail address")[2]


def test_a_removed_destination_gets_nothing_more(world, receiver, signed_in, admin):
    client = signed_in(admin)
    add(client, "bridge", receiver.url)
    receiver.answer = lambda: 500
    greeted(world)
    client.post(f"/destinations/{Destination.objects.get().id}/remove/")
    world.wait(minutes=1)

    assert (len(receiver.received), Delivery.objects.get().status, Job.objects.count()) == (1, "skipped", 0)


def test_what_a_disabled_destination_missed_is_sent_again_in_order_under_the_same_ids(
    world, hook, signed_in, admin
):
    hook.answer = lambda: 410
    greeted(world).say("hello again", "and again")
    hook.answer = lambda: 200
    client = signed_in(admin)
    assert "Disabled" in words(client.get("/destinations/"))
    assert "were left out" in words(client.post("/deliveries/resend/", follow=True))

    client.post("/destinations/program-webhook/enable/")
    client.post("/deliveries/resend/")
    world.settle()

    assert [each.headers["webhook-id"] for each in hook.taken] == [
        row.id for row in Delivery.objects.order_by("number")
    ]
    assert AuditEntry.objects.filter(act="resend", actor="admin").count() == 3


def test_what_may_have_reached_its_reader_is_sent_again_only_on_its_own_and_once(
    world, slack, signed_in, support
):
    slack.answer = lambda: HANG_UP
    world.chat().say("I want to talk to a person")
    client, page = signed_in(support), f"/deliveries/{Delivery.objects.get().id}/"
    client.post("/deliveries/resend/")
    world.wait(minutes=1)
    assert len(slack.received) == 1
    assert "may get it twice" in words(client.get(page))

    for _ in range(2):
        client.post(f"{page}resend/", {"tries": "1"})
        world.wait(minutes=1)
    assert len(slack.received) == 2

    client.post("/deliveries/dismiss/")
    assert "No delivery matches" in words(client.get("/deliveries/?status=troubled"))


def test_stopping_a_stuck_event_lets_the_next_one_go(world, hook, signed_in, support):
    hook.answer = lambda: 422
    greeted(world).say("hello again")
    hook.answer = lambda: 200
    stuck, following = Delivery.objects.order_by("number")

    signed_in(support).post(f"/deliveries/{stuck.id}/dismiss/")
    world.settle()

    assert [each.headers["webhook-id"] for each in hook.taken] == [following.id]


def test_a_payload_is_masked_for_engineers_and_kept_from_admins(
    world, hook, signed_in, support, engineer, admin
):
    chat = world.chat()
    chat.take_over()
    chat.act(OperatorReply(text=f"Dear customer, is {ADA} yours?", by=SAM))
    page = f"/deliveries/{Delivery.objects.latest('number').id}/"

    texts = [signed_in(user).get(page).text for user in (support, engineer, admin)]
    assert [("Dear customer" in text, ADA in text) for text in texts] == [
        (True, True),
        (True, False),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"WEBHOOK_URL": URL}, "WARRANT_WEBHOOK_SECRET must be set too"),
        ({"WEBHOOK_URL": URL, "WEBHOOK_SECRET": "very-secret words"}, "base64"),
        ({"WEBHOOK_URL": URL, "WEBHOOK_SECRET": "whsec_a"}, "base64"),
        ({"WEBHOOK_URL": URL, "WEBHOOK_SECRET": "whsec_" + "A" * 31}, "at least 24 bytes"),
        ({"WEBHOOK_URL": "https://[very-secret", "WEBHOOK_SECRET": SECRET}, "WARRANT_WEBHOOK_URL must be"),
        ({"NOTICE_SLACK_URL": URL}, "WARRANT_PUBLIC_URL must be set too"),
        (
            {"NOTICE_SLACK_URL": URL, "PUBLIC_URL": "https://a.example", "NOTICE_LANGUAGE": "fr"},
            "en or zh-hans",
        ),
        ({"NOTICE_EMAIL": "desk@example.com"}, "WARRANT_SMTP_URL must be set too"),
        ({"SMTP_URL": "smtp://me:very-secret@mail.example"}, "unencrypted"),
        ({"SMTP_URL": "imap://me:very-secret@mail.example"}, "must look like"),
        ({"SMTP_URL": "smtps://mail.example", "EMAIL_FROM": "Shop"}, "WARRANT_EMAIL_FROM must look like"),
    ],
)
def test_a_mistake_in_the_environment_is_named_without_its_value(configure, variables, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as raised:
        configure(**variables)

    assert "very-secret" not in str(raised.value)
