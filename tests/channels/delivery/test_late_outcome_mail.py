import re

import pytest

from console.demo.examples import example_source
from tests.channels.delivery.receivers import HANG_UP
from tests.pipeline.steps import awaiting, die, die_in, job, refund
from tests.world import ADA
from turns.channels import registry
from turns.channels.delivery.addresses import is_mailbox
from turns.channels.interface import Channel, OutboundMessage
from turns.channels.mail import smtp
from turns.core.lint import check_playbook
from turns.core.playbook.errors import PlaybookError
from turns.pipeline.restore import after_restore
from turns.store.models import Conversation, Delivery, DeliveryReceipt, Destination, Message

pytestmark = pytest.mark.any_database

SILENT = re.sub(r"^(?:email_outcomes|permissions):.*\n(?: .*\n)*", "", example_source("retail"), flags=re.M)
MAILING = f"""{SILENT}
permissions:
  mail: {{label: writing to you, words: [write to me]}}
email_outcomes: {{to: email, subject: Your request 退款, permission: mail}}
"""


@pytest.fixture
def left(world, mailbox):
    """The customer has asked for a large refund, and gone."""
    world.load(MAILING)
    return awaiting(world)


@pytest.mark.parametrize("approve", [True, False])
def test_an_outcome_that_nobody_came_back_for_is_mailed_once_word_for_word(world, mailbox, left, approve):
    left.decide(approve)
    handed = Conversation.objects.get().handed
    world.wait(seconds=119)
    assert mailbox.mails == []

    world.wait(hours=1)
    [sent], outcome = mailbox.mails, Message.objects.latest("number")
    assert (sent["To"], sent["Subject"]) == (ADA, "Your request 退款")
    assert sent.get_content().splitlines() == outcome.text.splitlines()
    assert DeliveryReceipt.objects.get(message=outcome.id).delivery == Delivery.objects.get().id
    assert Conversation.objects.get().handed == handed


def test_a_customer_who_has_read_the_outcome_gets_no_mail(world, mailbox, left):
    left.decide()
    assert "refunded" in left.replies[-1]
    world.wait(hours=1)

    assert (mailbox.mails, Delivery.objects.get().status) == ([], "skipped")


def test_a_refusal_stops_a_mail_that_is_already_waiting(world, mailbox, left):
    left.decide()
    left.say("Don't write to me")
    assert left.state.permissions["mail"].granted is False
    world.wait(hours=1)

    assert (mailbox.mails, Delivery.objects.get().status) == ([], "skipped")


@pytest.mark.parametrize(
    "words", ["Please don't email me", "no e-mails", "no email please", "don't contact me by email"]
)
def test_a_customer_of_the_example_shop_can_refuse(world, mailbox, words):
    chat = awaiting(world)
    assert "no e-mail updates" in chat.say(words)
    chat.decide()
    world.wait(hours=1)

    assert (len(world.shop.ledger), mailbox.mails) == (1, [])


@pytest.mark.parametrize("already_waiting", [True, False])
def test_a_refusal_written_to_a_person_counts(world, mailbox, left, already_waiting):
    if already_waiting:
        left.decide()
    left.take_over()
    left.say("Don't write to me")
    world.wait(hours=1)
    left.hand_back()
    left.decide()
    world.wait(hours=1)

    assert (len(world.shop.ledger), mailbox.mails) == (1, [])


def test_a_playbook_cannot_mail_without_a_way_to_refuse():
    with pytest.raises(PlaybookError, match="permission"):
        check_playbook(MAILING.replace(", permission: mail", ""), "shop.yaml")


def test_an_outcome_does_not_follow_a_change_of_address(world, mailbox, left):
    left.decide()
    assert left.correct("email", "someone.else@example.com") is None
    world.wait(hours=1)

    assert mailbox.mails == []


