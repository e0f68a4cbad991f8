import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from console.not_understood import queries
from console.playbooks.drafts import open_draft
from tests.console.conversations.pages import fields, words
from tests.console.playbooks.pages import COUNTER, activate, post, reviewed, save
from tests.world import ADA
from traces.search import queries as search_queries
from turns.store.models import Message

LIST = "/not-understood/"
VOUCHERS = "do you sell vouchers"
UNKNOWN = "kindly make me whole"


@pytest.fixture
def said(world):
    world.load(COUNTER)

    def say(*texts):
        chat = world.chat("counter")
        chat.say(*texts)
        return chat

    return say


@pytest.fixture
def drafter(signed_in, supervisor):
    return signed_in(supervisor)


def form_address(client):
    return re.search(r'hx-get="([^"]+)"', client.get(LIST).text)[1]


def add(client, text, topic="tasks.refund", address=None, ticked=("kindly", "sell", "vouchers")):
    form = {"text": text, "topic": topic, "not_personal": ticked}
    return post(client, address or form_address(client), form, follow=True)


def test_an_empty_page_says_what_will_appear(drafter):
    assert "the message appears here" in words(drafter.get(LIST))


def test_similar_messages_are_together_and_understood_ones_are_left_out(said, drafter):
    for text in ("where is your warehouse", VOUCHERS, "Do you sell vouchers?", "<b>vouchers</b>", "refund"):
        said(text)
    page = drafter.get(LIST)
    assert re.findall(r"\d messages?", words(page)) == ["3 messages", "1 message"]
    assert re.search(r"you sell vouchers\?? ×2", words(page))
    assert "&lt;b&gt;vouchers" in page.text
    assert ">refund<" not in page.text


def test_older_messages_are_on_the_next_page(said, drafter, monkeypatch):
    monkeypatch.setattr(queries, "PAGE", 1)
    said(UNKNOWN)
    said(VOUCHERS)
    first = drafter.get(LIST).text
    second = drafter.get(LIST + re.search(r'rel="next" href="([^"]+)"', first)[1].replace("&amp;", "&")).text
    assert [(VOUCHERS in page, UNKNOWN in page) for page in (first, second)] == [(True, False), (False, True)]


def test_messages_behind_many_understood_ones_are_found(said, drafter, monkeypatch):
    monkeypatch.setattr(search_queries, "NEARBY", 1)
    said(UNKNOWN)
    said(VOUCHERS)
    said("hello", "hello")
    page = drafter.get(LIST).text
    assert (UNKNOWN in page, VOUCHERS in page, ">hello<" in page) == (True, True, False)


@pytest.mark.parametrize("query", ["days=5", "older=x"])
def test_a_bad_link_is_named(drafter, query):
    assert drafter.get(f"{LIST}?{query}").status_code == 400


def test_the_queries_do_not_grow_with_the_messages(said, signed_in, engineer):
    counts, drafter = [], signed_in(engineer)
    for texts in ([UNKNOWN], [VOUCHERS, "where is your warehouse", "lovely weather"]):
        for text in texts:
            said(text)
        drafter.get(LIST)
        with CaptureQueriesContext(connection) as captured:
            drafter.get(LIST)
        counts.append(len(captured))
    assert counts[0] == counts[1]


def test_support_staff_can_read_but_not_add(said, signed_in, support):
    said(UNKNOWN)
    page = words(signed_in(support).get(LIST))
    assert UNKNOWN in page
    assert "Add as an example" not in page


def test_an_example_goes_into_the_draft_and_the_review_shows_its_effect(said, drafter):
    said(VOUCHERS, UNKNOWN)
    page = words(add(drafter, UNKNOWN))
    assert "Added to “refund” in draft 1 of counter" in page
    assert "In the draft" in page
    assert open_draft("counter").source == COUNTER.replace("[refund]", f"[refund, {UNKNOWN}]")

    review = words(reviewed(drafter, "d1"))
    assert f"{UNKNOWN} Not understood → refund" in review
    activate(drafter, "d1")
    assert "Now an example" in words(drafter.get(LIST))


def test_an_open_draft_keeps_its_other_changes(said, drafter):
    said(UNKNOWN)
    edited = COUNTER.replace("amount > 100, why: It is a large refund.}", "amount > 50, why: Large.}  # new")
    save(drafter, edited)
    add(drafter, UNKNOWN)
    assert open_draft("counter").source == edited.replace("[refund]", f"[refund, {UNKNOWN}]")


def test_a_draft_with_mistakes_is_left_alone(said, drafter):
    said(UNKNOWN)
    save(drafter, "format: [")
    assert "has mistakes. Fix them first" in words(add(drafter, UNKNOWN))
    assert open_draft("counter").source == "format: ["


def test_personal_data_is_masked_in_the_list_and_in_everyones_form(said, drafter, signed_in, engineer):
    said("it is for Kovacs on 202-555-0147")
    assert not re.search("Kovacs|0147", signed_in(engineer).get(LIST).text)
    assert "Kovacs on 202-555-0147" in drafter.get(LIST).text
    assert fields(drafter.get(form_address(drafter)))["text"] == "it is for •••••• on ••••••••••••"


@pytest.mark.parametrize(
    ("text", "topic", "why"),
    [
        ("my neighbour has ••••", "tasks.refund", "Take out the masked words"),
        (f"write to {ADA}", "tasks.refund", "may identify someone"),
        ("call 202-555-0147", "tasks.refund", "may identify someone"),
        ("I moved to 8 Sample Road, Austin, TX 78701", "tasks.refund", "may identify someone"),
        ("it is for Kovacs", "tasks.refund", "Take out: Kovacs"),
        ("it is for will price", "tasks.refund", "Take out: will, price"),
        ("what about W1000001 or kovacs_m", "tasks.refund", "Take out: W1000001, kovacs_m"),
        ("我叫王小明", "tasks.refund", "Take out: 王小明"),
        ("it is for kovacs", "tasks.refund", "“kovacs” identifies nobody"),
        ("Refund!", "tasks.refund", "already an example of “refund”"),
        ("x" * 201, "tasks.refund", "at most 200 characters"),
        (UNKNOWN, "tasks.gone", "Select a valid choice"),
    ],
)
def test_a_refused_example_keeps_what_was_typed_and_saves_nothing(said, drafter, text, topic, why):
    said(UNKNOWN)
    page = add(drafter, text, topic)
    assert (page.status_code, fields(page)["text"], open_draft("counter")) == (400, text, None)
    assert why in words(page)


def test_a_value_that_the_customer_gave_is_refused(world, signed_in, supervisor):
    chat = world.chat()
    chat.say("lovely weather", "My name is Mei Kovacs")
    page = add(signed_in(supervisor), "Mei Kovacs wants her cash")
    assert "may identify someone" in words(page)


def test_an_order_number_is_masked_in_the_form_although_pages_show_it(world, drafter):
    world.chat().say("it is about W1000001")
    message = Message.objects.get(role="customer")
    page = drafter.get(reverse("not_understood:add_example", args=[message.id]))
    assert fields(page)["text"] == "it is about ••••••••"


def test_each_unknown_word_needs_its_own_tick(said, drafter):
    said(UNKNOWN)
    assert add(drafter, "kaput gizmo", ticked=["kaput"]).status_code == 400
    assert open_draft("counter") is None
    add(drafter, "kaput gizmo", ticked=["kaput", "gizmo"])
    assert "kaput gizmo" in open_draft("counter").source
