"""Who gets past the door of each route. A route without a row here fails the suite."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from console.models import Role

SUPERVISOR, ADMIN = {"supervisor"}, {"admin"}
DESK = SUPERVISOR | {"support"}
DIAGNOSERS = SUPERVISOR | {"engineer"}
STAFF = DESK | DIAGNOSERS
SIGNED_IN = STAFF | ADMIN
CHANNEL = {"a key without a user"}
ANYONE = SIGNED_IN | CHANNEL | {"signed out"}

ROUTES = {
    "": {"get": SIGNED_IN},
    "sign-in/": {"get": ANYONE, "post": ANYONE},
    "sign-out/": {"post": ANYONE},
    "language/": {"post": ANYONE},
    "password/": {"get": SIGNED_IN, "post": SIGNED_IN},
    "users/": {"get": ADMIN, "post": ADMIN},
    "users/*/": {"post": ADMIN},
    "users/*/limit/": {"post": ADMIN},
    "keys/": {"get": ADMIN, "post": ADMIN},
    "keys/*/revoke/": {"post": ADMIN},
    "conversations/": {"get": STAFF},
    "conversations/*/": {"get": STAFF},
    "conversations/*/news/": {"get": STAFF},
    "conversations/*/take-over/": {"post": DESK},
    "conversations/*/hand-back/": {"post": DESK},
    "conversations/*/reply/": {"post": DESK},
    "conversations/*/start-task/": {"get": DESK, "post": DESK},
    "conversations/*/requests/*/close/": {"get": DESK, "post": DESK},
    "conversations/*/versions/*/": {"get": STAFF},
    "conversations/*/correct/": {"get": SUPERVISOR, "post": SUPERVISOR},
    "conversations/*/compensate/*/": {"post": SUPERVISOR},
    "conversations/*/versions/*/retract/*/": {"post": SUPERVISOR},
    "conversations/*/reveal/": {"post": STAFF},
    "conversations/*/erase/": {"get": SUPERVISOR, "post": SUPERVISOR},
    "audit/": {"get": SUPERVISOR | ADMIN},
    "audit/export/": {"get": SUPERVISOR | ADMIN},
    "chat/": {"get": STAFF, "post": STAFF},
    "chat/*/": {"get": STAFF, "post": STAFF},
    "chat/*/news/": {"get": STAFF},
    "approvals/": {"get": STAFF},
    "approvals/*/": {"get": STAFF},
    "approvals/*/next/": {"get": STAFF},
    "approvals/*/decide/": {"post": DESK},
    "approvals/*/claim/": {"post": DESK},
    "approvals/*/edit/": {"post": DESK},
    "approvals/*/ask/": {"post": DESK},
    "attention/": {"get": STAFF},
    "attention/writes/*/": {"get": STAFF},
    "attention/writes/*/settle/": {"post": DESK},
    "attention/dismiss/*/*/": {"post": DESK},
    "switches/": {"get": STAFF},
    "switches/set/": {"post": SUPERVISOR},
    "messages/*/why/*/": {"get": STAFF},
    "messages/*/why/*/flag/": {"post": STAFF},
    "turns/": {"get": STAFF},
    "turns/*/": {"get": STAFF},
    "turns/*/export/": {"get": STAFF},
    "flags/": {"get": STAFF},
    "flags/*/": {"get": STAFF},
    "flags/*/answer/": {"post": DIAGNOSERS},
    "flags/*/look-up/": {"post": DIAGNOSERS},
    "flags/*/verdict/": {"post": DIAGNOSERS},
    "overview/": {"get": STAFF},
    "overview/*.csv": {"get": STAFF},
    "api/v1/schema/": {"get": ANYONE},
    "api/v1/docs/": {"get": ANYONE},
    "api/v1/conversations/": {"post": STAFF | CHANNEL},
    "api/v1/conversations/*/": {"get": STAFF | CHANNEL},
    "api/v1/conversations/*/versions/*/": {"get": STAFF | CHANNEL},
    "api/v1/conversations/*/messages/": {"get": STAFF | CHANNEL, "post": STAFF | CHANNEL},
    "api/v1/conversations/*/corrections/": {"post": SUPERVISOR},
    "api/v1/approvals/": {"get": STAFF},
    "api/v1/approvals/*/decision/": {"post": DESK},
    "api/v1/turns/*/": {"get": STAFF},
    "api/v1/messages/*/why/": {"get": STAFF},
}


@pytest.fixture(autouse=True)
def stand_in_pages():
    """None here: this is about the real routes."""


def routes_in(resolver, prefix=""):
    for each in resolver.url_patterns:
        route = prefix + re.sub("<[^>]+>", "*", str(each.pattern))
        yield from routes_in(each, route) if isinstance(each, URLResolver) else [route]


def is_turned_away(response, route):
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    assert response.status_code < 500, route
    assert response.status_code != 405, route
    return sent_to_sign_in or response.status_code in (401, 403)


def test_every_route_has_a_row():
    assert set(routes_in(get_resolver())) == set(ROUTES)


@pytest.mark.parametrize("who", sorted(ANYONE | set(Role.values)))
def test_each_route_admits_only_those_in_its_row(who, django_user_model, signed_in, api):
    if who in Role.values:
        user = django_user_model.objects.create_user(who, role=who)
        browser, caller = signed_in(user), api(user)
    else:
        browser = caller = api() if who in CHANNEL else Client()
    wrong = []
    # Signing out comes last. No id exists, so whoever is let in changes nothing and mostly finds nothing.
    for route in sorted(ROUTES, key=lambda route: route == "sign-out/"):
        client = caller if route.startswith("api/") else browser
        for method, admitted in ROUTES[route].items():
            response = getattr(client, method)("/" + route.replace("*", "999999"))
            if is_turned_away(response, route) == (who in admitted):
                wrong.append((method, route, response.status_code))
    assert wrong == []
