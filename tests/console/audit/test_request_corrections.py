import pytest
from django.apps import apps

from tests.console.audit.conftest import RIGHT
from tests.world import ADA, LEE
from turns.core.contracts.inputs import Change, Correction
from turns.store.models import Version


def issue(chat, *changes, **rest):
    refusal = chat.act(
        Correction(base_version=chat.state.version, reason="why", changes=changes, by=LEE, **rest)
    )
    events = Version.objects.filter(conversation_id=chat.id).latest("number").events
    assert refusal or "correct" in [event.type for event in events]
    return refusal


@pytest.fixture
def waiting(world):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    return chat


def test_a_slot_declined_by_a_supervisor_is_not_asked_for_until_the_customer_gives_it(world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海")
    issue(chat, Change(slot="phone", value=None, declined=True))
    assert (chat.state.slots["phone"].status, chat.replies[-1]) == ("declined", "方便留一个微信号吗？")
    assert RIGHT in chat.say(f"还是留电话吧，{RIGHT}")


def test_a_changed_permission_needs_a_new_summary(world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海", RIGHT)
    issue(chat, permissions={"call": False})
    assert "不要来电" in chat.replies[-1]
    chat.say("确认")
    assert world.crm.ledger[0].arguments["may_call"] is False


def test_withdrawing_a_confirmation_cancels_the_approval_and_asks_again(world, waiting):
    issue(waiting, unconfirm=("r1",))
    assert (waiting.approvals[0].status, waiting.replies[-1]) == (
        "superseded",
        "Shall I refund $700.00 on order #W1000007?",
    )


def test_a_misread_request_is_closed_and_the_right_one_started_without_its_values(world, waiting):
    issue(waiting, close=("r1",), start="order_status")
    assert [(r.task, r.lifecycle) for r in waiting.requests] == [
        ("refund", "withdrawn"),
        ("order_status", "open"),
    ]
    assert (waiting.replies[-1], world.shop.write_requests) == ("What is the order number?", 0)


def test_bringing_a_value_back_does_not_bring_its_confirmation_back(world, waiting):
    for amount in ("100", "700"):
        waiting.correct("amount", amount, scope="r1")
    assert (waiting.state.requests[0].confirmation, world.shop.write_requests) == (None, 0)


@pytest.mark.parametrize("rest", [{"close": ("r9",)}, {"start": "dance"}, {"permissions": {"call": True}}])
def test_what_names_nothing_is_refused(waiting, rest):
    assert issue(waiting, **rest) == "INVALID_CHANGE"


def form(chat, **fields):
    return {"base_version": chat.state.version, "reason": "misheard", **fields}


def test_the_preview_writes_nothing_and_shows_the_diff_the_next_words_and_what_ends(staff, world, waiting):
    def rows():
        return {model: model._base_manager.count() for model in apps.get_models()}

    before, requests = rows(), []
    world.around = lambda request, proceed: requests.append(request) or proceed()
    page = staff.post(
        f"/conversations/{waiting.id}/correct/", form(waiting, preview="", **{"r1-amount": "70"})
    ).text
    assert (rows(), requests) == (before, [])
    assert "Shall I refund $70.00 on order #W1000007?" in page
    assert "The approval: refund of $700.00 on order #W1000007" in page
    assert "confirmation of request r1" in page
    assert ">Shall I refund $700.00 on order #W1000007?</a>" in page
    assert "Nothing has been done yet" not in page


def test_an_earlier_versions_values_come_back_as_a_new_version(staff, world):
    chat = world.chat()
    chat.say(f"Refund $40 on W1000007, {ADA}")
    then = chat.state.version
    chat.say("make it 90")
    shown = staff.get(f"/conversations/{chat.id}/correct/?restore={then}").context["form"]
    staff.post(
        f"/conversations/{chat.id}/correct/", {name: value for name, value in shown.data.items() if value}
    )
    assert (chat.state.version, chat.state.requests[0].slots["amount"].value) == (then + 2, "40.00")


def test_bringing_values_back_first_shows_what_it_would_clear(staff, world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海")
    then = chat.state.version
    chat.say(RIGHT)
    page = staff.get(f"/conversations/{chat.id}/correct/?restore={then}").text
    assert f"<del>{RIGHT}</del>" in page
    assert chat.state.version == then + 1


def test_a_value_cannot_be_both_given_and_declined(staff, submitted):
    both = {"conversation-phone": RIGHT, "declined-conversation-phone": "on"}
    response = staff.post(f"/conversations/{submitted.id}/correct/", form(submitted, **both))
    assert (response.status_code, "not both" in response.text) == (400, True)