@pytest.mark.parametrize(("identifies", "mails"), [("true", 1), ("false", 0)])
def test_an_answer_left_unread_goes_only_to_an_address_that_is_known_to_be_a_customers(
    world, mailbox, identifies, mails
):
    world.load(MAILING.replace("identifies: true", f"identifies: {identifies}"))
    refund(world).act("yes")
    world.wait(hours=1)

    assert (len(world.shop.ledger), len(mailbox.mails)) == (1, mails)


def test_an_address_that_was_only_typed_hears_of_what_staff_decided(world, mailbox):
    world.load(MAILING.replace("identifies: true", "identifies: false"))
    awaiting(world).decide()
    world.wait(hours=1)

    assert [each["To"] for each in mailbox.mails] == [ADA]


def test_nothing_is_mailed_unless_the_playbook_allows_it(world, mailbox):
    world.load(SILENT)
    awaiting(world).decide()

    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    ("stage", "answer", "status", "mails"),
    [
        ("on_text", HANG_UP, "unknown", 1),
        ("on_text", "451 Later", "delivered", 1),
        ("on_recipient", f"550 No such user as {ADA}", "failed", 0),
        ("on_recipient", "530 Authentication required", "delivered", 1),
        ("on_recipient", "554 Relay access denied", "delivered", 1),
        ("on_recipient", "550 5.7.54 Unable to relay", "delivered", 1),
    ],
)
def test_a_mail_is_repeated_only_if_it_surely_did_not_arrive(
    world, mailbox, left, stage, answer, status, mails
):
    setattr(mailbox, stage, answer)
    left.decide()
    world.wait(minutes=2)
    setattr(mailbox, stage, "250 OK")
    world.wait(hours=1)

    delivery = Delivery.objects.get()
    assert (delivery.status, len(mailbox.mails)) == (status, mails)
    assert ADA not in f"{delivery.answer}{delivery.log}"


def test_a_mail_whose_worker_died_is_not_repeated(world, mailbox, left, monkeypatch):
    left.decide()
    world.time = Delivery.objects.get().due_at
    with monkeypatch.context() as patch:
        patch.setitem(registry.CHANNELS, "email", Channel(die, deduplicates=False))
        die_in(world, job(left, "deliver"))
    world.wait(hours=1)

    assert (mailbox.mails, Delivery.objects.get().status) == ([], "unknown")


def test_a_restore_sends_nothing_that_may_have_gone_and_floods_nobody(world, mailbox, slack, left):
    left.decide()
    world.chat().say(f"refund $10 on order W1000003, {ADA}")
    notices = len(slack.received)

    assert after_restore(world.ports).handed_over == 1
    world.wait(hours=1)

    assert (mailbox.mails, len(slack.received)) == ([], notices)
    assert Delivery.objects.get(audience="customer").status == "unknown"


def test_no_mail_goes_unencrypted_when_encryption_is_asked_for(mailbox, configure):
    configure(SMTP_URL=f"smtp+starttls://shop:hunter2@127.0.0.1:{mailbox.port}")
    outcome = smtp.send(Destination(), OutboundMessage("dlv_1", ADA, "text"))

    assert (outcome.status, mailbox.mails) == ("failure", [])
    assert "encryption" in outcome.answer


@pytest.mark.parametrize(
    "text",
    [
        "a@b.example\r\nBcc: c@d.example",
        "a@b.example,c@d.example",
        "<a@b.example>",
        "a@",
        "@b",
        "a@b@c",
        "a@[",
        "雷@b.example",
    ],
)
def test_an_address_names_one_mailbox(text):
    assert not is_mailbox(text)


def test_a_server_that_checks_a_mail_for_longer_than_other_steps_is_waited_for(
    world, mailbox, left, monkeypatch
):
    left.decide()
    monkeypatch.setattr("turns.channels.interface.TIMEOUT_SECONDS", 0.5)
    mailbox.seconds_to_accept = 0.7
    world.wait(minutes=2)

    assert (Delivery.objects.get().status, len(mailbox.mails)) == ("delivered", 1)
