"""A busy database refuses a request that it has not stored, and never one that it has."""

from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection

from turns.store.models import Input


@contextmanager
def busy_at(statement):
    def refuse(execute, sql, *rest):
        if statement in sql.replace('"', ""):
            raise OperationalError("database is locked")
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse):
        yield


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "k1"}])
def test_a_message_that_could_not_be_stored_gets_503_and_can_be_repeated(talk, headers):
    chat = talk()
    with busy_at("INSERT INTO turns_message"):
        answer = chat.post("hello", **headers)

    assert (answer.status_code, answer.json()["code"]) == (503, "DATABASE_UNAVAILABLE")
    assert int(answer["Retry-After"]) > 0
    assert chat.post("hello", **headers).status_code == 200
    assert Input.objects.count() == 1


def test_a_stored_message_gets_202_and_its_reply_can_be_fetched(talk):
    chat = talk()
    with busy_at("INSERT INTO turns_handing"):
        answer = chat.post("hello")

    assert (answer.status_code, answer.json()) == (202, {"turn": Input.objects.get().turn})
    assert [message["role"] for message in chat.messages()] == ["customer", "assistant"]


def test_a_page_gets_503(db, client, settings):
    client.raise_request_exception = False
    client.cookies[settings.SESSION_COOKIE_NAME] = "a" * 32
    with busy_at("FROM django_session"):
        answer = client.get("/turns/?q=refund")

    assert (answer.status_code, "Retry-After" in answer) == (503, True)
    assert "The database is busy or unreachable. Try again in a moment." in answer.text
    assert 'href="/turns/?q=refund">Try again' in answer.text


@pytest.mark.parametrize(
    ("page", "is_linked"), [("http://localhost/switches/", True), ("http://other.example/", False)]
)
def test_a_form_that_gets_503_leads_back_to_its_page(db, client, settings, page, is_linked):
    client.raise_request_exception = False
    client.cookies[settings.SESSION_COOKIE_NAME] = "a" * 32
    with busy_at("FROM django_session"):
        answer = client.post("/switches/set/", headers={"Host": "localhost", "Referer": page})

    assert (answer.status_code, "took effect, then retry" in answer.text) == (503, True)
    assert (f'href="{page}"' in answer.text, "Try again" in answer.text) == (is_linked, False)
