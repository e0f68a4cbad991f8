"""A choice's label can be an address or a card, in a reply, in the state and as the text of a press."""

import html

import pytest
from django.apps import apps

from tests.traces.replay.steps import assert_everything_replays_exactly
from tests.world import ADA, LEE
from traces.cases.export import make_case
from traces.why.build import explain
from turns.privacy.erasure import erase
from turns.store.models import Message

# Of words that are shown elsewhere, and never typed by the customer.
STREET, DIGITS = "7 Good Morning Way", "9073"
PERSONAL = (STREET, "Good Morning", f"in {DIGITS}", f'"{DIGITS}"')


def personal_in(text):
    return [value for value in PERSONAL if value in html.unescape(text)]


@pytest.fixture
def chat(transactional_db, world):
    """Two misses make the assistant list a question's choices again, with ways out."""
    ada = world.store.users["ada_park_1001"]
    ada["address"] = ada["address"] | {"address1": STREET}
    ada["payment_methods"]["credit_card_1001"]["last_four"] = DIGITS
    chat = world.chat()
    requests = {"Change the address on W1000002": STREET, "Return the headphones in W1000003": DIGITS}
    for request, label in requests.items():
        chat.say(f"{request}, {ADA}")
        chat.say("blorp", "blorp")
        assert "Talk to a person" in chat.choices
        chat.press(label)
        chat.press("Yes")
    return chat


def test_an_engineer_sees_no_personal_label(chat, signed_in, api, engineer, support):
    turns = dict.fromkeys(trace.turn for trace in chat.traces)
    own = (f"/conversations/{chat.id}/", *(f"/turns/{turn}/" for turn in turns))
    versions = (f"{own[0]}versions/{number}/" for number in range(1, chat.state.version + 1))
    browser, caller = signed_in(engineer), api(engineer)
    pages = {url: browser.get(url, {"open": "all"}) for url in (*own, *versions)}
    pages |= {f"api {url}": caller.get(f"/api/v1{url}") for url in (*own, f"{own[0]}messages/")}
    assert {url: page.status_code for url, page in pages.items() if page.status_code != 200} == {}
    assert {url: found for url, page in pages.items() if (found := personal_in(page.text))} == {}
    assert STREET in api(support).get(f"/api/v1{own[0]}messages/").text


def test_presses_replay_and_make_a_case_without_the_labels(chat):
    assert_everything_replays_exactly()
    replies = Message.objects.filter(conversation_id=chat.id, role="assistant")
    assert all(chain.unbroken for reply in replies for chain in explain(reply).sentences)
    made = make_case(chat.id, chat.traces[-1].turn)
    assert made.result.passed, made.result.details
    assert personal_in(made.source) == []


def test_erasure_leaves_no_label(chat, world):
    def stored():
        return personal_in(str([list(model._base_manager.values()) for model in apps.get_models()]))

    assert STREET in stored()
    assert erase(chat.id, LEE, world.time)
    assert stored() == []
