import html
import re

import pytest

from console.demo.backends import serve
from console.demo.backends.airline import Airline
from console.demo.examples import example_source
from tests.pipeline.steps import refund
from tests.traces.cases.sample import CASE, PLAYBOOK, changed
from tests.world import ADA
from traces.cases import kept_sources, run_sources
from traces.cases.export import make_case
from traces.models import KeptCase
from turns.adapters.tools import HttpTools
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observation
from turns.core.playbook.loader import parse_playbook
from turns.core.values import display
from turns.pipeline.submit import operator_of
from turns.privacy.erasure import erase
from turns.store import playbooks
from turns.store.models import AuditEntry


def run_kept(playbook):
    return run_sources(kept_sources(playbook.name), playbook)


def exported_source(chat):
    made = make_case(chat.id, chat.traces[-1].turn)
    assert made.result.passed, f"{made.source}\n{made.result.details}"
    return made.source


@pytest.mark.parametrize(
    ("playbook", "messages", "planted"),
    [
        (
            "retail",
            [
                f"Hi, Ada here. Change the address on W1000002, {ADA.upper()}",
                "77  Quarry lane apt 9, Tulsa, Oklahoma 74103",
                "yes",
            ],
            ["ada", "park", "quarry", "apt 9", "tulsa", "74103", "example street", "94110", "francisco"],
        ),
        (
            "retail",
            ["refund W1000003", "li.wei", "li.wei@corp.test, or ring (415) 867-5309"],
            ["wei", "corp", "5309"],
        ),
        ("leads", ["想买打印机，单位在上海，电话１３９ １７２４ ６８３５", "确认"], ["6835", "６８３５"]),
        ("leads", ["我叫王小明，想买打印机，身份证11010519491231002X"], ["王", "小明", "110105", "1949"]),
        (
            "retail",
            ["Refund W1000003 to 4111 2222 3333 4444 for my husband Tobias"],
            ["4111", "2222 ", "tobias"],
        ),
        ("leads", ["想买打印机，单位在上海", "幺三九幺七二四六八三五"], ["6835", "六八三五"]),
        ("leads", ["想买打印机，单位在上海，电话不留了", "微信 Tomlee_88", "确认"], ["tomlee"]),
    ],
)
def test_personal_values_are_replaced_however_they_were_written(world, playbook, messages, planted):
    chat = world.chat(playbook)
    chat.say(*messages)
    source = exported_source(chat).lower()
    assert [value for value in planted if value in source] == []


def test_personal_dates_and_names_in_answers_have_valid_pseudonyms(world):
    class Members:
        def call(self, name, tool, arguments, key=None):
            result = {
                "active": True,
                "visits": 3,
                "name": "Ottoline Vance",
                "phone": "+44 7911 123456",
                "dob": "1974-05-09",
            }
            return Observation(tool=name, arguments=arguments, status="success", result=result)

    world.load(
        changed(
            PLAYBOOK,
            (
                "tools:",
                "  born: {type: date, label: date of birth, personal: true, ask: Born when?}\ntools:",
            ),
            ("[email, amount]", "[email, born, amount]"),
            ("member.active &&", "member.dob == born &&"),
            ("credit {amount}?", "credit {amount} to {member.name}, born {born}?"),
        )
    )
    world.swap(tools=Members())
    chat = world.chat("gym")
    assert "Ottoline Vance" in chat.say("I want a credit of $20, jo@example.com", "9 May 1974")
    assert not re.search("Ottoline|Vance|1974|123456|jo@", exported_source(chat))


@pytest.mark.parametrize(
    ("playbook", "messages"),
    [
        ("retail", ["return W2000002, ben.okafor@example.com", "all of it", "2"]),
        ("airline", ["how many bags are free for gold?"]),
        ("airline", ["add a bag, ada_park_1001, i am silver", "1", "3"]),
        ("airline", ["What is the status of my flight on PK3W6D? I am ada_park_1001"]),
        (
            "airline",
            [
                "Book a one way flight from Boston to Denver in economy, price sent me, ben_okafor_1002",
                "March 20",
                "1",
                "myself and someone else",
            ],
        ),
        ("airline", ["Cancel reservation PK4R7A, I'm sick. ada_park_1001"]),
    ],
)
def test_a_case_passes_with_replaced_ids_dates_and_words_that_are_names_too(world, playbook, messages):
    with serve(Airline.sample(lambda: world.time)) as airline:
        urls = {"WARRANT_CONNECTION_SHOP_URL": world.shop.url, "WARRANT_CONNECTION_AIRLINE_URL": airline.url}
        world.swap(tools=HttpTools(urls))
        world.load(example_source(playbook))
        chat = world.chat(playbook)
        chat.say(*messages)
    assert not re.search(r"\b(ada|park|ben|okafor|price sent)", exported_source(chat).lower())


def test_a_case_fails_if_a_run_words_a_fact_that_was_not_replaced_differently(world, monkeypatch):
    chat = refund(world)
    monkeypatch.setattr(display, "_LOCALES", {"en": "de_DE"})
    result = make_case(chat.id, chat.traces[-1].turn).result
    assert {failure.layer for failure in result.failures} == {"wording"}


