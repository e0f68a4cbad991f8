import re
import time
from dataclasses import replace

import pytest

from console.widget import chat as widget_chat
from console.widget import sessions
from console.widget.models import Site
from tests.channels.delivery.conftest import configure, hook, receiver  # noqa: F401
from tests.console.widget.conftest import ORIGIN
from tests.world import ADA, SAM, Chat
from turns.core.contracts.inputs import OperatorReply
from turns.privacy.erasure import erase
from turns.store.models import Conversation, DeliveryReceipt

KEY = "a" * 32


def the_chat(world):
    return Chat(world, Conversation.objects.get().id)


def test_a_visitor_who_never_writes_leaves_no_conversation(visitor):
    assert visitor().open().read() == []
    assert not Conversation.objects.exists()


def test_a_late_reply_arrives_and_the_transcript_outlives_the_page(visitor, world):
    ada = visitor().open()
    assert "review" in ada.say(f"Refund $600 on W1000003, {ADA}", "yes")
    the_chat(world).decide()

    [late] = ada.ask(after=4).json()["messages"]
    assert "I have refunded $600.00" in late["text"]
    assert visitor(thread=ada.thread).open().read() == ada.read()
    assert visitor().open().read() == []


def test_a_repeated_send_is_one_message_and_is_recognised_in_the_transcript(visitor):
    ada = visitor().open()
    assert [ada.send("Hello", KEY).status_code for _ in range(30)] == [200] * 30
    messages = ada.ask(unsent=[KEY]).json()["messages"]
    assert [(each["role"], each.get("key")) for each in messages] == [("customer", KEY), ("assistant", None)]


def test_a_yes_cannot_confirm_a_summary_that_was_lost_on_the_way(visitor, world):
    ada = visitor().open()
    ada.send(f"Refund $40 on W1000003, {ADA}")
    assert "$40.00" in ada.ask().text
    ada.send("yes")
    assert the_chat(world).attempts == []
    ada.read()
    assert "I have refunded $40.00" in ada.say("yes")


def test_a_message_is_delivered_when_the_browser_has_shown_it_and_not_by_a_webhook(visitor, hook):  # noqa: F811
    ada = visitor().open()
    ada.send("Hello")
    ada.read()
    assert hook.taken
    assert not DeliveryReceipt.objects.exists()
    ada.ask(seen=ada.seen)
    assert DeliveryReceipt.objects.count() == 1


def test_nothing_internal_reaches_the_browser(visitor, world):
    ada = visitor().open()
    ada.say(f"Refund $600 on W1000003, {ADA}", "yes")
    chat = the_chat(world)
    chat.take_over()
    chat.act(OperatorReply(text="Let me look.", by=SAM))

    news = ada.ask()
    assert news.json()["messages"][-1]["role"] == "operator"
    assert {name for message in news.json()["messages"] for name in message} == {
        "number",
        "role",
        "text",
        "at",
        "choices",
        "listed",
    }
    everything = news.text + ada.call("session", thread=ada.thread).text
    assert not re.search(r'cnv_|trn_|msg_|"sam"|retail', everything)
    assert not news.cookies


def test_the_assistant_shows_as_working_only_while_it_is(visitor, world):
    ada = visitor().open()
    ada.call("send", session=ada.session, key=KEY, text="Hello")
    assert ada.ask().json()["working"]
    world.settle()
    assert not ada.ask().json()["working"]


def test_a_long_transcript_comes_in_pages(visitor, monkeypatch):
    monkeypatch.setattr(widget_chat, "PAGE_SIZE", 3)
    ada = visitor().open()
    ada.say("Hello", "Hello again")
    pages = [ada.ask(after=after).json() for after in (0, 3)]
    assert [(len(page["messages"]), page["more"]) for page in pages] == [(3, True), (1, False)]


@pytest.mark.parametrize("origin", [None, "null", "http://shop.example.com", f"{ORIGIN}.example.net"])
def test_only_an_allowed_origin_is_answered(visitor, origin):
    ada = visitor().open()
    assert ada.ask()["Access-Control-Allow-Origin"] == ORIGIN
    for name in ("session", "news", "send"):
        answer = ada.call(name, origin, thread=ada.thread, session=ada.session, key=KEY, text="Hello")
        assert (answer.status_code, answer.json()["code"]) == (403, "site")


def test_a_session_is_refused_when_altered_expired_or_another_sites(visitor, monkeypatch):
    ada, ben = visitor().open(), visitor().open()
    elsewhere = visitor(Site.objects.create(name="Other", playbook="retail", origins=ORIGIN))
    elsewhere.session = ada.session
    ben.session = f"{ada.session.split(':')[0]}:{ben.session.split(':')[1]}"
    assert [each.ask().status_code for each in (ada, ben, elsewhere)] == [200, 401, 401]

    later = time.time() + sessions.LIFETIME + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert ada.ask().status_code == 401


@pytest.mark.parametrize("how", ["erased", "idle"])
def test_a_conversation_that_is_over_is_not_begun_again(visitor, world, how):
    ada = visitor().open()
    ada.say("Hello")
    if how == "erased":
        erase(the_chat(world).id, SAM, world.time)
    else:
        world.wait(days=31)
    assert [ada.ask().status_code, ada.send("Hello").status_code] == [410, 410]


def test_bad_input_is_refused_with_its_cause_and_starts_nothing(visitor, site):
    ada = visitor().open()
    for text, cause in [
        ("x" * 4001, "4,000"),
        (" \n", "empty"),
        ("a\0b", "NUL"),
        ("\ud800", "JSON"),
        (7, "string"),
    ]:
        answer = ada.send(text)
        assert answer.status_code == 400
        assert cause in answer.json()["detail"]
    nested = ada.client.post(
        f"/widget/{site.id}/news/", "[" * 60_000, "text/plain", headers={"Origin": ORIGIN}
    )
    assert nested.status_code == 400
    assert ada.ask(after=2**70).status_code == 400
    assert not Conversation.objects.exists()


def test_a_conversation_is_limited_and_may_go_on_when_told(visitor, clock):
    ada = visitor().open()
    answers = [ada.call("send", session=ada.session, key=f"{n:032}", text="Hello") for n in range(21)]
    assert [answer.status_code for answer in answers] == [200] * 20 + [429]
    assert answers[-1]["Retry-After"] == "50"
    assert ada.ask().status_code == 200
    clock[0] += 50
    assert ada.call("send", session=ada.session, key=f"{20:032}", text="Hello").status_code == 200


def test_one_address_cannot_start_conversations_without_end(visitor, clock, monkeypatch):
    monkeypatch.setattr(widget_chat, "STARTS_PER_ADDRESS", replace(widget_chat.STARTS_PER_ADDRESS, most=3))

    def start(address):
        someone = visitor(address=address).open()
        return someone.call("send", session=someone.session, key=KEY, text="Hello").status_code

    assert [start("192.0.2.1") for _ in range(4)] == [200] * 3 + [429]
    assert start("192.0.2.2") == 200
    assert Conversation.objects.count() == 4
