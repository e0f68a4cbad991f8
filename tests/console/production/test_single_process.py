import threading
import time

import pytest

from tests.adapters.llm.scripted_server import ScriptedServer, found
from tests.console.production.messages import SMALL_REFUND, post, told

pytestmark = [pytest.mark.processes, pytest.mark.any_database]


@pytest.fixture
def mid_write(deploy, gate):
    """A site whose refund the shop has made, and not yet answered."""
    site = deploy()
    customer = site.client()
    chat = customer.start()
    customer.say(chat, SMALL_REFUND)
    gate.shut()
    post(customer, chat, "yes")
    assert gate.reached.wait(60)
    return site, chat


def test_a_server_killed_mid_write_looks_the_refund_up_and_does_not_repeat_it(mid_write, shop):
    site, chat = mid_write
    site.servers[site.url].kill()

    _, doubt, outcome = told(site.client(url=site.serve()), chat, "I have refunded $40.00")

    assert "still confirming" in doubt
    assert shop.ledger[0].result["refund_id"] in outcome
    assert shop.write_requests == 1


def test_sigterm_waits_for_the_answer_to_a_write(mid_write, shop, gate):
    site, chat = mid_write
    site.servers[site.url].terminate()
    time.sleep(2)
    gate.open()
    assert site.servers[site.url].wait(60) == 0

    replies = told(site.client(url=site.serve()), chat, "I have refunded $40.00")

    assert not any("still confirming" in reply for reply in replies)
    assert shop.write_requests == 1


def test_a_message_posted_twice_while_the_model_is_slow_is_one_turn_with_one_reply(deploy):
    asked, answer = threading.Event(), threading.Event()

    def script(request):
        if "my parcel" in request.question:
            asked.set()
            answer.wait(60)
        return found()

    with ScriptedServer(script) as model:
        customer = deploy(**model.environment).client()
        chat = customer.start()
        first = post(customer, chat, "about my parcel", key="delivery-1")
        assert asked.wait(60)
        second = post(customer, chat, "about my parcel", key="delivery-1")
        assert (first.status_code, second.status_code) == (202, 202)
        assert customer.say(customer.start(), "hello")

        answer.set()
        third = customer.post(f"conversations/{chat}/messages/", {"text": "about my parcel"}, "delivery-1")

    assert first.json()["turn"] == second.json()["turn"] == third["turn"]
    assert [message["role"] for message in customer.messages(chat)] == ["customer", "assistant"]
    assert sum("my parcel" in request.question for request in model.requests) == 1
