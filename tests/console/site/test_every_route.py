"""Who may use each route. A route without a row in some `routes.py` fails the suite."""

import re
from importlib import import_module

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from console.models import Role
from tests import ROOT
from tests.route_access import AGENT, ANYONE, CHANNEL

pytestmark = pytest.mark.any_database

TABLES = [
    import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for path in (ROOT / "tests").rglob("routes.py")
]
ROUTES = {route: access for table in TABLES for route, access in table.ROUTES.items()}


@pytest.fixture(autouse=True)
def stand_in_pages():
    """None here: this is about the real routes."""


def routes_in(resolver, prefix=""):
    for each in resolver.url_patterns:
        route = prefix + re.sub("<[^>]+>", "*", str(each.pattern))
        yield from routes_in(each, route) if isinstance(each, URLResolver) else [route]


def is_denied(response, route):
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
        browser = caller = api(agent=who in AGENT) if who in CHANNEL | AGENT else Client()
    wrong = []
    # Signing out comes last. No id exists, so whoever is let in changes nothing and mostly finds nothing.
    for route in sorted(ROUTES, key=lambda route: route == "sign-out/"):
        client = caller if route.startswith(("api/", "metrics")) else browser
        for method, admitted in ROUTES[route].items():
            response = getattr(client, method)("/" + route.replace("*", "999999"))
            if is_denied(response, route) == (who in admitted):
                wrong.append((method, route, response.status_code))
    assert wrong == []
