import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.channels.chatwoot.stand_in import HANG_UP
from tests.help_centre import load
from tests.world import ADA, SAM
from turns.channels.delivery.status import delivery_statuses
from turns.privacy.erasure import erase
from turns.store.models import ChatwootConversation, Conversation, Delivery, Input, Message

REFUND = f"Refund $40 on order W1000003, {ADA}"


def test_a_button_confirms_once_however_often_its_webhooks_come(desk, world):
    first = desk.customer_writes(REFUND)
    desk.queue.append(first)
    desk.settle()
    assert [item["title"] for item in desk.messages[-1]["content_attributes"]["items"]] == ["Yes", "No"]
    desk.queue.extend([desk.customer_presses("Yes"), first])
    desk.settle()

    assert [each.text for each in Message.objects.filter(role="customer").order_by("number")] == [
        REFUND,
        "Yes",
    ]
    assert (len(world.shop.ledger), len(desk.replies), set(desk.answers)) == (1, 2, {204})
    assert "I have refunded $40.00" in desk.replies[-1]


def test_a_channel_without_buttons_gets_text(desk):
    desk.channel = "Channel::Email"
    assert "I have refunded $40.00" in desk.say(REFUND, "yes")
    assert {each["content_type"] for each in desk.messages} == {"text"}


def test_a_quoted_article_comes_with_its_link(desk, world):
    load(world, {"parking.md": "---\nurl: https://help.example/park_(north)?a={{b}}\n---\nParking is free."})
    link = "\n\nhttps://help.example/park_%28north%29?a=%7B%7Bb%7D%7D"
    assert desk.say("Is parking free?").endswith(link)
    assert desk.say(REFUND, "Is parking free?").endswith(f"#W1000003?{link}")


def test_only_a_recent_webhook_with_the_inboxs_signature_is_taken(desk):
    event = desk.customer_writes("hello")
    other_inbox = event | {"conversation": event["conversation"] | {"inbox_id": 8}}
    refused = [desk.deliver(event, age=400), desk.deliver(other_inbox), desk.post(json.dumps(event), {})]
    assert (refused, desk.deliver({"event": "message_created"}), desk.post("[", {})) == ([401] * 3, 400, 400)
    assert desk.deliver(event | {"created_at": "0001-01-01T00:00:00+23:00"}) == 400
    desk.secret = "another"
    desk.settle()

    assert (desk.status, Conversation.objects.count()) == ("open", 0)


def test_a_conversation_that_people_had_from_the_start_is_left_alone(desk):
    desk.set_status("open")
    assert (desk.say("hello"), Conversation.objects.count()) == (None, 0)


@pytest.mark.parametrize("fault", [HANG_UP, 500, 504])
def test_a_reply_that_may_have_arrived_is_unknown_and_not_repeated(desk, world, fault):
    desk.faults.append(fault)
    desk.say(REFUND)
    world.wait(hours=1)
    summary = Message.objects.get(role="assistant")
    assert (len(desk.replies), delivery_statuses(desk.chat.id, [summary.id])) == (1, {summary.id: "unknown"})

    assert "Shall I refund $40.00" in desk.say("yes")
    assert not world.shop.ledger


def test_replies_wait_for_a_new_token(desk):
    desk.token = "the-token-after-a-reset"
    assert desk.say("hello") is None
    assert "HTTP 401" in desk.console.get(desk.page).text
    desk.change(access_token=desk.token)
    desk.world.wait(seconds=2)

    assert (len(desk.replies), Delivery.objects.get().status) == (1, "delivered")


def test_a_yes_that_was_written_before_the_summary_confirms_nothing(desk, world):
    desk.say(REFUND)
    desk.customer_writes("yes", created_at=(datetime.now(UTC) - timedelta(seconds=9)).isoformat())
    desk.settle()
    assert not world.shop.ledger

    world.wait(minutes=1)
    desk.customer_writes("yes", created_at=(datetime.now(UTC) - timedelta(seconds=9)).isoformat())
    desk.settle()
    assert len(world.shop.ledger) == 1


def test_chatwoot_runs_no_markup_in_what_warrant_sends(desk, api, support):
    desk.contact["email"] = "private@example.com"
    desk.say("hello")
    desk.chat.take_over()
    text = "{{contact.email}} {% raw %} ![x](https://example.com/x.png)"
    api(support).post(f"/api/v1/conversations/{desk.chat.id}/replies/?wait=0", {"text": text, "anyway": True})
    desk.settle()

    assert desk.replies[-1].replace("\N{WORD JOINER}", "") == text
    assert not [each for each in ("{{", "{%", "](") if each in desk.replies[-1]]


def test_a_file_arrives_as_a_link_with_its_name(desk):
    url = "https://chat.example.com/rails/active_storage/blobs/redirect/abc/broken%20lamp.jpg"
    desk.customer_writes(None, url, "javascript:alert(1)")
    desk.settle()

    [file] = Message.objects.get(role="customer").attachments
    assert (file.name, file.url) == ("broken lamp.jpg", url)


def test_a_repeat_does_not_bring_back_an_erased_conversation(desk, world):
    event = desk.customer_writes("hello")
    desk.settle()
    assert erase(desk.chat.id, SAM, world.time)

    assert desk.deliver(event) == 204
    assert (Input.objects.count(), ChatwootConversation.objects.count()) == (0, 0)
