import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.http import http_date
from standardwebhooks import WebhookVerificationError

from tests.channels.delivery.receivers import HANG_UP
from tests.channels.delivery.steps import greeted
from tests.pipeline.steps import awaiting, die, die_in, job, refund
from tests.world import SAM
from turns.channels import registry
from turns.channels.interface import Channel
from turns.channels.webhook import transport
from turns.channels.webhook.secret import new_secret
from turns.core.contracts.inputs import OperatorReply
from turns.privacy.erasure import erase
from turns.store import outbox
from turns.store.models import Delivery, Job, Message

STORY = [
    ("message.created", None),
    ("approval.requested", "pending"),
    ("message.created", None),
    ("approval.ended", "approved"),
    ("outcome.recorded", "success"),
    ("message.created", None),
]


def kinds(events):
    return [(event["type"], event["data"].get("status")) for event in events]


def test_a_refund_is_told_in_signed_events_of_a_fixed_shape(world, hook):
    chat = awaiting(world)
    chat.decide()

    events, approval, [write] = hook.events(), chat.approvals[0], chat.attempts
    reply = Message.objects.latest("number")
    assert kinds(events) == STORY
    assert events[1] == {
        "type": "approval.requested",
        "timestamp": "2026-03-02T15:00:00Z",
        "data": {
            "conversation": chat.id,
            "turn": approval.turn,
            "id": approval.id,
            "scope": approval.scope,
            "tool": "issue_refund",
            "status": "pending",
            "expires_at": f"{approval.expires_at:%Y-%m-%dT%H:%M:%SZ}",
        },
    }
    where = {"conversation": chat.id, "turn": write.turn}
    assert events[-2]["data"] == where | {
        "id": write.key,
        "scope": write.scope,
        "tool": "issue_refund",
        "status": "success",
    }
    assert events[-1]["data"] == where | {
        "id": reply.id,
        "role": "assistant",
        "text": reply.text,
        "choices": [],
        "sources": [],
    }
    assert not Job.objects.exists()
    with pytest.raises(WebhookVerificationError):
        hook.events(new_secret())


def test_hand_overs_and_an_operators_words_are_told(world, hook):
    chat = world.chat()
    chat.take_over()
    chat.act(OperatorReply(text="您好 <b>&", by=SAM))
    chat.hand_back()

    over, said, back = hook.events()[:3]
    assert (over["type"], back["type"]) == ("conversation.handed_over", "conversation.handed_back")
    assert (said["data"]["role"], said["data"]["text"]) == ("operator", "您好 <b>&")


def test_a_receiver_that_was_down_gets_everything_afterwards_in_order(world, hook):
    hook.go_down()
    first, second = awaiting(world), refund(world, amount=10)
    first.decide()
    assert len(world.shop.ledger) == 1
    world.time += timedelta(hours=1)
    world.wait(minutes=10)
    assert Delivery.objects.earliest("number").answer == "The connection was refused."

    hook.come_up()
    world.wait(minutes=5)

    events = hook.events()
    assert kinds(event for event in events if event["data"]["conversation"] == first.id) == STORY
    assert [event["data"]["conversation"] for event in events].count(second.id) == 1
    assert not Job.objects.filter(kind="deliver").exists()


@pytest.mark.parametrize("answer", [500, 404, HANG_UP, (307, {"Location": "/elsewhere"})])
def test_only_a_2xx_succeeds_and_every_try_has_the_same_id_and_body(world, hook, answer):
    hook.answer = lambda: answer
    greeted(world)
    hook.answer = lambda: 200
    world.wait(seconds=1)

    first, second = ((each.headers["webhook-id"], each.body, each.path) for each in hook.received)
    assert first == second
    assert [entry["status"] for entry in Delivery.objects.get().log][1:] == ["success"]


def test_an_event_that_is_refused_holds_up_only_its_own_conversation(world, hook):
    hook.answer = lambda: 500
    stuck = greeted(world)
    hook.answer = lambda: 200
    stuck.say("hello again")
    other = greeted(world)

    assert [event["data"]["conversation"] for event in hook.events()] == [other.id]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_kept_by_every_conversation(world, hook, as_date):
    hook.answer = lambda: (429, {"Retry-After": http_date(time.time() + 120) if as_date else "120"})
    greeted(world)
    hook.answer = lambda: 200
    greeted(world)
    world.wait(seconds=100)
    assert len(hook.received) == 1

    world.wait(seconds=60)
    assert len(hook.taken) == 2


@pytest.mark.parametrize("header", ["soon", "-5", "9" * 400, "Sun, 99 Nov 9999 99:99:99 GMT"])
def test_a_senseless_retry_after_loses_nothing(world, hook, header):
    hook.answer = lambda: (503, {"Retry-After": header})
    greeted(world)
    hook.answer = lambda: 200
    world.wait(days=1)

    assert len(hook.taken) == 1


def test_a_410_disables_the_destination(world, hook):
    hook.answer = lambda: 410
    greeted(world)
    greeted(world)
    world.wait(hours=1)

    assert len(hook.received) == 1
    assert [row.status for row in Delivery.objects.all()] == ["failed", "failed"]


@pytest.mark.parametrize(("answer", "status"), [(500, "failed"), (HANG_UP, "unknown")])
def test_after_three_days_a_delivery_is_given_up(world, hook, answer, status):
    hook.answer = lambda: answer
    greeted(world)
    world.time += timedelta(days=3, minutes=-1)
    world.settle()
    assert Delivery.objects.get().status == "waiting"

    world.wait(minutes=10)
    assert (Delivery.objects.get().status, Job.objects.count()) == (status, 0)


def test_an_event_is_sent_again_when_its_worker_died(world, hook, monkeypatch):
    chat = world.chat()
    chat.post("hello")
    world.run(job(chat, "work"))
    with monkeypatch.context() as patch:
        patch.setitem(registry.CHANNELS, "webhook", Channel(die, deduplicates=True))
        die_in(world, job(chat, "deliver"))
    world.wait(seconds=11)

    assert len(hook.taken) == 1
    assert [entry["status"] for entry in Delivery.objects.get().log] == ["unknown", "success"]


def test_a_commit_during_a_send_neither_starts_a_second_sender_nor_is_lost(world, hook, monkeypatch):
    chat, depth = world.chat(), len(connection.atomic_blocks)
    interruptions = [lambda: chat.say("hello again")]

    def send(destination, letter):
        assert len(connection.atomic_blocks) == depth
        while interruptions:
            interruptions.pop()()
        return transport.send(destination, letter)

    monkeypatch.setitem(registry.CHANNELS, "webhook", Channel(send, deduplicates=True))
    chat.say("hello")

    replies = Message.objects.filter(role="assistant").order_by("number")
    assert len(replies) == 2
    assert [event["data"]["id"] for event in hook.events()] == [reply.id for reply in replies]


def test_an_erasure_does_not_wait_for_a_dead_receiver_and_takes_the_payloads(world, hook):
    hook.go_down()
    chat = greeted(world)

    assert erase(chat.id, SAM, world.time)
    assert (Delivery.objects.count(), Job.objects.count()) == (0, 0)


def test_a_muted_conversation_is_told_to_nobody(world, hook):
    with outbox.muted():
        greeted(world)

    assert (hook.received, Delivery.objects.count()) == ([], 0)


def test_with_no_destination_a_commit_costs_one_query(world):
    state, messages = greeted(world).state, list(Message.objects.all())
    with CaptureQueriesContext(connection) as queries:
        assert outbox.post(state, "trn_1", (), messages, world.time) == []

    assert len(queries) == 1
