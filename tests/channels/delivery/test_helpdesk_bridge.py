import json
import threading
import time
from contextlib import closing
from itertools import count

import httpx2
import pytest

from console.models import Key
from deploy import bridge
from tests.channels.delivery.receivers import HANG_UP, SECRET, Receiver
from tests.channels.delivery.steps import greeted
from tests.world import ADA
from turns.store.models import Delivery, DeliveryReceipt, DestinationHealth, Message


class Helpdesk(Receiver):
    ids = count()

    def customer_writes(self, text, id=None, token="desk-token", **more):
        said = {"ticket": 7, "id": id or f"comment-{next(self.ids)}", "text": text, **more}
        return self.client.post("/helpdesk", json=said, headers={"Authorization": f"Bearer {token}"})

    def comments(self, public):
        comments = [json.loads(each.body) for each in self.taken]
        return [each["text"] for each in comments if (each["ticket"], each["public"]) == ("7", public)]


@pytest.fixture
def helpdesk(live_server, world, configure, tmp_path):
    with closing(Helpdesk()) as helpdesk:
        settings = {
            "WARRANT_URL": live_server.url,
            "WARRANT_KEY": Key.objects.issue("bridge")[1],
            "WARRANT_WEBHOOK_SECRET": SECRET,
            "PLAYBOOK": "retail",
            "HELPDESK_URL": helpdesk.url,
            "HELPDESK_TOKEN": "desk-token",
            "BRIDGE_FILE": str(tmp_path / "bridge.sqlite3"),
        }
        with bridge.server(bridge.Bridge(settings), 0) as server:
            threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            configure(WEBHOOK_URL=f"{url}/warrant", WEBHOOK_SECRET=SECRET)
            with httpx2.Client(base_url=url) as helpdesk.client:
                yield helpdesk
            server.shutdown()


def test_a_large_refund_passes_through_the_bridge(helpdesk, world, slack, signed_in, support, api):
    for _ in range(2):  # the helpdesk repeats its call
        assert helpdesk.customer_writes(f"Refund $700 on order W1000003, {ADA}", "first").status_code == 202
    world.settle()
    assert "Shall I refund $700.00" in helpdesk.comments(public=True)[0]
    helpdesk.customer_writes("yes")
    world.settle()

    [notice] = slack.texts
    link = notice.split()[-1].removeprefix("https://warrant.example.com")
    assert "$700.00" in signed_in(support).get(link).text
    helpdesk.answer = lambda: 500  # and it is away when the answer comes
    api(support).post(f"/api/v1{link}decision/?wait=0", {"decision": "approve"})
    world.wait(seconds=3)
    helpdesk.answer = lambda: 200
    world.wait(seconds=5)

    replies = Message.objects.filter(role="assistant").order_by("number")
    assert [effect.arguments["amount"] for effect in world.shop.ledger] == [700]
    assert helpdesk.comments(public=True) == [reply.text for reply in replies]
    assert len(replies) == DeliveryReceipt.objects.exclude(delivery="").count() == 3
    assert helpdesk.comments(public=False) == [
        "issue_refund is waiting for approval.",
        "The approval of issue_refund ended: approved.",
        "The outcome of issue_refund: success.",
    ]


@pytest.mark.parametrize(
    ("answer", "in_doubt", "rests"), [(404, False, False), (503, False, True), (HANG_UP, True, True)]
)
def test_a_reply_that_the_helpdesk_did_not_take_is_not_delivered(helpdesk, world, answer, in_doubt, rests):
    helpdesk.answer = lambda: answer
    for _ in range(2):  # the repeat finds the reply ready, and the bridge shows it to nobody
        helpdesk.customer_writes(f"Refund $20 on order W1000003, {ADA}", "first")
        world.settle()

    assert not DeliveryReceipt.objects.exists()
    assert Delivery.objects.get().in_doubt == in_doubt
    assert (DestinationHealth.objects.get().resting_until > world.time) == rests


def test_the_bridge_takes_nothing_from_strangers_and_claims_no_other_channels_message(helpdesk, world):
    assert helpdesk.customer_writes("hello", token="wrong").status_code == 401
    assert helpdesk.client.post("/warrant", json={"type": "message.created"}).status_code == 401
    garbled = {"webhook-id": "1", "webhook-timestamp": str(int(time.time())), "webhook-signature": "x"}
    assert helpdesk.client.post("/warrant", json={}, headers=garbled).status_code == 401
    greeted(world)

    assert (Delivery.objects.get().status, DeliveryReceipt.objects.count(), helpdesk.received) == (
        "delivered",
        0,
        [],
    )


def test_what_the_helpdesks_agents_or_the_bridge_wrote_is_not_the_customers(helpdesk, world):
    helpdesk.customer_writes(f"Refund $40 on order W1000003, {ADA}")
    world.settle()
    own = json.loads(helpdesk.taken[0].body)["id"]
    for marks in ({"author": "agent"}, {"public": False}, {"id": own}):
        assert helpdesk.customer_writes("yes", **marks).status_code == 204
    world.settle()
    assert (Message.objects.filter(role="customer").count(), world.shop.write_requests) == (1, 0)