def test_a_case_ends_with_the_turn_that_it_was_made_from(world):
    chat = refund(world)
    chat.say("yes")
    assert "issue_refund" not in make_case(chat.id, chat.traces[0].turn).source


def source_in(response):
    return html.unescape(re.search(r"<textarea[^>]*>\n(.*)</textarea>", response.text, re.DOTALL)[1])


def test_an_engineer_makes_downloads_and_keeps_a_case_that_outlives_its_conversation(
    world, engineer, signed_in
):
    chat, browser = refund(world), signed_in(engineer)
    chat.say("yes")
    url = f"/turns/{chat.traces[-1].turn}/case/"
    page = browser.get(url)
    source = source_in(page)
    assert "Passes" in page.text
    assert "•" not in source
    posted = {"source": source.replace("\n", "\r\n")}
    download = browser.post(url, posted | {"action": "download"})
    assert (download.text, download["Content-Disposition"]) == (
        source,
        'attachment; filename="refund-success.yaml"',
    )
    assert "1 of 1 case passes." in browser.post(url, posted | {"action": "keep"}, follow=True).text
    assert "Another kept case has this name" in browser.post(url, posted | {"action": "keep"}).text
    assert erase(chat.id, operator_of(engineer), world.time)
    assert run_kept(playbooks.active("retail").playbook).headline == "1 of 1 case passes."
    browser.post(f"/cases/{KeptCase.objects.get().id}/remove/")
    assert not KeptCase.objects.exists()
    assert AuditEntry.objects.filter(act__in=["case", "export"]).count() == 3


def test_a_case_is_not_kept_with_a_mistake_or_a_personal_value_and_the_text_stays(
    world, supervisor, signed_in
):
    chat, browser = refund(world), signed_in(supervisor)
    url = f"/turns/{chat.traces[-1].turn}/case/"
    source = source_in(browser.get(url))
    for change, why in (
        (("person1@example.com", ADA), "Line 6 contains one of"),
        (("steps:", "stps:"), "case:5: unknown key"),
    ):
        response = browser.post(url, {"source": changed(source, change), "action": "keep"})
        assert (response.status_code, source_in(response)) == (400, changed(source, change))
        assert why in response.text
    assert not KeptCase.objects.exists()


def test_a_kept_case_can_be_edited_and_shows_where_it_fails(world, engineer, signed_in):
    world.load(PLAYBOOK)
    row = KeptCase.objects.create(playbook="gym", name="old", source=CASE)
    edit = {"source": changed(CASE, ("Shall I credit", "<b>Shall I credit")), "action": "keep"}
    page = signed_in(engineer).post(f"/cases/{row.id}/", edit | {"revision": digest(CASE)}, follow=True).text
    assert "Step 1, line 10: wording" in page
    assert "&lt;b&gt;Shall I credit" in page
    assert [result.name for result in run_kept(parse_playbook(PLAYBOOK)).results] == [
        "A large credit waits for approval"
    ]


@pytest.mark.parametrize(
    ("slot", "typed", "answered", "planted"),
    [
        ("type: money", "83417", {"income": 83417}, "83,?417"),
        ("type: money", "$83,417.25", {"income": 83417.25}, "83,?417"),
        ("type: money", "$83,417", {"yearly": 83417.0}, "83,?417"),
        ("type: number", "83417", {"yearly": 83417}, "83,?417"),
        ("type: choice, options: {salary: [], pension: []}", "pension", {"income": "pension"}, "pension"),
    ],
)
def test_personal_figures_and_choices_are_replaced(world, slot, typed, answered, planted):
    class Members:
        def call(self, name, tool, arguments, key=None):
            result = {"active": True, "visits": 3} | answered
            return Observation(tool=name, arguments=arguments, status="success", result=result)

    income = f"  income: {{{slot}, label: income, personal: true, ask: What is your income?}}\ntools:"
    world.load(changed(PLAYBOOK, ("tools:", income), ("[email, amount]", "[email, amount, income]")))
    world.swap(tools=Members())
    chat = world.chat("gym")
    assert "Shall I credit $20.00" in chat.say("I want a credit, jo@example.com", "$20", typed)
    assert not re.search(planted, exported_source(chat))


def test_an_edit_replaces_a_colleagues_only_after_showing_it(world, engineer, supervisor, signed_in):
    def send(user, page, source, action="keep"):
        revision = re.search(r'name="revision" value="(\w+)"', page.text)[1]
        return signed_in(user).post(url, {"source": source, "action": action, "revision": revision})

    world.load(PLAYBOOK)
    url = f"/cases/{KeptCase.objects.create(playbook='gym', name='old', source=CASE).id}/"
    opened, theirs, mine = signed_in(engineer).get(url), CASE + "# theirs\n", CASE + "# mine\n"
    assert 'hx-confirm="Remove the case “old”?' in opened.text
    send(supervisor, opened, theirs)
    refused = send(engineer, send(engineer, opened, mine, "run"), mine)
    assert (refused.status_code, source_in(refused), KeptCase.objects.get().source) == (409, mine, theirs)
    assert ("supervisor saved this case" in refused.text, "# theirs" in refused.text) == (True, True)
    send(engineer, refused, mine)
    assert KeptCase.objects.get().source == mine
