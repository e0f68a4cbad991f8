import pytest
from django.urls import reverse

from tests.traces import scenarios

pytestmark = pytest.mark.any_database


@pytest.mark.parametrize("port", ["decide", "render"])
def test_only_those_who_may_diagnose_read_a_crash(world, signed_in, api, support, engineer, port):
    turn = scenarios.turns_of(scenarios.crashed(world, port))[0]

    def views_of(user):
        pages = (signed_in(user).get(reverse(name, args=[turn])) for name in ("traces:turn", "traces:export"))
        return [*(page.text for page in pages), api(user).get(f"/api/v1/turns/{turn}/").text]

    assert all("broken step" in text for text in views_of(engineer))
    for text in views_of(support):
        assert "broken step" not in text
        assert "scenarios.py" not in text
        assert "An error occurred" in text
