import pytest

from console.conversations.repairs import compensation_for
from tests.console.audit.conftest import RIGHT, WRONG
from tests.world import ADA, LEE
from turns.core.contracts.inputs import Change, Correction
from turns.store.models import Message


def first_write(chat):
    return next(attempt for attempt in chat.attempts if attempt.scope == "r1")


def compensate(chat):
    return chat.act(compensation_for(first_write(chat), chat.state, LEE))


@pytest.fixture
def corrected(submitted):
    submitted.correct("phone", RIGHT)
    return submitted


def test_it_is_confirmed_and_approved_like_any_action_and_then_submits_afresh(world, corrected):
    assert compensate(corrected) is None
    assert "REQ000001" in corrected.replies[-1]
    corrected.say("可以")
    assert (corrected.decide(by=LEE), len(world.crm.ledger)) == ("OWN_CORRECTION", 1)
    corrected.decide()
    assert "已作废" in corrected.replies[-1]
    assert "REQ000002" in corrected.say("确认")
    assert [(e.tool, e.arguments.get("phone"), e.arguments.get("need")) for e in world.crm.ledger] == [
        ("submit_request", WRONG, "一批服务器"),
        ("void_request", None, None),
        ("submit_request", RIGHT, "一批服务器"),
    ]
    assert corrected.requests[-1].repairs.key == first_write(corrected).key
    assert compensate(corrected) == "ALREADY_COMPENSATED"


def test_it_can_be_proposed_again_only_if_it_came_to_nothing(corrected):
    compensate(corrected)
    assert compensate(corrected) == "ALREADY_COMPENSATED"
    corrected.say("算了")
    assert compensate(corrected) is None


def test_the_transcript_says_that_it_ended_a_takeover(staff, corrected):
    page = f"/conversations/{corrected.id}/"
    staff.post(f"{page}take-over/")
    staff.post(f"{page}compensate/{first_write(corrected).key}/")
    shown = staff.get(page).text
    assert "supervisor handed back to the assistant" in shown
    assert "Handed over to a person" not in shown


def test_a_customer_cannot_start_it(submitted):
    submitted.say("更正登记")
    assert "replace_request" not in [request.task for request in submitted.requests]


def test_what_has_no_compensation_is_said_to_have_none(staff, world):
    chat = world.chat()
    chat.say(f"Refund $40 on W1000007, {ADA}", "yes")
    chat.correct("email", "ben.okafor@example.com")
    assert compensate(chat) == "NO_COMPENSATION"
    assert (
        "This cannot be compensated"
        in staff.get(f"/conversations/{chat.id}/versions/{chat.state.version}/").text
    )


def test_a_correcting_message_is_linked_both_ways_and_sent_once(staff, corrected):
    version = f"/conversations/{corrected.id}/versions/{corrected.state.version}/"
    summary = Message.objects.get(role="assistant", text__contains=WRONG)
    for _ in range(2):
        staff.post(f"/conversations/{corrected.id}/retract/{summary.id}/")
    correcting = Message.objects.get(
        text=f"抱歉，之前我说的电话有误，正确的是{RIGHT}。这次更正不会改变之前的操作。"
    )
    assert f"/turns/{correcting.turn}/" in staff.get(version).text
    assert f"/turns/{correcting.turn}/" in staff.get(f"/messages/{summary.id}/why/0/").text
    assert f"/turns/{summary.turn}/" in staff.get(f"/messages/{correcting.id}/why/0/").text


def test_a_message_that_was_wrong_twice_is_put_right_on_both_counts(staff, submitted):
    changes = (Change(slot="phone", value=RIGHT), Change(slot="organization_region", value="杭州"))
    submitted.act(Correction(base_version=submitted.state.version, reason="why", changes=changes, by=LEE))
    summary, before = Message.objects.get(role="assistant", text__contains=WRONG), len(submitted.replies)
    for token in "12":
        staff.post(f"/conversations/{submitted.id}/retract/{summary.id}/", {"token": token})
    told = "".join(submitted.replies[before:])
    assert (told.count(RIGHT), told.count("杭州")) == (1, 1)


def test_a_message_corrected_for_one_value_is_not_taken_as_corrected_for_another(staff, corrected):
    summary = Message.objects.get(role="assistant", text__contains=WRONG)
    staff.post(f"/conversations/{corrected.id}/retract/{summary.id}/")
    corrected.correct("organization_region", "杭州")
    page = staff.get(f"/conversations/{corrected.id}/versions/{corrected.state.version}/").text
    assert (f"retract/{summary.id}/" in page, "A correcting message followed" in page) == (True, False)


def test_a_diagnosis_is_offered_even_if_no_sentence_stated_the_value(staff, world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海")
    chat.correct("organization_region", "杭州")
    page = staff.get(f"/conversations/{chat.id}/versions/{chat.state.version}/").text
    reply = Message.objects.get(role="assistant", input=2)
    assert "No sentence and no action" in page
    assert f"/messages/{reply.id}/why/0/#flag" in page
