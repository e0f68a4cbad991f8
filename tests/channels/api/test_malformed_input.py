import json
from collections import defaultdict

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error

from console.models import Key
from tests.guarded import Guarded
from tests.world import ADA
from turns.store.models import Message

START = "/api/v1/conversations/"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" * 60_000, "16 levels"),
        ('{"playbook": "retail", "x": ' + "[" * 16 + "]" * 16 + "}", "16 levels"),
        (json.dumps({"playbook": "retail", "x": [{}] * 15_000}), "1,000 values"),
    ],
    ids=["bottomless", "deep", "wide"],
)
def test_a_body_too_deep_or_too_wide_is_refused_before_it_is_read_any_further(api, body, cause):
    answer = api().post(START, body, content_type="application/json")
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_a_body_too_large_is_refused_with_notice_that_the_connection_ends(api):
    answer = api().post(START, {"playbook": "x" * 70_000})
    assert (answer.status_code, answer["Connection"]) == (413, "close")


def test_a_body_saved_with_a_byte_order_mark_is_read(world, api):
    body = '{"playbook": "retail"}'.encode("utf-8-sig")
    assert api().post(START, body, content_type="application/json").status_code == 201


def test_an_error_does_not_repeat_a_long_value_in_full(api, support):
    detail = api(support).get("/api/v1/approvals/", {"status": "x" * 5000}).json()["detail"]
    assert len(detail) == 1000
    assert detail.endswith("is not a valid choice.")


@pytest.fixture
def application(db):
    """The site, leaving the test's transaction open between requests as Django's own client does."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error(application, world, supervisor, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # it keeps files where it runs
    monkeypatch.setattr("turns.pipeline.wait._wait", lambda stored, seconds, done: world.settle() or done())
    chat = world.chat()
    chat.say(f"Refund $600 on W1000003, {ADA}", "yes")
    reply = Message.objects.filter(role="assistant").first()
    ids = {
        "conversations": chat.id,
        "approvals": chat.approvals[0].id,
        "turns": reply.turn,
        "messages": reply.id,
    }
    guarded = Guarded(world)
    call_id = guarded.call("get_order_details", order_id="#W1000003").id
    staff, shop = Key.objects.issue("staff", supervisor)[1], Key.objects.issue("shop", vouches=True)[1]
    agent = Key.objects.issue("bot", agent=True)[1]
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    statuses = defaultdict(set)

    for operation in (found.ok() for found in schema.get_all_operations()):

        @seed(1)
        @settings(
            max_examples=8,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=HealthCheck,
        )
        @given(operation.as_strategy())
        def call(case):
            _, _, _, kind, *rest = case.path.split("/")
            key = shop if case.method == "POST" and {"identity", "messages"} & {*rest} else staff
            if "{id}" in case.path:
                case.path_parameters["id"] = ids[kind]
            if {"tools", "calls", "replies"} & {*rest}:
                key = agent
                case.path_parameters = dict.fromkeys(case.path_parameters, call_id) | {"id": guarded.id}
            response = case.call(headers={"Authorization": f"Bearer {key}"})
            case.validate_response(response, checks=[not_a_server_error])
            statuses[case.operation.label].add(response.status_code)

        call()
    assert {200, 400} <= set().union(*statuses.values())
    assert not [route for route, seen in statuses.items() if seen <= {401, 403}]
