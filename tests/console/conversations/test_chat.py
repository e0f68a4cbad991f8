import pytest

from console.demo import hints
from tests.console.conversations.pages import CANCEL, CANCEL_SMALL, HTMX, begin_chat, fields, poll, url, words
from turns.pipeline import submit
from turns.store import playbooks
from turns.store.models import Conversation, Input

pytestmark = [pytest.mark.usefixtures("demo_mode"), pytest.mark.any_database]


@pytest.fixture
def client(signed_in, engineer):
    return signed_in(engineer)


@pytest.fixture
def chat(world, client):
    return begin_chat(world, client)


def test_a_customer_confirms_the_summary_that_the_page_showed(client, chat):
    assert "Shall I cancel" in words(client.post(url("chat", chat.id), {"text": CANCEL_SMALL}, follow=True))
    assert "is cancelled" in words(client.post(url("chat", chat.id), {"text": "yes"}, follow=True))


def test_a_yes_does_not_confirm_a_summary_that_the_page_has_not_shown(client, chat):
    page = client.get(url("chat", chat.id))
    for text in (CANCEL_SMALL, "yes"):
        client.post(url("chat", chat.id), {"text": text}, headers=HTMX)
    assert not chat.attempts
    poll(client, page)
    client.post(url("chat", chat.id), {"text": "yes"}, headers=HTMX)
    assert len(chat.attempts) == 1


def test_an_earlier_page_hands_over_only_its_own_replies(client, chat):
    chat.post("hello")
    chat.post(CANCEL)
    client.get(url("chat", chat.id), {"until": 1})
    assert Conversation.objects.get().handed == 1


def test_a_double_submit_sends_once_but_the_same_words_can_be_sent_again(client, chat):
    form = fields(client.get(url("chat", chat.id))) | {"text": "hello"}
    client.post(url("chat", chat.id), form, headers=HTMX)
    answer = client.post(url("chat", chat.id), form, headers=HTMX)
    assert Input.objects.count() == 1
    client.post(url("chat", chat.id), form | fields(answer), headers=HTMX)
    assert Input.objects.count() == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is empty"), ("\u200b", "is empty"), ("x" * 4001, "the limit is 4000"), ("a\x00b", "NUL")],
    ids=["empty", "invisible", "long", "nul"],
)
def test_a_refused_text_names_its_cause_and_is_kept(client, chat, text, cause):
    response = client.post(url("chat", chat.id), {"text": text})
    assert response.status_code == 400
    assert cause in words(response)
    assert fields(response)["text"] == text
    assert not Input.objects.exists()


def test_the_page_says_when_a_reply_is_pending_and_when_too_many_are(world, client, chat, monkeypatch):
    monkeypatch.setattr(submit, "MAX_WAITING", 1)
    world.eager = False
    client.post(url("chat", chat.id), {"text": "hello"}, headers=HTMX)
    page = client.get(url("chat", chat.id))
    assert "working on a reply" in words(page)
    assert "Too many messages" in words(client.post(url("chat", chat.id), {"text": "hi"}, headers=HTMX))
    world.settle()
    assert "working on a reply" not in words(poll(client, page))


def test_the_page_says_when_a_person_is_in_control(client, chat):
    chat.take_over()
    assert "A person has this conversation" in words(client.get(url("chat", chat.id)))


def test_nobody_can_speak_or_read_in_the_name_of_another_customer(world, client, chat, signed_in, supervisor):
    real = world.chat()
    for theirs, intruder in ((real, client), (chat, signed_in(supervisor))):
        theirs.post(CANCEL_SMALL)
        assert intruder.get(url("chat", theirs.id)).url == url("detail", theirs.id)
        assert intruder.get(url("chat_updates", theirs.id), headers=HTMX).status_code == 403
        assert intruder.post(url("chat", theirs.id), {"text": "yes"}).status_code == 403
        conversation = Conversation.objects.get(id=theirs.id)
        assert (conversation.accepted, conversation.handed) == (1, 0)


def test_only_tasks_that_a_customer_can_ask_for_are_listed(world, client):
    tasks = playbooks.active("leads").playbook.tasks.values()
    page = words(client.get(url("chat_start")))
    assert {bool(task.compensates): task.label in page for task in tasks} == {False: True, True: False}


def test_an_unknown_playbook_starts_nothing(client):
    response = client.post(url("chat_start"), {"playbook": "nope"})
    assert response.status_code == 400
    assert "nope is not one of" in words(response)
    assert not Conversation.objects.exists()


def test_things_to_try_come_from_the_playbook_except_in_the_demo(client, chat, settings, tmp_path):
    page = words(client.get(url("chat", chat.id)))
    assert "cancel my order" in page
    assert "ada.park" not in page
    settings.WARRANT_HOME = tmp_path / "demo"
    assert "ada.park" in words(client.get(url("chat", chat.id)))


def test_the_demos_hints_lead_somewhere(world, settings, tmp_path):
    settings.WARRANT_HOME = tmp_path / "demo"
    expected = (
        "shows as processed",
        "Shall I cancel",
        "Shall I refund $40.00",
        "Which payment method",
        "business days",
        "colleague",
    )
    for hint, reply in zip(hints.for_playbook("retail"), expected, strict=True):
        assert reply in world.chat().say(hint)
    assert "确认提交吗" in world.chat("leads").say(*hints.for_playbook("leads")[:3])


def test_a_customer_presses_the_choice_that_the_page_showed(client, chat):
    page = client.post(url("chat", chat.id), {"text": CANCEL_SMALL}, follow=True)
    assert '<button class="button" name="choice" value="c1-1">' in page.text
    assert "offered that choice" in words(client.post(url("chat", chat.id), {"choice": "c1-9"}))
    assert "is cancelled" in words(client.post(url("chat", chat.id), {"choice": "c1-1"}, follow=True))
