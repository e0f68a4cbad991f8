import pytest

from tests.approvals.pages import agree
from tests.console.conversations.pages import awaiting_approval, fields, url, words
from tests.world import ADA

pytestmark = pytest.mark.any_database


def start(client, chat, **slots):
    address = url("start_task", chat.id) + "?task=refund"
    given = fields(client.get(address)) | {f"slot-{name}": value for name, value in slots.items()}
    return lambda: client.post(address, given, follow=True)


def test_a_task_started_by_hand_is_shown_as_theirs_and_starts_once(world, signed_in, support, api):
    chat, client = world.chat(), signed_in(support)
    send = start(client, chat, email=ADA, order_id="w1000007", amount="700")
    send()
    page = words(send())
    assert "support started a task: refund" in page
    assert "entered by support" in page
    assert chat.replies == ["Shall I refund $700.00 on order #W1000007?"]
    agree(api(), chat)
    card = words(client.get(f"/approvals/{chat.approvals[0].id}/"))
    assert "Entered by support" in card
    assert "someone else must approve it" in card


def test_a_value_of_the_wrong_type_is_named_and_kept(world, signed_in, support):
    chat = world.chat()
    page = start(signed_in(support), chat, email=ADA, amount="lots")()
    assert "That is not an amount of money." in words(page)
    assert (page.status_code, fields(page)["slot-email"], chat.state.version) == (400, ADA, 0)


def test_a_request_is_closed_with_a_note_that_only_staff_read(world, signed_in, support, api):
    chat, client = awaiting_approval(world), signed_in(support)
    address = url("close", chat.id, "r1")
    assert address in client.get(url("detail", chat.id)).text
    assert "Say how it was handled." in words(client.post(address, {"note": " "}))
    page = words(client.post(address, {"note": "paid at the till"}, follow=True))
    assert "support closed request r1 as handled elsewhere paid at the till" in page
    assert "Handled elsewhere" in page
    assert client.get(url("list")).status_code == 200
    for path in ("", "messages/"):
        assert "the till" not in api().get(f"/api/v1/conversations/{chat.id}/{path}").text
    again = client.post(address, {"note": "me too"})
    assert (again.status_code, fields(again)["note"]) == (409, "me too")


def test_a_page_offers_only_what_the_role_may_do(world, signed_in, support, engineer, supervisor):
    def offered(user):
        page = words(signed_in(user).get(url("detail", chat.id)))
        return [action for action in ("Take over", "Start a task", "Correct the state") if action in page]

    chat = world.chat()
    assert offered(engineer) == []
    assert offered(support) == ["Take over", "Start a task"]
    assert offered(supervisor) == ["Take over", "Start a task", "Correct the state"]
