import re
import threading
from datetime import timedelta

import pytest
from django.db import connection

from tests.channels.delivery.receivers import HANG_UP
from tests.channels.delivery.steps import greeted
from tests.console.conversations.pages import poll, url, words
from tests.pipeline.steps import job, once, refunded
from tests.world import ADA, SAM
from turns.channels.delivery import concurrency, receipts
from turns.channels.delivery.concurrency import ConcurrencyLimitedWorker
from turns.channels.webhook import transport
from turns.core.contracts.inputs import OperatorReply
from turns.pipeline.jobs.worker import Worker
from turns.store.models import Conversation, DeliveryReceipt

REFUND = f"refund $200 on order W1000003, {ADA}"


def shown(response):
    spans = re.findall(r'delivery-msg_\w+"[^>]*>(.*?)</(?:a|span)>', response.text, flags=re.S)
    return [re.sub("<[^>]*>", "", span).strip("· \n") for span in spans]


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        (204, "Delivered"),
        ((204, {"Warrant-Shown": "no"}), "Committed"),
        (500, "Delivery failed, trying again"),
        (410, "Delivery failed"),
        (HANG_UP, "Delivery unknown"),
    ],
)
def test_a_message_is_shown_as_its_delivery_stands(world, hook, signed_in, support, answer, word):
    hook.answer = lambda: answer
    chat = greeted(world)

    assert shown(signed_in(support).get(url("detail", chat.id))) == [word]
    assert bool(Conversation.objects.get().handed) == (word == "Delivered")


def test_only_a_message_that_was_fetched_is_delivered_and_an_open_page_learns_of_it(
    world, signed_in, support, api
):
    chat, desk = greeted(world), signed_in(support)
    chat.say("hello again")
    chat.take_over()
    chat.act(OperatorReply(text="Sam here.", by=SAM))
    page = desk.get(url("detail", chat.id))
    assert shown(page) == ["Committed", "Delivered", "Committed"]
    assert poll(desk, page).status_code == 204

    api().get(f"/api/v1/conversations/{chat.id}/messages/")

    assert shown(poll(desk, page)) == ["Delivered"] * 3


def test_a_webhook_does_not_speak_for_a_customer_in_the_widget(world, hook):
    chat = world.chat()
    Conversation.objects.update(has_own_channel=True)
    chat.act("hello")

    assert (len(hook.taken), Conversation.objects.get().handed) == (1, 0)


@pytest.mark.parametrize(("has_own_channel", "headers"), [(True, {}), (False, {"Warrant-Shown": "no"})])
def test_a_program_that_only_reads_the_transcript_delivers_nothing(world, api, has_own_channel, headers):
    chat = world.chat()
    Conversation.objects.update(has_own_channel=has_own_channel)
    chat.act(REFUND)

    assert "Shall I refund" in api().get(f"/api/v1/conversations/{chat.id}/messages/", headers=headers).text
    assert not DeliveryReceipt.objects.exists()
    assert (chat.act("yes"), refunded(world)) == ("QUESTION_NOT_SEEN", [])


def test_a_yes_cannot_confirm_a_summary_that_the_receiver_refused(world, hook):
    hook.answer = lambda: 500
    chat = world.chat()
    chat.post(REFUND)
    world.settle()

    assert (chat.act("yes"), refunded(world)) == ("QUESTION_NOT_SEEN", [])


def test_a_yes_after_a_stalled_workers_copy_of_an_older_summary_is_asked_for_again(world, hook, monkeypatch):
    chat = world.chat()
    chat.post(REFUND)
    world.run(job(chat, "work"))
    stalled = once(lambda: (world.wait(seconds=11), chat.act("make it $90")), transport.post_json)
    monkeypatch.setattr(transport, "post_json", stalled)
    world.run(job(chat, "deliver"))
    assert "$200.00" in hook.events()[-1]["data"]["text"]

    assert (chat.act("yes"), refunded(world)) == ("QUESTION_NOT_SEEN", [])
    assert (chat.act("yes"), refunded(world)) == (None, [90])


@pytest.mark.parametrize("is_fetched", [True, False])
def test_a_webhook_without_an_answer_takes_no_second_yes_once_its_message_is_known(world, hook, is_fetched):
    chat, hook.answer = world.chat(), lambda: HANG_UP
    send = chat.say if is_fetched else chat.act
    send(REFUND)
    if not is_fetched:
        hook.answer = lambda: 200
        world.wait(minutes=1)
    send("make it $90")
    send("yes")

    assert refunded(world) == [90]


@pytest.mark.parametrize(("answer", "refunds"), [(200, [200]), (500, [])])
def test_a_yes_that_overtakes_the_receivers_answer_counts_only_if_that_is_a_2xx(
    transactional_db, world, hook, api, monkeypatch, answer, refunds
):
    chat, arrived, may_answer = world.chat(), threading.Event(), threading.Event()
    hook.answer = lambda: (arrived.set(), may_answer.wait(5), answer)[-1]
    chat.post(REFUND)
    world.run(job(chat, "work"))
    sender = threading.Thread(target=lambda: (world.run(job(chat, "deliver")), connection.close()))
    sender.start()
    assert arrived.wait(10)
    # The receiver answers only once the yes is seen to be waiting.
    monkeypatch.setattr(receipts, "release_connection", lambda: (may_answer.set(), sender.join()))

    api().post(f"/api/v1/conversations/{chat.id}/messages/?wait=0", {"text": "yes"})
    may_answer.set()
    sender.join()
    world.settle()

    assert refunded(world) == refunds


def test_a_delivery_that_keeps_failing_needs_attention_until_it_arrives(world, hook, signed_in, support):
    hook.answer = lambda: 500
    chat = world.chat()
    chat.say("hello")  # this reply is fetched, and the next waits behind its event
    chat.act("hello again")
    desk = signed_in(support)
    assert "Nothing needs attention" in words(desk.get("/attention/"))

    world.time += timedelta(minutes=5)
    world.settle()
    assert "One is a reply that a customer may be waiting for." in words(desk.get("/attention/"))
    assert 'id="needing-attention" class="count">1<' in desk.get("/deliveries/").text

    hook.answer = lambda: 200
    world.wait(minutes=5)
    assert "Nothing needs attention" in words(desk.get("/attention/"))


def test_a_receiver_that_hangs_takes_only_a_few_threads_and_its_backlog_follows(monkeypatch):
    ran, woken, started, release = [], [], threading.Semaphore(0), threading.Event()

    def run(self, key):
        ran.append(key)
        if "slow" in key:
            started.release()
            release.wait(10)

    monkeypatch.setattr(Worker, "run", run)
    worker = ConcurrencyLimitedWorker({}, None, woken.append)
    stuck = [
        threading.Thread(target=worker.run, args=(f"deliver:slow/{n}",))
        for n in range(concurrency.PER_DESTINATION)
    ]
    for thread in stuck:
        thread.start()
        assert started.acquire(timeout=10)

    for key in ("deliver:slow/a", "deliver:slow/b", "deliver:slow/a", "deliver:quick/a", "work:a"):
        worker.run(key)
    assert ran[len(stuck) :] == ["deliver:quick/a", "work:a"]

    release.set()
    for thread in stuck:
        thread.join()
    assert sorted(woken) == ["deliver:slow/a", "deliver:slow/b"]
