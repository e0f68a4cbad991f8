import json
import socket
import time
from pathlib import Path

import pytest
import redis
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from bench.deployment import eventually
from console.site import environment
from tests.console.production.messages import post, told
from tests.world import ADA

PHONE = "415-555-0173"


@pytest.mark.processes
def test_a_cancellation_is_reviewed_made_once_and_told_across_a_workers_shutdown(
    redis_url, deploy, shop, gate
):
    site = deploy(redis_url)
    customer, support = site.client(), site.client("sam")
    chat = customer.start()

    with redis.Redis.from_url(redis_url) as broker:
        opening = post(customer, chat, f"Cancel order #W1000001, I no longer need it. I'm {ADA}, on {PHONE}")
        assert opening.status_code == 202
        eventually(lambda: broker.llen("warrant"), "the wake-up to reach Redis")
        worker = site.work()
        eventually(lambda: not broker.llen("warrant"), "the worker to take it")
        told(customer, chat, "Shall I cancel")
        broker.flushdb()

    assert "needs a colleague's review" in customer.say(chat, "yes")
    assert shop.write_requests == 0

    [approval] = support.approvals(chat)
    gate.shut()
    support.post(f"approvals/{approval['id']}/decision/", {"decision": "approve"}, wait=0)
    assert gate.reached.wait(60)
    assert "What would you like to do?" in customer.say(customer.start(), "hello")

    worker.terminate()
    time.sleep(2)
    gate.open()
    assert worker.wait(60) == 0
    site.work()

    replies = told(customer, chat, "Order #W1000001 is cancelled")
    assert len(replies) == 3  # had the answer been lost, "still confirming" would be among them
    assert shop.write_requests == len(shop.ledger) == 1

    log = site.log.read_text()
    lines = [json.loads(line) for line in log.splitlines()]
    assert {line["level"] for line in lines} == {"info"}
    assert opening.json()["turn"] in {line.get("turn") for line in lines}
    assert not [planted for planted in (PHONE, "5550173", ADA, "W1000001") if planted in log]


@pytest.mark.processes
def test_conversations_go_on_while_the_broker_never_answers(deploy):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = deploy(f"redis://:hunter2@127.0.0.1:{silent.getsockname()[1]}/0")
        customer = site.client()
        chat = customer.start()
        assert post(customer, chat, "where is my order").status_code == 202
        worker = site.start("worker")

        told(customer, chat, "e-mail address")
        eventually(lambda: "the broker is unreachable" in site.log.read_text(), "a warning")
        eventually(Path(site.environment["WARRANT_HOME"], "worker_alive").exists, "a sign of life")
        assert "hunter2" not in site.log.read_text()
        worker.kill()


def test_without_a_broker_the_worker_says_why_it_is_not_needed():
    with pytest.raises(CommandError, match="`warrant serve` runs the jobs itself"):
        call_command("worker")


@pytest.mark.parametrize("url", ["amqp://a:hunter2@mq/", "redis://:hunter2@r:port/0", "redis://:hunter2@r/x"])
def test_a_broker_that_is_not_redis_is_refused_without_repeating_its_url(monkeypatch, url):
    monkeypatch.setenv("WARRANT_SECRET_KEY", "x" * 50)
    monkeypatch.setenv("WARRANT_PUBLIC_URL", "https://warrant.example.com")
    monkeypatch.setenv("CELERY_BROKER_URL", url)
    with pytest.raises(ImproperlyConfigured, match="CELERY_BROKER_URL must look like") as refusal:
        environment.broker_url()
    assert "hunter2" not in str(refusal.value)
