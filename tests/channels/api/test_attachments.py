import pytest

from tests.world import ADA, Chat
from traces.cases import run_sources
from traces.cases.export import make_case
from turns.store.models import Input
from turns.store.playbooks import active_id, playbook_of

PHOTO = {"name": "<b>lamp</b>.jpg", "url": "https://files.example.com/a?b=1&c='2'"}
ACKNOWLEDGED = "I can't open attachments"


@pytest.fixture
def send(api):
    def post(chat, *attachments, **rest):
        return api().post(f"{chat.url}messages/", {"attachments": attachments or [PHOTO], **rest})

    return post


@pytest.mark.parametrize("text", [{}, {"text": ""}, {"text": "here you go"}])
def test_files_are_acknowledged_and_the_open_question_stays(talk, send, text):
    chat = talk()
    chat.say(f"Refund $40 on W1000003, {ADA}")
    for _ in range(4):
        [reply] = send(chat, **text).json()["replies"]

    assert ACKNOWLEDGED in reply["text"]
    assert "didn't understand" not in reply["text"]
    assert (reply["choices"][0]["label"], chat.state()["requests"][0]["phase"]) == ("Yes", "confirming")
    assert chat.messages()[-2]["attachments"] == [PHOTO]


def test_the_text_beside_a_file_is_read(talk, send):
    [reply] = send(talk("leads"), text="想采购一批服务器").json()["replies"]
    assert "无法打开附件" in reply["text"]
    [reply] = send(talk(), text=f"Refund $40 on W1000003, {ADA}").json()["replies"]
    assert ACKNOWLEDGED in reply["text"]
    assert "Shall I refund $40.00" in reply["text"]


def test_an_objection_beside_a_file_still_cancels_the_confirmation(talk, send):
    chat = talk()
    chat.say(f"Refund $700 on W1000003, {ADA}")
    chat.say("yes")
    send(chat)
    assert chat.state()["requests"][0]["phase"] == "awaiting_approval"
    send(chat, text="hold on")
    assert chat.state()["requests"][0]["phase"] == "confirming"


def test_staff_see_a_link_however_early_it_was_sent(talk, send, world, signed_in, support, engineer):
    chat = talk()
    send(chat)
    for text in ("hello", "thanks", "hello", f"Refund $700 on W1000003, {ADA}", "yes"):
        chat.say(text)
    stored = Chat(world, chat.state()["id"])

    for path in (f"/conversations/{stored.id}/", f"/approvals/{stored.approvals[0].id}/"):
        page = signed_in(support).get(path).text
        assert (
            'href="https://files.example.com/a?b=1&amp;c=&#x27;2&#x27;" target="_blank" '
            'rel="noopener noreferrer nofollow"><bdi>&lt;b&gt;lamp&lt;/b&gt;.jpg'
        ) in page
    masked = signed_in(engineer).get(f"/conversations/{stored.id}/").text
    assert "An attachment, which is masked" in masked
    assert [each for each in ("lamp", "files.example") if each in masked] == []


@pytest.mark.parametrize(
    ("attachments", "rest", "cause"),
    [
        *(
            ([PHOTO | {"url": url}], {}, "attachments.0.url")
            for url in ("javascript:alert(1)", "//a.example", "https://a@b.example/", "https://a\\.b.example")
        ),
        ([{"url": PHOTO["url"]}], {}, "attachments.0.name"),
        ([PHOTO] * 16, {}, "15"),
        ([PHOTO], {"choice": "c1-1"}, "choice"),
    ],
)
def test_a_bad_attachment_is_refused_by_name(talk, send, attachments, rest, cause):
    answer = send(talk(), *attachments, **rest)

    assert (answer.status_code, Input.objects.count()) == (400, 0)
    assert cause in answer.json()["detail"]


def test_a_case_made_from_it_passes_and_holds_no_link(talk, send):
    chat = talk()
    send(chat, text=f"Refund $40 on W1000003, {ADA}")
    turn = send(chat).json()["turn"]
    source = make_case(chat.state()["id"], turn).source

    assert "files.example" not in source
    assert run_sources({"case.yaml": source}, playbook_of(active_id("retail"))).passed
