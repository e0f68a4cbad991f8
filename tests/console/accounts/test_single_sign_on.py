"""Against an OpenID Connect provider from PyPI, on loopback."""
# ruff: noqa: F811 (fixtures of other areas are imported, and then named as arguments)

import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from console.accounts import environment
from console.models import Role, User
from console.site.server import free_address
from tests.cast import PASSWORD
from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from tests.manual.pages import example


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    command = [sys.executable, Path(__file__).with_name("provider.py"), tmp_path_factory.mktemp("provider")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()


@pytest.fixture
def guide(monkeypatch):
    """The settings as the guide prints them."""
    for line in example("docs/guides/sign-in.md", "WARRANT_OIDC_ISSUER").splitlines():
        name, _, value = line.removeprefix("export ").partition("=")
        monkeypatch.setenv(name, value.strip("'"))


@pytest.fixture
def provider(db, settings, issuer, guide, monkeypatch):
    """`provider(subject, **claims)` sets what the provider says of someone."""
    monkeypatch.setenv("WARRANT_OIDC_ISSUER", issuer)
    settings.WARRANT_PUBLIC_URL = "http://testserver"
    settings.OIDC_PROVIDER = environment.provider(settings.WARRANT_PUBLIC_URL)
    return lambda subject, **claims: requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()


def way_back(client, next="/turns/", change=lambda url: url, **form):
    there = client.get("/sign-in/oidc/", {"next": next}).url
    assert parse_qs(urlsplit(there).query)["code_challenge_method"] == ["S256"]
    return requests.post(change(there), form, allow_redirects=False).headers["Location"]


def sign_in(subject):
    client = Client()
    client.page = client.get(way_back(client, sub=subject), follow=True).text
    return client


def is_in(client):
    return client.get("/password/").status_code == 200


@pytest.mark.browser
def test_signing_in_with_a_browser(live_server, provider, settings, page):
    settings.WARRANT_PUBLIC_URL, settings.PASSWORDS_ALLOWED = live_server.url, False
    provider("u1", preferred_username="mei", groups=["support-leads"])
    page.goto(f"{live_server.url}/overview/?days=30")
    expect(page.get_by_label("Password")).to_have_count(0)
    page.get_by_role("link", name="Continue with single sign-on").click()
    page.get_by_placeholder("sub").fill("u1")
    page.get_by_role("button", name="Authorize").click()
    expect(page).to_have_url(f"{live_server.url}/overview/?days=30")
    expect(page.locator(".session")).to_contain_text("mei Supervisor")


def test_groups_set_the_role_at_each_sign_in_and_losing_them_ends_sessions_and_keys(provider, api):
    provider("u1", preferred_username="mei", groups=["support", "support-leads"])
    first = sign_in("u1")
    assert User.objects.get().role == "supervisor"
    assert first.session.get_expiry_date() <= timezone.now() + timedelta(hours=12)
    provider("u1", preferred_username="renamed", groups="support")
    sign_in("u1")
    assert list(User.objects.values_list("username", "role")) == [("mei", "support")]
    key = api(User.objects.get())
    assert is_in(first)
    provider("u1", groups=["sales"])
    assert "None of your groups" in sign_in("u1").page
    assert not is_in(first)
    assert [key.get(path).status_code for path in ("/api/v1/approvals/", "/metrics")] == [401, 401]
    provider("u1", groups=["support"])
    assert is_in(sign_in("u1"))
    assert not is_in(first)


def test_an_unmapped_person_gets_no_account_and_a_deactivated_one_no_session(provider):
    provider("u2", preferred_username="guest", groups=["admin", "supervisor"])
    assert not is_in(sign_in("u2"))
    assert not User.objects.exists()
    provider("u2", email="kim@example.com", groups=["support"])
    assert is_in(sign_in("u2"))
    assert User.objects.filter(username="kim@example.com").update(is_active=False)
    assert "deactivated" in sign_in("u2").page


def test_a_name_takes_over_an_account_only_after_an_admin_has_moved_it(
    provider, signed_in, supervisor, admin
):
    for subject in ("u3", "u4"):
        provider(subject, preferred_username="Supervisor", groups=["support"])
    assert "Another account is named" in sign_in("u3").page
    signed_in(admin).post(f"/users/{supervisor.pk}/sign-in/", {"action": "move_to_provider"})
    assert sign_in("u3").session["_auth_user_id"] == str(supervisor.pk)
    assert not is_in(sign_in("u4"))
    signed_in(admin).post(f"/users/{supervisor.pk}/", {"role": "admin"})
    supervisor.refresh_from_db()
    assert supervisor.role == "support"
    supervisor.set_password(PASSWORD)
    supervisor.save()
    assert Client().post("/sign-in/", {"username": "supervisor", "password": PASSWORD}).status_code == 200


def test_a_moved_account_has_no_role_until_its_owner_signs_in(provider, signed_in, api, supervisor, admin):
    key, console = api(supervisor), signed_in(admin)
    console.post(f"/users/{supervisor.pk}/sign-in/", {"action": "move_to_provider"})
    console.post(f"/users/{supervisor.pk}/", {"role": "supervisor"})
    assert key.get("/api/v1/approvals/").status_code == 401
    provider("u8", preferred_username="supervisor", groups=["support"])
    sign_in("u8")
    assert key.get("/api/v1/approvals/").status_code == 200


def test_an_admin_cannot_move_their_own_account(provider, signed_in, admin):
    console = signed_in(admin)
    page = console.post(f"/users/{admin.pk}/sign-in/", {"action": "move_to_provider"})
    admin.refresh_from_db()
    assert (admin.role, admin.uses_provider, is_in(console)) == ("admin", False, True)
    assert "move_to_provider" not in page.text


def test_a_callback_works_once_in_its_own_browser_and_leads_only_within_the_site(provider):
    provider("u5", groups=["support"])
    client, other = Client(), Client()
    back = way_back(client, next="//elsewhere.example/", sub="u5")
    assert "mismatching_state" in other.get(back, follow=True).text
    assert client.get(back).url == "/"
    client.post("/sign-out/")
    client.get(back)
    assert not is_in(client)


def test_a_refusal_or_a_token_for_another_request_opens_nothing(provider):
    provider("u5", groups=["support"])
    client = Client()
    assert "access_denied" in client.get("/sign-in/oidc/callback/?error=access_denied", follow=True).text
    client.get(way_back(client, change=lambda url: url.replace("nonce=", "nonce=x"), sub="u5"))
    assert not is_in(client)


@pytest.mark.parametrize("claim", [{"aud": "another client"}, {"iss": "https://another.example"}, {"exp": 1}])
def test_a_token_for_another_client_from_another_issuer_or_expired_opens_nothing(provider, claim):
    provider("u7", groups=["support"], id_token=claim)
    assert "Single sign-on failed" in sign_in("u7").page
    assert not User.objects.exists()


def test_a_provider_that_is_down_is_named_as_the_cause(provider, settings, client):
    settings.OIDC_PROVIDER = replace(settings.OIDC_PROVIDER, issuer=f"http://127.0.0.1:{free_address(0)[1]}")
    assert "ConnectionError" in client.get("/sign-in/oidc/", follow=True).text


@pytest.mark.parametrize(
    ("claim", "claims"),
    [
        ("realm_access.roles", {"realm_access": {"roles": ["support"]}}),
        ("https://example.com/g", {"https://example.com/g": [7, "support"]}),
    ],
)
def test_groups_may_be_in_another_claim(provider, settings, claim, claims):
    settings.OIDC_PROVIDER = replace(settings.OIDC_PROVIDER, groups_claim=claim)
    provider("u6", **claims)
    assert is_in(sign_in("u6"))


def test_turning_passwords_off_ends_their_sessions_and_keeps_keys(
    provider, settings, signed_in, api, support
):
    before = signed_in(support)
    settings.PASSWORDS_ALLOWED = False
    assert not is_in(before)
    assert Client().post("/sign-in/", {"username": "support", "password": PASSWORD}).status_code == 200
    assert api(support).get("/api/v1/approvals/").status_code == 200


@pytest.mark.parametrize(
    ("name", "value", "says"),
    [
        ("WARRANT_OIDC_ISSUER", "http://id.example.com", "https"),
        ("WARRANT_OIDC_CLIENT_SECRET", "", "also needs WARRANT_OIDC_CLIENT_SECRET"),
        ("WARRANT_OIDC_ROLES", "leads=boss", "The roles are"),
        ("WARRANT_OIDC_ROLES", "leads=supervisor,agents=support", "GROUP=ROLE;GROUP=ROLE"),
    ],
)
def test_a_mistaken_setting_is_named(guide, monkeypatch, name, value, says):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=says):
        environment.provider("https://warrant.example.com")


def test_a_group_may_be_a_directory_name(guide, monkeypatch):
    monkeypatch.setenv("WARRANT_OIDC_ROLES", "CN=Leads,DC=example = Supervisor;")
    assert environment.provider("https://warrant.example.com").roles == (
        ("CN=Leads,DC=example", "supervisor"),
    )
    assert list(environment.ROLES) == Role.values


def test_passwords_cannot_be_turned_off_without_a_provider(monkeypatch):
    monkeypatch.setenv("WARRANT_PASSWORDS", "off")
    with pytest.raises(ImproperlyConfigured, match="nobody could sign in"):
        environment.passwords_allowed(None)
