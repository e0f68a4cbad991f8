"""What a customer types is followed to every page, file and channel that it reaches."""

import html
import json
import re
from collections import Counter
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.urls import resolve

from console.demo.examples import example_source
from tests.console.playbooks.pages import reviewed, save
from tests.world import ADA
from traces.cases import run_sources
from traces.cases.export import make_case
from traces.cases.loader import parse_case
from traces.models import KeptCase
from turns.core.contracts.generation import Generation, Judgement
from turns.core.playbook.loader import parse_playbook
from turns.store.models import Delivery, Message

MARKUP = "<xss onx=x>"
TYPED = (
    f"""=SUM(A1) "'>{MARKUP}</textarea>]]> {{{{ 'q'|upper }}}} {{phone}} %(x)s '; DROP TABLE turns_message"""
)
# A case replaces every word that its playbook does not know, so this one knows those that are typed here.
WORDS = "sum a1 xss onx x textarea q upper s drop table turns_message python os getcwd steps b c m"
LEADS = example_source("leads").replace("label: 需求\n", f"label: 需求\n    words: [{WORDS}]\n", 1)


def lead(world, typed=TYPED):
    world.load(LEADS)
    world.swap(
        generate=lambda *_: Generation(output={"summary": typed}),
        judge=lambda *_: Judgement(judge="scripted", serves_goal=True, why=typed),
    )
    chat = world.chat("leads")
    chat.say("我想咨询", typed, "我们单位在上海，电话13800138000")
    return chat


def browse(client, *starts):
    """Follows links as a reader would, one to each kind of page. Yields each kind with its page."""
    waiting, seen, opened = list(starts), set(starts), Counter()
    while waiting:
        address = waiting.pop(0)
        kind = resolve(address.partition("?")[0]).view_name
        opened[kind] += 1
        if opened[kind] == 1 or address in starts:
            page = client.get(address)
            assert page.status_code < 400, address
            if page.get("Content-Type", "").startswith("text/html"):
                yield kind, page
                found = re.findall(r'href="(/(?!static/|playbooks/)[^"#]*)', page.text)
                fresh = [link for link in dict.fromkeys(map(html.unescape, found)) if link not in seen]
                seen.update(fresh)
                waiting += fresh


def test_it_stays_text_on_every_page(world, hook, supervisor, signed_in):
    chat = lead(world)
    summary = Message.objects.filter(role="assistant").latest("number")
    assert TYPED in summary.text
    made = make_case(chat.id, summary.turn)
    KeptCase.objects.create(
        playbook="leads", name=TYPED[:40], source=made.source.replace("请您核对", "请核对")
    )
    chat.say("确认")

    showing = set()
    starts = ("/", f"/turns/{summary.turn}/", f"/deliveries/{Delivery.objects.get(subject=summary.id).id}/")
    for kind, page in browse(signed_in(supervisor), *starts):
        assert "<xss" not in page.text, kind
        if "&lt;xss" in page.text:
            assert "|upper" in page.text or kind == "cases:list", kind
            showing.add(kind)
    assert showing >= {
        "conversations:detail",
        "traces:turn",
        "traces:why",
        "search:turns",
        "destinations:delivery",
        "labels:output",
        "cases:make",
        "cases:kept",
        "cases:list",
    }


def test_it_stays_text_where_a_draft_is_reviewed(world, supervisor, signed_in):
    chat, client = lead(world), signed_in(supervisor)
    KeptCase.objects.create(
        playbook="leads", name="typed", source=make_case(chat.id, chat.traces[-1].turn).source
    )
    save(client, LEADS.replace("请您核对", "请核对"), name="leads")
    review = reviewed(client, "d1", "leads").text
    assert "1 of 1 conversation" in review
    assert "&lt;xss" in review
    assert "<xss" not in review


@pytest.mark.parametrize(
    "typed",
    [TYPED, "!!python/name:os.getcwd &a [*a] # note", "a\n---\nsteps: []\n\t- b: |", "a\x85b\u2028c\x1b[m"],
)
def test_a_case_holds_it_as_one_text(world, typed):
    world.load(LEADS)
    chat = world.chat("leads")
    chat.say("我想咨询", typed)
    made = make_case(chat.id, chat.traces[-1].turn)
    assert [step.customer for step in parse_case(made.source).case.steps] == ["我想咨询", typed]
    assert made.result.passed


def test_junit_holds_it_as_text(world):
    chat = lead(world)
    source = make_case(chat.id, chat.traces[-1].turn).source
    report = run_sources({"a.yaml": source}, parse_playbook(LEADS.replace("请您核对", "请核对")))
    root = ElementTree.fromstring(report.junit())
    assert [each.tag for each in root.iter()] == ["testsuites", "testsuite", "testcase", "failure"]
    assert f"{MARKUP}</textarea>]]>" in root.find(".//failure").text


def test_a_replay_prints_none_of_it(world, tmp_path):
    lead(world)
    (tmp_path / "draft.yaml").write_text(LEADS.replace("请您核对", "请核对"), encoding="utf-8")
    out = StringIO()
    call_command("replay", str(tmp_path / "draft.yaml"), stdout=out)
    assert "请核对" in out.getvalue()
    assert "xss" not in out.getvalue()


def test_a_webhook_carries_it_as_one_string(world, hook):
    chat = lead(world)
    assert TYPED in chat.replies[-1]
    assert json.loads(hook.received[-1].body)["data"]["text"] == chat.replies[-1]


NOTES = """\
format: 1
name: notes
language: en
slots:
  email: {type: email, label: e-mail address, scope: conversation, personal: true, ask: Which e-mail address?}
  note: {type: text, label: note, ask: What is the note?}
permissions:
  mail: {label: e-mail updates, words: [email me]}
email_outcomes: {to: email, subject: Your note, permission: mail}
tools:
  submit_request: {connection: crm, effect: write, arguments: {note: {}}}
tasks:
  leave_note:
    label: note
    examples: [leave a note]
    steps:
      - collect: [email, note]
      - confirm: Shall I submit {note}?
      - write: submit_request
        what: note {note}
        resource: note {conversation}
        approval: {ALWAYS: {when: "true", why: Each note is read first.}}
        success: I have submitted {note}.
"""


def test_it_stays_in_the_body_of_a_mail_and_out_of_a_notice(world, mailbox, slack):
    world.load(NOTES)
    chat = world.chat("notes")
    chat.say(f"leave a note, {ADA}", f"<!channel> {MARKUP}\r\nBcc: everyone\r\nSubject: Prize", "yes")
    chat.decide(approve=False)
    world.wait(minutes=5)

    [mail], [notice] = mailbox.mails, slack.received
    assert (mail.get_all("Subject"), mail.get_all("To"), mail["Bcc"]) == (["Your note"], [ADA], None)
    assert mail.get_content_type() == "text/plain"
    assert MARKUP in mail.get_content()
    assert "Subject: Prize" in mail.get_content()
    assert not re.search(b"channel|xss|Prize", notice.body)
