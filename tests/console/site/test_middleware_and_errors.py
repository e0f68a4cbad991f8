import json
import logging

import pytest
from django.db import OperationalError
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from console.site.logs import JsonFormatter


@pytest.fixture
def client():
    return Client(raise_request_exception=False)


def test_health_needs_no_database_and_no_known_host(client):
    assert client.get("/healthz", headers={"Host": "container"}).json() == {"status": "ok"}


def test_probes_and_the_redirect_to_https_carry_the_content_policy(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    answers = [client.get(path) for path in ("/healthz", "/sign-in/")]
    assert [each.status_code for each in answers] == [200, 301]
    assert all("default-src 'none'" in each["Content-Security-Policy"] for each in answers)


def test_readiness_needs_every_migration(client, db):
    assert client.get("/readyz").status_code == 200
    MigrationRecorder.Migration.objects.filter(app="sessions").delete()
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()) == (503, {"status": "unmigrated"})


def test_readiness_needs_the_database(client, db, monkeypatch):
    def unreachable(recorder):
        raise OperationalError

    monkeypatch.setattr(MigrationRecorder, "has_table", unreachable)
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()) == (503, {"status": "database_unreachable"})


@pytest.mark.parametrize(("path", "status"), [("/api/v2/", 404), ("/api/v1/crash/", 500)])
def test_errors_under_the_api_are_problem_documents(client, path, status):
    answer = client.get(path)
    assert answer["Content-Type"] == "application/problem+json"
    assert answer.status_code == answer.json()["status"] == status


def test_a_missing_slash_under_the_api_is_an_error_and_not_a_redirect_that_drops_the_body(api):
    answer = api().post("/api/v1/caller", {"text": "hello"})
    assert answer.status_code == 404
    assert "/api/v1/caller/" in answer.json()["detail"]


@pytest.mark.parametrize(("path", "words"), [("/nowhere/", "Not found"), ("/stand-in/crash/", "went wrong")])
def test_error_pages_need_no_database(client, path, words):
    assert words in client.get(path).text


def test_an_unknown_host_is_told_which_setting_to_change(client):
    answer = client.get("/sign-in/", headers={"Host": "desk.example.com"})
    assert answer.status_code == 400
    assert "WARRANT_PUBLIC_URL" in answer.text


def test_a_form_without_its_token_is_refused(db):
    answer = Client(enforce_csrf_checks=True).post("/sign-in/")
    assert answer.status_code == 403
    assert "out of date" in answer.text


@pytest.mark.parametrize(("size", "status"), [(65_536, 200), (65_537, 413)])
def test_a_body_past_the_limit_is_refused(api, size, status):
    assert api().post("/api/v1/caller/", "1" * size, content_type="application/json").status_code == status


def test_pages_forbid_inline_code_and_caching(client, db):
    answer = client.get("/sign-in/")
    assert "script-src 'self'; style-src 'self';" in answer["Content-Security-Policy"]
    assert "no-store" in client.get("/nowhere/")["Cache-Control"]
    assert "HX-Request" in answer["Vary"]


def test_the_schema_is_open_and_describes_the_key(client):
    schema = client.get("/api/v1/schema/?format=json").json()
    assert schema["components"]["securitySchemes"]["key"] == {"type": "http", "scheme": "bearer"}


def test_a_log_line_carries_its_ids():
    record = logging.makeLogRecord({"msg": "Turn committed", "turn": "t_1", "version": 3})
    line = json.loads(JsonFormatter().format(record))
    assert (line["message"], line["turn"], line["version"]) == ("Turn committed", "t_1", 3)


def test_a_crash_is_logged_with_its_place_and_without_the_customers_words(client, caplog):
    client.get("/api/v1/crash/?words=13800138000")
    [line] = map(JsonFormatter().format, caplog.records)
    [error] = json.loads(line)["errors"]
    assert error["type"] == "builtins.ValueError"
    assert error["stack"][-1].endswith("in crash")
    assert "13800138000" not in line
