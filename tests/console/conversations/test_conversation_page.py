import pytest
from django.urls import reverse

from console.conversations import transcript
from console.demo.examples import example_source
from tests.console.conversations.pages import (
    CANCEL,
    CANCEL_SMALL,
    awaiting_approval,
    lead,
    link,
    poll,
    url,
    words,
)
from tests.world import ADA
from turns.core.contracts.evidence import Observation
from turns.store.models import Conversation, Input, Message

pytestmark = pytest.mark.any_database


@pytest.fixture
def client(signed_in, support):
    return signed_in(support)


def test_every_sentence_and_every_turn_leads_to_its_record(world, client):
    chat = awaiting_approval(world)
    chat.take_over()
    chat.say("anyone there?")
    response = client.get(url("detail", chat.id))
    for message in Message.objects.filter(role="assistant"):
        for index in range(len(message.sentences)):
            assert reverse("traces:why", args=[message.id, index]) in response.text
    for stored in Input.objects.all():
        assert reverse("traces:turn", args=[stored.turn]) in response.text
    assert "anyone there? No reply." in words(response)


def test_what_happened_between_messages_is_told_in_order(world, client):
    chat = awaiting_approval(world)
    chat.decide()
    chat.correct("email", "ada@example.com")
    chat.take_over()
    chat.hand_back()
    chat.say("I want to talk to a person")
    page = words(client.get(url("detail", chat.id)))
    told = [
        "Approval requested: cancellation of order #W1000001",
        "sam approved: cancellation of order #W1000001",
        "Done, with a receipt: cancellation of order #W1000001",
        "Correction by lee: set e-mail address to ada@example.com misheard",
        "sam took over",
        "sam handed back",
        "Handed over to a person.",
    ]
    assert sorted(told, key=page.index) == told


def test_an_approval_that_ended_or_an_input_that_was_refused_is_not_shown_as_done(world, client):
    chat = awaiting_approval(world)
    world.wait(hours=5)
    chat.decide()
    page = words(client.get(url("detail", chat.id)))
    assert "Nobody decided in time" in page
    assert "Not applied" in page
    assert "no longer pending" in page
    assert "receipt" not in page


@pytest.mark.parametrize(
    ("status", "note", "standing"),
    [("failure", "Failed:", "Failed"), ("unknown", "Outcome unknown, still checking:", "Outcome unknown")],
)
def test_a_write_without_a_receipt_is_never_shown_as_done(world, client, monkeypatch, status, note, standing):
    def call(name, tool, arguments, key=None):
        if key is None:
            return read(name, tool, arguments)
        return Observation(tool=name, arguments=arguments, status=status, key=key)

    read, chat = world.tools.call, world.chat()
    monkeypatch.setattr(world.tools, "call", call)
    chat.say(CANCEL_SMALL, "yes")
    page = words(client.get(url("detail", chat.id)))
    assert f"{note} cancellation of order #W1000002" in page
    assert f"Write {standing}" in page
    assert "receipt" not in page


def test_a_closed_request_keeps_its_approval_and_its_write(world, client):
    chat = awaiting_approval(world)
    chat.decide()
    response = client.get(url("detail", chat.id))
    assert "Cancellation r1 Completed" in words(response)
    assert "Approval Approved Cancellation of order #W1000001 Write Succeeded" in words(response)
    assert reverse("approvals:detail", args=[chat.approvals[0].id]) in response.text


def test_a_stopped_request_names_its_step(world, client):
    chat = world.chat()
    chat.say(f"cancel order #W1000003, my e-mail is {ADA}")
    assert "Cancellation r1 Refused Stopped at step 10." in words(client.get(url("detail", chat.id)))


def test_slots_show_their_status_and_who_set_them(world, client):
    chat = lead(world)
    chat.correct("organization_region", "杭州")
    page = words(client.get(url("detail", chat.id)))
    assert "单位所在地区 Valid 杭州 corrected by lee 电话 Declined from the customer 微信号 Unknown" in page


def test_a_request_is_shown_with_the_plan_that_it_ran_under(world, client):
    chat = world.chat()
    chat.say(CANCEL_SMALL, "yes")
    world.load(example_source("retail").replace("  cancel_order:", "  call_off:"))
    chat.say("hello")
    assert "Cancellation r1 Completed" in words(client.get(url("detail", chat.id)))


def test_a_customers_words_stay_text(world, client):
    chat = world.chat("leads")
    chat.say("我想采购<img src=x>")
    chat.take_over()
    chat.say("<img src=x>")
    for address in (url("detail", chat.id), url("list"), url("version", chat.id, 1)):
        page = client.get(address).text
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x>" not in page


def test_a_poll_brings_only_what_the_page_lacks(world, client):
    chat = awaiting_approval(world)
    page = client.get(url("detail", chat.id))
    assert poll(client, page).status_code == 204
    chat.decide()
    news = poll(client, page)
    assert "is cancelled" in words(news)
    assert CANCEL not in words(news)
    assert poll(client, news).status_code == 204


def test_staff_reading_a_summary_does_not_count_as_the_customer_seeing_it(world, client):
    chat = world.chat()
    empty = client.get(url("detail", chat.id))
    chat.post(CANCEL)
    assert "Shall I cancel" in words(client.get(url("detail", chat.id)))
    assert "Shall I cancel" in words(poll(client, empty))
    assert Conversation.objects.get().handed == 0


def test_a_long_conversation_pages_backwards_and_a_page_far_behind_catches_up(world, client, monkeypatch):
    def said(response):
        return [entry.message.text for entry in response.context["transcript"].worked]

    monkeypatch.setattr(transcript, "PAGE", 2)
    chat, texts = world.chat(), [f"hello {number}" for number in range(5)]
    news = client.get(url("detail", chat.id))
    chat.say(*texts)
    seen, address = [], url("detail", chat.id)
    while address:
        response = client.get(address)
        seen = said(response) + seen
        address = link(response, 'rel="prev" href')
    assert seen == texts
    seen = []
    while (news := poll(client, news)).status_code == 200:
        seen += said(news)
    assert seen == texts


def test_an_old_version_reads_as_it_did(world, client):
    chat = awaiting_approval(world)
    number = chat.state.version
    before = client.get(url("version", chat.id, number)).context["panel"].requests
    chat.decide()
    response = client.get(url("version", chat.id, number))
    assert response.context["panel"].requests == before
    assert "Cancellation r1 Awaiting approval" in words(response)
    assert link(response, 'rel="prev" href') == url("version", chat.id, number - 1)
    assert link(response, 'rel="next" href') == url("version", chat.id, number + 1)


def test_every_version_can_be_walked_to_and_any_two_compared(world, client):
    chat = awaiting_approval(world)
    chat.decide()
    walked, address = 0, url("version", chat.id, 0)
    while address := link(client.get(address), 'rel="next" href'):
        walked += 1
    assert walked == chat.state.version
    assert f"Email — {ADA}" in words(client.get(url("version", chat.id, walked), {"against": 0}))


def test_what_does_not_exist_is_not_found(world, client):
    chat = world.chat()
    for address in (
        url("detail", "cnv_none"),
        url("version", chat.id, 1),
        url("version", chat.id, 10**30),
        url("version", chat.id, 0) + "?against=9",
        url("detail", chat.id) + "?until=-1",
    ):
        assert client.get(address).status_code == 404
