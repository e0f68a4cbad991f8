import pytest

from console.demo.backends.wire import failure
from tests.console.audit.conftest import RIGHT, WRONG
from tests.console.conversations.pages import fields, url, words
from tests.world import ADA, LEE
from turns.store.models import Input, Message


def listed(staff, chat):
    return staff.get(url("detail", chat.id)).context["repairs"]()


def page(staff, chat):
    return words(staff.get(url("detail", chat.id)))


def propose(staff, chat):
    staff.post(url("compensate", chat.id, chat.attempts[0].key), {"token": chat.state.version})
    assert "作废" in chat.replies[-1]


@pytest.fixture
def changed(staff, submitted):
    submitted.say("电话写错了，应该是13700004444")
    return submitted


@pytest.mark.parametrize("view", ["detail", "correct"])
def test_a_value_that_the_customer_changed_after_the_write_is_listed_with_its_repairs(staff, changed, view):
    summary = Message.objects.get(role="assistant", text__contains=WRONG)
    shown = staff.get(url(view, changed.id)).text
    assert url("compensate", changed.id, changed.attempts[0].key) in shown
    assert url("retract", changed.id, summary.id) in shown
    staff.post(url("retract", changed.id, summary.id))
    assert "正确的是13700004444" in changed.replies[-1]


def test_a_change_before_the_write_needs_no_repair(staff, world):
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海", WRONG, f"电话写错了，应该是{RIGHT}", "确认")
    impact = listed(staff, chat)
    assert (impact.writes, impact.sentences, len(impact.other_writes)) == ([], [], 1)


def test_a_value_that_was_put_back_needs_no_repair(staff, submitted):
    submitted.correct("phone", RIGHT)
    submitted.correct("phone", WRONG)
    impact, said = listed(staff, submitted), len(submitted.replies)
    assert (impact.writes, impact.sentences) == ([], [])
    summary = Message.objects.get(role="assistant", text__contains=WRONG)
    assert "nothing to correct" in words(staff.post(url("retract", submitted.id, summary.id), follow=True))
    assert len(submitted.replies) == said


def test_a_correcting_message_can_follow_after_the_request_has_closed(staff, world):
    chat = world.chat()
    chat.say(f"Refund $40 on W1000007, {ADA}")
    summary = Message.objects.get(role="assistant", text__contains="$40.00")
    chat.correct("amount", "30", "r1")
    assert chat.replies
    chat.say("yes")
    staff.post(url("retract", chat.id, summary.id))
    assert chat.replies[-1] == "Sorry, I had the amount wrong earlier. The right one is $30.00."


def test_a_correcting_message_is_sent_once_and_does_not_suggest_that_a_write_changed(staff, world):
    chat = world.chat()
    chat.say(f"Refund $12 on W1000007, {ADA}", "yes")
    chat.correct("amount", "21", "r1")
    before = len(chat.replies)
    for sentence in listed(staff, chat).sentences:
        staff.post(url("retract", chat.id, sentence.said.message.id))
    assert chat.replies[before:] == [
        "Sorry, I had the amount wrong earlier. The right one is $21.00. "
        "This correction does not change any earlier action."
    ]
    chat.correct("amount", "31", "r1")
    assert "$21.00" in next(each for each in listed(staff, chat).sentences if each.uncorrected).said.text


def test_the_list_follows_a_compensation_to_its_end(staff, changed):
    propose(staff, changed)
    assert "A compensation is under way" in page(staff, changed)
    changed.say("算了")
    assert "ended with nothing done. Withdrawn Propose" in page(staff, changed)
    propose(staff, changed)
    changed.say("可以")
    changed.decide()
    assert changed.replies
    changed.say("确认")
    assert "The compensation is complete" in page(staff, changed)


