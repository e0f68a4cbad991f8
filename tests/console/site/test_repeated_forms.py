import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.http import HttpResponse
from django.urls import resolve

from console.models import Key, User
from console.site.repeated_forms.models import SentForm
from tests import ROOT
from tests.console.site.test_every_route import ROUTES


@pytest.fixture(autouse=True)
def stand_in_pages():
    """None here: this is about the real routes."""


def filled(browser, page, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(page).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def secret_on(response):
    return re.search(r'select-all">(wrt_[\w-]+)<', response.text)[1]


def age(**time):
    SentForm.objects.update(sent_at=F("sent_at") - timedelta(**time))


def test_no_route_runs_twice_for_one_form(admin, signed_in, monkeypatch):
    ran = []

    def view(request, **arguments):
        ran.append(request.path)
        User.objects.update(first_name="changed")
        return HttpResponse(str(len(ran)))

    browser = signed_in(admin)
    form = filled(browser, "/keys/")
    monkeypatch.setattr("django.core.handlers.base.BaseHandler.make_view_atomic", lambda self, real: view)
    paths = ["/" + route.replace("*", "999999") for route, methods in ROUTES.items() if "post" in methods]
    forms = [path for path in paths if not getattr(resolve(path).func, "csrf_exempt", False)]
    for path in forms:
        assert browser.post(path, form).text == browser.post(path, form).text
    assert ran == forms
    assert "/keys/" in forms


def test_every_posted_form_carries_the_token_that_identifies_it():
    pages = {path: path.read_text() for path in (ROOT / "templates").rglob("*.html")}
    forms = [(path, form) for path in pages for form in re.findall(r"<form.*?</form>", pages[path], re.S)]
    posted = [(path, form) for path, form in forms if 'method="post"' in form and "hx-post" not in form]
    assert posted
    assert [path for path, form in posted if "{% csrf_token %}" not in form] == []


def test_a_repeat_shows_the_one_key_whose_secret_is_not_stored(admin, signed_in):
    browser = signed_in(admin)
    form = filled(browser, "/keys/", name="shop")
    secret = secret_on(browser.post("/keys/", form))
    assert secret_on(browser.post("/keys/", form)) == secret
    assert Key.objects.get() == Key.objects.find(secret)
    assert secret not in str(list(SentForm.objects.values()))
    assert secret_on(browser.post("/keys/", filled(browser, "/keys/", name="shop"))) != secret


def test_a_late_repeat_does_nothing_and_shows_no_secret(admin, signed_in):
    browser = signed_in(admin)
    form = filled(browser, "/keys/", name="shop")
    browser.post("/keys/", form)
    age(minutes=2)
    again = browser.post("/keys/", form)
    assert (again.status_code, Key.objects.count()) == (409, 1)
    assert "already sent" in again.text
    assert "wrt_" not in again.text


def test_responses_go_soon_and_forms_once_their_session_has_ended(admin, signed_in):
    browser = signed_in(admin)
    for time in ({"days": 15}, {"minutes": 2}, {"seconds": 1}):
        browser.post("/keys/", filled(browser, "/keys/", name="shop"))
        age(**time)
    assert [bool(row.response) for row in SentForm.objects.order_by("sent_at")] == [False, True]


def test_a_repeat_reports_what_the_first_request_did(admin, signed_in):
    browser = signed_in(admin)
    form = filled(browser, "/users/", username="kim", role="support")
    browser.post("/users/", form)
    del browser.cookies["messages"]  # a browser drops the response to the first click
    page = browser.get(browser.post("/users/", form)["Location"]).text
    assert "Added kim." in page
    assert "already exists" not in page


def test_a_form_that_changed_nothing_runs_again(admin, signed_in):
    browser = signed_in(admin)
    form = filled(browser, "/keys/", name="shop", user="kim")
    assert browser.post("/keys/", form).status_code == 400
    User.objects.create_user("kim", role="support")
    assert secret_on(browser.post("/keys/", form))


def test_other_fields_files_or_a_seen_answer_make_a_new_submission(admin, signed_in):
    browser = signed_in(admin)
    form = filled(browser, "/keys/", name="shop")
    for _ in range(2):
        browser.post("/keys/", form)
        browser.post("/keys/", form | {"name": "other"})
        for content in (b"one", b"two"):
            browser.post("/keys/", form | {"file": SimpleUploadedFile("a.txt", content)})
        for answers in "01":
            browser.post("/keys/", {"name": "shop"}, headers={"X-CSRFToken": "a", "X-Answers-Seen": answers})
    assert Key.objects.count() == 6


@pytest.mark.django_db(transaction=True)
def test_a_second_click_waits_for_the_first(admin, signed_in, monkeypatch):
    browser, waiting, issue = signed_in(admin), threading.Event(), Key.objects.issue
    form = filled(browser, "/keys/", name="shop")
    monkeypatch.setattr("console.site.repeated_forms.middleware.release_connection", waiting.set)
    monkeypatch.setattr(Key.objects, "issue", lambda **fields: waiting.wait(10) and issue(**fields))

    def click(_):
        try:
            return secret_on(browser.post("/keys/", form))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as clicks:
        first, second = clicks.map(click, range(2))
    assert (first, Key.objects.count()) == (second, 1)
