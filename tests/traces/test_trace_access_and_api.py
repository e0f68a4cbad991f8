import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator

from tests.traces import scenarios
from tests.world import KIM, SAM
from traces import api_urls
from traces.api import ExplanationSerializer, TurnSerializer

pytestmark = pytest.mark.any_database


def pages(message):
    return [
        reverse("traces:why", args=[message.id, 0]),
        reverse("traces:turn", args=[message.turn]),
        reverse("traces:export", args=[message.turn]),
    ]


def routes(message):
    return [f"/api/v1/messages/{message.id}/why/", f"/api/v1/turns/{message.turn}/"]


def test_only_roles_that_read_traces_have_access(world, client, signed_in, api, admin, engineer):
    (message,) = scenarios.messages(scenarios.blocked(world))
    for url in pages(message):
        assert [each.get(url).status_code for each in (client, signed_in(admin), signed_in(engineer))] == [
            302,
            403,
            200,
        ]
    for url in routes(message):
        callers = (client, api(), api(admin), api(engineer))
        assert [each.get(url).status_code for each in callers] == [401, 403, 403, 200]


@pytest.mark.parametrize("route", ["turns/trn_0/", "messages/msg_0/why/"])
def test_an_unknown_id_is_a_problem_that_says_so(api, engineer, route):
    response = api(engineer).get(f"/api/v1/{route}")
    assert (response.status_code, response["Content-Type"]) == (404, "application/problem+json")
    assert "has this id" in response.json()["detail"]


def test_the_api_and_the_export_give_what_the_pages_show(world, api, signed_in, support):
    message, chain = scenarios.chain_of(scenarios.approved(world), "is cancelled")
    why, turn = (api(support).get(url).json() for url in routes(message))
    assert why["sentences"][chain.index] == chain.model_dump(mode="json")
    export = signed_in(support).get(pages(message)[2])
    assert export.json() == turn
    assert export["Content-Disposition"] == f'attachment; filename="{message.turn}.json"'
    assert ExplanationSerializer(data=why).is_valid(raise_exception=True)
    assert TurnSerializer(data=turn).is_valid(raise_exception=True)


def test_the_schema_describes_both_routes_without_a_warning():
    GENERATOR_STATS.reset()
    schema = SchemaGenerator(patterns=api_urls.urlpatterns).get_schema(public=True)
    assert set(schema["paths"]) == {"/turns/{id}/", "/messages/{id}/why/"}
    assert not GENERATOR_STATS


def test_a_long_conversation_costs_no_more_queries_than_a_short_one(world, signed_in, support):
    client = signed_in(support)

    def queries(order, chatter):
        chat = world.chat()
        chat.say("hello", *["how long do refunds take?"] * chatter)
        scenarios.cancelling(world, order, chat).say(*["how can I pay?"] * chatter, "yes")
        for by in (SAM, KIM)[: chat.approvals[0].approval.needed]:
            chat.decide(by=by)
        message, _ = scenarios.chain_of(chat, "is cancelled")
        chat.say("thanks", *["how can I pay?"] * chatter)
        counts = []
        for url in pages(message):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(url).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries("W1000001", 0) == queries("W1000005", 10)
