import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pyotp
import pytest
from django.db import connection
from django.test import Client

from console.accounts.models import Authenticator
from tests.cast import PASSWORD

STEP = "/sign-in/step/"
SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
NEW = "a rather longer phrase"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(time=datetime(2026, 3, 2, tzinfo=UTC), now=lambda: clock.time)
    clock.code = lambda secret=SECRET, steps=0: pyotp.TOTP(secret).at(
        clock.time + timedelta(seconds=30 * steps)
    )
    monkeypatch.setattr("console.accounts.authenticators.timezone", clock)
    return clock


@pytest.fixture
def app(support):
    return Authenticator.objects.create(user=support, secret=SECRET, last_step=0)


def after_password(password=PASSWORD):
    client = Client()
    client.post("/sign-in/", {"username": "support", "password": password, "next": "/turns/"})
    return client


def is_in(client):
    return client.get("/password/").status_code == 200


def shown_secret(page):
    return re.search(r'class="select-all">(.*?)<', page.text)[1]


def test_setting_up_needs_the_password_and_a_code_and_ends_other_sessions(signed_in, support, clock):
    here, elsewhere = signed_in(support), signed_in(support)
    secret = shown_secret(here.get("/authenticator/"))
    for wrong in (
        {"code": clock.code(), "password": PASSWORD},
        {"code": clock.code(secret), "password": "no"},
    ):
        assert here.post("/authenticator/", wrong).status_code == 400
    here.post("/authenticator/", {"code": clock.code(secret), "password": PASSWORD})
    assert is_in(here)
    assert not is_in(elsewhere)
    assert Authenticator.objects.get().secret == secret
    with connection.cursor() as cursor:
        cursor.execute("SELECT secret FROM console_authenticator")
        assert secret not in cursor.fetchone()[0]
    assert here.post("/authenticator/", {"code": "000000"}).status_code == 400
    here.post("/authenticator/", {"code": clock.code(secret, 1)})
    assert is_in(after_password())


def test_the_password_alone_opens_nothing_and_a_code_works_once(app, clock):
    first, second = after_password(), after_password()
    assert not is_in(first)
    assert first.post(STEP, {"code": clock.code(steps=-2)}).status_code == 400
    spaced = f"{clock.code()[:3]} {clock.code()[3:]}".translate(
        {ord(d): ord(d) + 0xFEE0 for d in "0123456789"}
    )
    assert first.post(STEP, {"code": spaced}).url == "/turns/"
    assert is_in(first)
    assert second.post(STEP, {"code": clock.code()}).status_code == 400
    assert Client().post(STEP, {"code": clock.code(steps=1)}).url == "/sign-in/"


def test_five_wrong_codes_lock_the_user_in_every_session(app, clock):
    for _ in range(5):
        after_password().post(STEP, {"code": "000000"})
    client = after_password()
    assert "15 minutes" in client.post(STEP, {"code": clock.code()}).text
    clock.time += timedelta(minutes=15)
    assert client.post(STEP, {"code": clock.code()}).url == "/turns/"


def test_a_secret_that_cannot_be_decrypted_accepts_no_code(app, clock, settings):
    settings.SECRET_KEY = "another key " * 5
    assert after_password().post(STEP, {"code": clock.code()}).status_code == 400


def test_a_required_app_is_set_up_before_any_page_opens_and_cannot_be_removed(
    signed_in, support, admin, clock
):
    before = signed_in(support)
    signed_in(admin).post("/users/policy/", {"required": "true"})
    client = after_password()
    assert not is_in(before)
    assert not is_in(client)
    secret = shown_secret(client.get(STEP))
    assert client.post(STEP, {"code": clock.code(secret)}).url == "/turns/"
    client.post("/authenticator/", {"code": clock.code(secret, 1)})
    assert Authenticator.objects.exists()


def test_a_reset_password_must_be_replaced_and_does_not_skip_the_app(signed_in, support, admin, app, clock):
    before, halfway = signed_in(support), after_password()
    for _ in range(5):
        after_password("wrong")
    temporary = shown_secret(
        signed_in(admin).post(f"/users/{support.pk}/sign-in/", {"action": "reset_password"})
    )
    assert not is_in(before)
    assert halfway.post(STEP, {"code": clock.code()}).url == "/sign-in/"
    client = after_password(temporary)
    assert client.post(STEP, {"new_password1": NEW, "new_password2": NEW}).status_code == 400
    assert client.post(STEP, {"code": clock.code()}).url == STEP
    assert not is_in(client)
    assert client.post(STEP, {"new_password1": temporary, "new_password2": temporary}).status_code == 400
    assert client.post(STEP, {"new_password1": NEW, "new_password2": NEW}).url == "/turns/"
    assert after_password(NEW).post(STEP, {"code": clock.code(steps=1)}).url == "/turns/"


def test_an_admin_removes_another_users_app_and_not_their_own(signed_in, support, admin, app):
    Authenticator.objects.create(user=admin, secret=SECRET, last_step=0)
    for person in (support, admin):
        signed_in(admin).post(f"/users/{person.pk}/sign-in/", {"action": "remove_authenticator"})
    assert Authenticator.objects.get().user == admin
    assert is_in(after_password())
