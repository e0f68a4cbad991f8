"""Only a channel speaks for the customer."""

import pytest

from console.models import Key
from tests.world import ADA
from turns.store.models import DeliveryReceipt, Input

STAFF = ["support", "engineer", "supervisor"]
REFUND = f"Refund $300 on order W1000003, {ADA}"


@pytest.mark.parametrize("role", [*STAFF, "admin"])
def test_a_staff_key_cannot_say_yes_or_who_the_customer_is(world, api, request, role):
    chat, staff = world.chat(), api(request.getfixturevalue(role))
    assert "Shall I refund $300.00" in chat.say(REFUND)
    stored, url = Input.objects.count(), f"/api/v1/conversations/{chat.id}/"

    for route, body in (("messages/?wait=0", {"text": "yes"}), ("identity/", {"identity": {"email": ADA}})):
        answer = staff.post(url + route, body)
        assert (answer.status_code, answer.json()["code"]) == (403, "STAFF_KEY")
    world.settle()
    assert (Input.objects.count(), world.shop.write_requests) == (stored, 0)


def test_nor_can_it_write_in_a_conversation_that_it_started(world, api, support):
    staff = api(support)
    started = staff.post("/api/v1/conversations/", {"playbook": "retail"}).json()["id"]
    assert staff.post(f"/api/v1/conversations/{started}/messages/", {"text": REFUND}).status_code == 403


@pytest.mark.parametrize("role", STAFF)
def test_a_summary_that_only_staff_read_has_not_reached_the_customer(world, api, signed_in, request, role):
    chat, user = world.chat(), request.getfixturevalue(role)
    chat.act(REFUND)
    assert "Shall I refund" in api(user).get(f"/api/v1/conversations/{chat.id}/messages/").text
    for page in ("conversations/{}/", "conversations/{}/updates/", "chat/{}/", "chat/{}/updates/"):
        signed_in(user).get("/" + page.format(chat.id))

    assert not DeliveryReceipt.objects.exists()
    assert (chat.act("yes"), world.shop.write_requests) == ("QUESTION_NOT_SEEN", 0)


@pytest.mark.parametrize("role", STAFF)
@pytest.mark.parametrize("demo", [False, True])
def test_the_console_gives_staff_neither_a_channels_key_nor_its_chat(
    world, signed_in, request, settings, role, demo
):
    settings.DEMO = demo
    chat, console = world.chat(), signed_in(request.getfixturevalue(role))
    assert console.post("/keys/", {"name": "mine"}).status_code == 403
    assert console.post(f"/chat/{chat.id}/", {"text": "yes"}).status_code == 403
    assert (Key.objects.count(), Input.objects.count()) == (0, 0)
