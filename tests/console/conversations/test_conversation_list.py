from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from console.conversations import list_page
from tests.console.conversations.pages import CANCEL_SMALL, awaiting_approval, lead, link, url, words
from tests.world import ADA
from turns.store.models import AuditEntry


def ids(response):
    return [row.conversation.id for row in response.context["rows"]]


def test_an_empty_list_says_how_to_fill_it(signed_in, support):
    assert "No conversations yet" in words(signed_in(support).get(url("list")))


def test_a_row_says_who_wants_what_and_how_it_stands(world, signed_in, support):
    chat = awaiting_approval(world)
    page = words(signed_in(support).get(url("list")))
    assert f"{ADA} retail Cancellation Awaiting approval Assistant: {chat.replies[-1]}" in page


def test_the_latest_activity_comes_first(world, signed_in, support):
    first, second = world.chat(), world.chat()
    for chat in (second, first):
        world.time += timedelta(minutes=1)
        chat.say("hello")
    assert ids(signed_in(support).get(url("list"))) == [first.id, second.id]


def test_filters_live_in_the_url(world, signed_in, support):
    retail, leads, client = world.chat(), lead(world), signed_in(support)
    retail.take_over()
    assert ids(client.get(url("list"), {"playbook": "leads"})) == [leads.id]
    assert ids(client.get(url("list"), {"person": "on"})) == [retail.id]
    assert "No conversation matches" in words(client.get(url("list"), {"playbook": "leads", "person": "on"}))


def test_pages_keep_the_filter_and_neither_skip_nor_repeat_rows_of_one_instant(
    world, signed_in, support, monkeypatch
):
    monkeypatch.setattr(list_page, "PAGE", 2)
    made = []
    for step in (0, 0, 0, 1, 0):
        world.time += timedelta(microseconds=step)
        made.append(world.chat().id)
        world.chat("leads")
    client, seen, query = signed_in(support), [], "?playbook=retail"
    while query:
        response = client.get(url("list") + query)
        seen += ids(response)
        query = link(response, 'rel="next" href')
    assert sorted(seen) == sorted(made)


def test_more_conversations_cost_no_more_queries(world, signed_in, support):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(url("list"))
        return len(captured)

    client = signed_in(support)
    world.chat().say(CANCEL_SMALL, "yes")
    few = queries()
    for _ in range(4):
        world.chat().say(CANCEL_SMALL, "yes")
    assert queries() == few


@pytest.mark.parametrize(
    ("query", "cause"), [({"playbook": "nope"}, "nope is not one of"), ({"before": "x"}, "valid date/time")]
)
def test_a_bad_filter_is_named(signed_in, support, query, cause):
    response = signed_in(support).get(url("list"), query)
    assert response.status_code == 400
    assert cause in words(response)


def test_a_search_lists_and_counts_each_matching_conversation_once(world, signed_in, support, monkeypatch):
    chat, other, client = awaiting_approval(world), world.chat(), signed_in(support)
    world.time += timedelta(minutes=1)
    other.say("zebra", "zebra")
    assert ids(client.get(url("list"), {"q": ADA})) == [chat.id]
    assert ids(client.get(url("list"), {"q": ADA, "person": "on"})) == []
    assert "1 conversation has a turn" in words(client.get(url("list"), {"q": "zebra"}))
    assert client.get(url("list"), {"q": "?!"}).status_code == 400
    assert "Older matches" not in words(client.get(url("list"), {"q": "zebra"}))
    monkeypatch.setattr("traces.search.queries.MAX_COUNTED", 1)
    assert "Older matches are left out" in words(client.get(url("list"), {"q": "zebra"}))


def test_an_engineers_search_for_a_masked_value_is_audited(world, signed_in, engineer):
    chat = awaiting_approval(world)
    signed_in(engineer).get(url("list"), {"q": ADA})
    assert AuditEntry.objects.get(act="reveal").conversation == chat.id
