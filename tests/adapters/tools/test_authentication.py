import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest

from tests.adapters.tools.scripted import ARGUMENTS, answer, drop, hang, read, write
from turns.adapters.tools import oauth as oauth_client

SECRET = "s3cret-value"


def fetch(tools, http=None):
    return tools.call("order", read(http), {"order_id": "#W1"})


def refund(tools):
    return tools.call("refund", write(), ARGUMENTS, "k1")


def grant(token):
    return answer(200, {"access_token": token, "token_type": "Bearer", "expires_in": 3600})


@pytest.fixture
def oauth(other_server):
    other_server.will(grant("first-token"), grant("second-token"))
    return {"OAUTH_ENDPOINT": other_server.url, "CLIENT_ID": "warrant", "CLIENT_SECRET": SECRET}


@pytest.mark.parametrize(
    ("settings", "header", "value"),
    [
        ({}, "Authorization", None),
        ({"TOKEN": f"{SECRET}\n"}, "Authorization", f"Bearer {SECRET}"),
        ({"TOKEN": SECRET, "HEADER": "X-Api-Key"}, "X-Api-Key", SECRET),
        ({"USERNAME": "ada", "PASSWORD": "é"}, "Authorization", "Basic YWRhOsOp"),
        ({"USERNAME": "ada"}, "Authorization", "Basic YWRhOg=="),
    ],
)
def test_a_connection_sends_its_credentials(server, connect, settings, header, value):
    fetch(connect(**settings))
    assert server.arrivals[0].headers[header] == value


def test_a_playbook_cannot_replace_the_named_header(server, connect):
    fetch(connect(TOKEN=SECRET, HEADER="X-Api-Key"), {"headers": {"x-api-key": "mine"}})
    assert server.arrivals[0].headers.get_all("X-Api-Key") == [SECRET]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        *[
            ({"URL": url}, "URL")
            for url in ("", "shop", "ftp://", "http://", "http://[", "{url}?a=1", "{url}x")
        ],
        *[({"TIMEOUT": seconds}, "TIMEOUT") for seconds in ("soon", "0", "-1", "nan", "inf")],
        ({"TOKEN": "a\nb"}, "TOKEN"),
        ({"HEADER": "X-Api-Key"}, "TOKEN"),
        ({"TOKEN": SECRET, "HEADER": "X: y"}, "HEADER"),
        ({"TOKEN": SECRET, "USERNAME": "ada"}, "PASSWORD"),
        ({"PASSWORD": SECRET}, "USERNAME"),
        ({"CLIENT_ID": "a", "CLIENT_SECRET": SECRET}, "OAUTH_ENDPOINT"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_sent(server, connect, settings, named):
    tools = connect(**{name: value.format(url=server.url) for name, value in settings.items()})
    for observation, status in ((refund(tools), "failure"), (fetch(tools), "unknown")):
        assert observation.status == status
        assert f"WARRANT_CONNECTION_SHOP_{named}" in observation.error
    assert tools.timeout(write()) == 10
    assert server.arrivals == []


def test_refused_access_names_the_setting(server, connect):
    server.will(answer(401))
    assert "WARRANT_CONNECTION_SHOP_PASSWORD" in fetch(connect(USERNAME="ada", PASSWORD=SECRET)).error


@pytest.mark.parametrize("status", [200, 400, 500])
def test_a_repeated_host_or_credential_is_not_stored(server, connect, status):
    encoded = b64encode(f"ada:{SECRET}".encode()).decode()
    server.will(answer(status, {"error": f"{server.url}/x got {SECRET} as {encoded}"}))
    observation = refund(connect(USERNAME="ada", PASSWORD=SECRET))
    assert "http://[hidden]/x got [hidden] as [hidden]" in observation.model_dump_json()


def test_proxy_variables_and_cookies_are_ignored(server, other_server, connect, monkeypatch):
    for name, value in {"http_proxy": other_server.url, "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(name.upper(), value)
    server.will(answer(Set_Cookie="customer=1"))
    tools = connect()
    fetch(tools)
    fetch(tools)
    assert [arrival.headers["Cookie"] for arrival in server.arrivals] == [None, None]
    assert other_server.arrivals == []


def test_threads_share_one_token(server, other_server, connect, oauth):
    tools = connect(**oauth, SCOPE="a b")
    with ThreadPoolExecutor(8) as pool:
        assert {observation.status for observation in pool.map(fetch, [tools] * 24)} == {"success"}
    [asked] = other_server.arrivals
    assert parse_qs(asked.body.decode()) == {"grant_type": ["client_credentials"], "scope": ["a b"]}
    assert asked.headers["Authorization"] == "Basic " + b64encode(f"warrant:{SECRET}".encode()).decode()
    assert {arrival.headers["Authorization"] for arrival in server.arrivals} == {"Bearer first-token"}


def test_the_client_secret_can_go_in_the_body(other_server, connect, oauth):
    fetch(connect(**oauth, CLIENT_AUTH="body"))
    assert parse_qs(other_server.arrivals[0].body.decode())["client_secret"] == [SECRET]
    assert other_server.arrivals[0].headers["Authorization"] is None


def test_a_token_is_replaced_before_it_expires(server, connect, oauth, monkeypatch):
    tools, start = connect(**oauth), time.time()
    for elapsed in (0, 3500, 3570):
        monkeypatch.setattr(oauth_client, "time", lambda now=start + elapsed: now)
        refund(tools)
    sent = [arrival.headers["Authorization"] for arrival in server.arrivals]
    assert sent == ["Bearer first-token", "Bearer first-token", "Bearer second-token"]


def test_a_read_replaces_a_revoked_token(server, connect, oauth):
    server.will(answer(401), answer())
    assert fetch(connect(**oauth)).status == "success"
    assert server.arrivals[1].headers["Authorization"] == "Bearer second-token"


def test_a_write_with_a_revoked_token_is_not_sent_twice(server, connect, oauth):
    server.will(answer(401), answer())
    tools = connect(**oauth)
    assert (refund(tools).status, len(server.arrivals)) == ("failure", 1)
    refund(tools)
    assert server.arrivals[1].headers["Authorization"] == "Bearer second-token"


@pytest.mark.parametrize("response", [answer(401), answer(500), answer(200), grant("a\r\nb"), drop])
def test_without_a_token_a_write_never_leaves(server, other_server, connect, oauth, response):
    other_server.will(response)
    observation = refund(connect(**oauth))
    assert (observation.status, server.arrivals) == ("failure", [])
    assert "no OAuth2 token" in observation.error


@pytest.mark.parametrize(
    ("response", "retry_after"),
    [
        (answer(503, Retry_After=7), 7),
        (answer(429), 0),
        (hang, 0),
        (answer(401), None),
        (answer(200, {"error": "invalid_scope"}), None),
        (answer(200, [1]), None),
        (answer(200, b"<html>"), None),
    ],
)
def test_only_an_outage_of_the_token_endpoint_is_worth_a_retry(
    other_server, connect, oauth, response, retry_after
):
    other_server.will(response)
    observation = refund(connect(**oauth, TIMEOUT="2"))
    assert (observation.status, observation.retry_after) == ("failure", retry_after)


def test_the_token_endpoint_cannot_redirect_the_secret(server, other_server, connect, oauth):
    other_server.will(answer(307, Location=server.url))
    assert (refund(connect(**oauth)).status, server.arrivals) == ("failure", [])