def test_a_resubmission_that_failed_is_retried_without_a_second_void(staff, world, changed, monkeypatch):
    propose(staff, changed)
    changed.say("可以")
    changed.decide()
    assert changed.replies
    with monkeypatch.context() as patch:
        patch.setattr(world.crm._service, "_around", lambda request, proceed: failure(422, "refused"))
        changed.say("确认")
    assert "stopped after part of it was done. Failed Try the rest again" in page(staff, changed)
    assert "Write failed" in staff.get("/attention/").text
    staff.post(url("retry", changed.id, "r2"))
    assert "Write failed" not in staff.get("/attention/").text
    assert "13700004444" in changed.replies[-1]
    changed.say("确认")
    assert [each.tool for each in world.crm.ledger] == ["submit_request", "void_request", "submit_request"]
    assert "The compensation is complete" in page(staff, changed)


def test_a_field_edited_after_the_preview_is_previewed_again(staff, submitted):
    address = url("correct", submitted.id)
    form = fields(staff.get(address)) | {"reason": "misheard", "conversation-phone": RIGHT, "preview": ""}
    edited = fields(staff.post(address, form)) | {"conversation-phone": "13700004444"}
    again = staff.post(address, edited)
    assert "Not issued" in words(again)
    assert not Input.objects.filter(kind="correction").exists()
    staff.post(address, fields(again) | {"reason": "reworded"})
    assert submitted.state.slots["phone"].value == "13700004444"


@pytest.mark.parametrize("stage", ["proposed", "confirmed"])
@pytest.mark.parametrize("by", ["staff", "customer"])
def test_a_compensation_lapses_when_the_value_is_put_back(staff, world, changed, stage, by):
    propose(staff, changed)
    if stage == "confirmed":
        changed.say("可以")
    if by == "staff":
        changed.correct("phone", WRONG)
    else:
        changed.say(f"电话改成{WRONG}")
    assert (changed.state.requests, changed.requests[-1].stop.reason) == ((), "VALUES_PUT_BACK")
    assert not [each for each in changed.approvals if each.status == "pending"]
    changed.say("可以")
    assert [each.tool for each in world.crm.ledger] == ["submit_request"]


def test_it_stays_while_another_value_differs_or_once_the_void_is_done(staff, changed):
    propose(staff, changed)
    changed.correct("organization_region", "杭州")
    changed.correct("phone", WRONG)
    assert changed.replies
    changed.say("可以")
    changed.decide()
    changed.correct("organization_region", "上海")
    assert [request.floor > 0 for request in changed.state.requests] == [True]


def test_a_page_from_before_the_value_was_put_back_proposes_nothing(staff, changed):
    changed.correct("phone", WRONG)
    address = url("compensate", changed.id, changed.attempts[0].key)
    assert "stand again" in words(staff.post(address, {"outdated": ""}, follow=True))
    assert changed.state.requests == ()


def correct_need(staff, chat, need, **more):
    address = url("correct", chat.id)
    return staff.post(address, fields(staff.get(address)) | {"reason": "misread", "r1-need": need, **more})


def test_a_closed_requests_own_value_is_corrected_and_repaired(staff, world, submitted):
    preview = correct_need(staff, submitted, "两台交换机", preview="").context
    assert [(each.before, each.after) for each in preview["differences"]] == [("一批服务器", "两台交换机")]
    assert len(preview["impact"].writes) == 1

    correct_need(staff, submitted, "两台交换机")
    [sentence] = listed(staff, submitted).sentences
    staff.post(url("retract", submitted.id, sentence.said.message.id))
    assert "正确的是两台交换机" in submitted.replies[-1]
    propose(staff, submitted)
    submitted.say("可以")
    submitted.decide()
    assert submitted.replies
    submitted.say("确认")
    assert [each.arguments.get("need") for each in world.crm.ledger] == ["一批服务器", None, "两台交换机"]


def test_an_open_compensation_follows_the_closed_requests_value(staff, submitted):
    submitted.correct("need", "两台交换机", "r1")
    propose(staff, submitted)
    assert submitted.state.request("r2").slots["need"].corrected_by == LEE.id
    correct_need(staff, submitted, "三台交换机")
    assert submitted.state.request("r2").slots["need"].value == "三台交换机"
    correct_need(staff, submitted, "一批服务器")
    assert (submitted.state.requests, listed(staff, submitted).writes) == ((), [])
