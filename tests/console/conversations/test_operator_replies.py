import pytest

from tests.console.conversations.pages import (
    CANCEL,
    CANCEL_SMALL,
    HTMX,
    awaiting_approval,
    fields,
    link,
    url,
    words,
)
from turns.store.models import Message

pytestmark = pytest.mark.any_database


@pytest.fixture
def client(signed_in, support):
    return signed_in(support)


def by_hand():
    return list(Message.objects.filter(role="operator").values_list("author", "text"))


def test_a_person_takes_over_replies_and_hands_back(world, client):
    chat = world.chat()
    client.post(url("take_over", chat.id))
    assert chat.say("hello") == ""
    assert "A person is in control support took" in words(client.get(url("detail", chat.id)))
    client.post(url("reply", chat.id), {"text": "Hello.\r\nHow can I help?"})
    assert by_hand() == [("support", "Hello.\nHow can I help?")]
    client.post(url("hand_back", chat.id))
    assert "Shall I cancel" in chat.say(CANCEL)


def test_an_unbacked_claim_is_sent_only_after_a_warning_about_that_very_text(world, client):
    chat, text = awaiting_approval(world), "Your order has been cancelled."
    chat.take_over()
    warning = client.post(url("reply", chat.id), {"text": text})
    assert "No receipt in this conversation" in words(warning)
    form = fields(warning) | {"anyway": link(warning, 'name="anyway" value')}
    assert client.post(url("reply", chat.id), form | {"text": "I have refunded $9."}).status_code == 422
    assert not by_hand()
    client.post(url("reply", chat.id), form)
    assert by_hand() == [("support", text)]


@pytest.mark.parametrize(
    ("text", "backed"),
    [
        ("Order #W1000002 has been cancelled.", True),
        ("We have refunded $89.50.", True),
        ("I am looking at order #W1000001.", True),
        ("Other payment methods take 5 to 7 business days.", True),
        ("I'll look into it and get back to you.", True),
        ("I will send you a voucher.", False),
        ("Order #W1000001 has been cancelled.", False),
        ("We have refunded $640.00.", False),
        ("Your order number is #W7654321.", False),
        ("I have changed your address.", False),
    ],
)
def test_a_receipt_backs_only_its_own_deed_and_values(world, client, text, backed):
    chat = world.chat()
    chat.say(CANCEL_SMALL, "yes", CANCEL)
    chat.take_over()
    client.post(url("reply", chat.id), {"text": text})
    assert bool(by_hand()) is backed


def test_a_reply_is_kept_under_assistant_control_and_can_be_sent_after_taking_over(world, client):
    chat = world.chat()
    refused = client.post(url("reply", chat.id), {"text": "Hello.", "token": "once"})
    assert refused.status_code == 409
    assert "Take it over" in words(refused)
    chat.take_over()
    for _ in range(2):
        client.post(url("reply", chat.id), fields(refused))
    assert by_hand() == [("support", "Hello.")]


def test_handing_back_twice_says_why_nothing_happened(world, client):
    response = client.post(url("hand_back", world.chat().id), headers=HTMX)
    assert response.status_code == 409
    assert "assistant is handling" in response.text
