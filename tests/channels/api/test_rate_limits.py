from concurrent.futures import ThreadPoolExecutor
from functools import cache
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import RequestFactory

from console.site.rate_limits import rates
from console.site.rate_limits.addresses import client_address
from console.site.rate_limits.models import RateWindow
from console.site.rate_limits.rates import Limit, OverLimitError
from tests.channels.api.clock import stopped_clock


@pytest.fixture(autouse=True)
def clock():
    with stopped_clock() as now:
        yield now


def is_let_in(limit, caller="caller"):
    try:
        limit.spend(caller)
    except OverLimitError:
        return False
    return True


def test_a_key_past_its_rate_is_told_when_to_return_and_others_are_not_held_up(api, settings, clock):
    settings.WARRANT_API_RATE = 3
    busy, url = api(), "/api/v1/conversations/none/"
    answers = [busy.get(url) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [404, 404, 404, 429]
    refusal = answers[-1]
    assert (refusal["Content-Type"], refusal["Retry-After"]) == ("application/problem+json", "50")
    assert refusal.json()["code"] == "RATE_LIMITED"
    assert api().get(url).status_code == 404
    clock[0] += 50
    assert busy.get(url).status_code == 404


def test_processes_share_one_allowance(db):
    memories = [cache(lambda limit, caller: rates._LocalQuota()) for _ in range(3)]
    let_in = 0
    for call in range(900):
        with patch.object(rates, "_local_quota", memories[call % 3]):
            let_in += is_let_in(Limit("test", 505))
    assert let_in == 505


def test_threads_that_race_get_no_more_than_the_allowance(transactional_db):
    def call_often(_):
        try:
            return sum(is_let_in(Limit("test", 30)) for _ in range(20))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(call_often, range(4))) == 30


def test_most_calls_and_repeated_refusals_leave_the_database_alone(db, django_assert_num_queries):
    wide, narrow = Limit("wide", 30_000), Limit("narrow", 1)
    assert is_let_in(wide)
    assert is_let_in(narrow)
    with django_assert_num_queries(0):
        assert all(is_let_in(wide) for _ in range(299))
        assert not any(is_let_in(narrow) for _ in range(10))


def test_no_address_is_stored_and_old_windows_go(db, clock):
    is_let_in(Limit("test", 5), "192.0.2.1")
    assert "192.0.2.1" not in str(RateWindow.objects.values().get())
    clock[0] += 180
    is_let_in(Limit("test", 5), "192.0.2.2")
    assert RateWindow.objects.count() == 1


@pytest.mark.parametrize(
    ("proxies", "forwarded", "counted"),
    [
        (0, "192.0.2.1", "10.0.0.1"),
        (1, "198.51.100.7, 192.0.2.1", "192.0.2.1"),
        (2, "198.51.100.7, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "", "10.0.0.1"),
        (1, "unknown", "10.0.0.1"),
        (1, "192.0.2.1:5050", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "[2001:db8:1:2:3:4:5:6]:5050", "2001:db8:1:2::"),
    ],
)
def test_a_visitor_cannot_choose_the_address_that_is_counted(settings, proxies, forwarded, counted):
    settings.WARRANT_PROXIES = proxies
    request = RequestFactory().get("/", REMOTE_ADDR="10.0.0.1", headers={"X-Forwarded-For": forwarded})
    assert client_address(request) == counted


@pytest.mark.parametrize(("is_stated", "counted"), [(False, "11.0.0.1"), (True, "192.0.2.1")])
def test_a_public_peer_is_a_proxy_only_if_the_setting_says_so(settings, is_stated, counted):
    settings.WARRANT_PROXIES, settings.PROXY_MAY_BE_PUBLIC = 1, is_stated
    request = RequestFactory().get("/", REMOTE_ADDR="11.0.0.1", headers={"X-Forwarded-For": "192.0.2.1"})
    assert client_address(request) == counted
