"""What staff see of a write that was retried, or that turned out otherwise."""

import pytest
from django.urls import reverse

from console.demo.backends import Response
from tests.approvals.pages import refund, words
from tests.pipeline.test_write_outcomes import late_success


@pytest.fixture
def throttled(ask, world):
    answers = [Response(429, {})]
    world.around = lambda request, proceed: answers.pop() if request.is_write and answers else proceed()
    return ask(refund(40))


def test_a_retried_write_shows_each_try(throttled, world, staff):
    world.wait(seconds=5)
    [attempt] = throttled.attempts
    assert attempt.status == "success"
    assert "too many requests" in words(staff.get(f"/attention/writes/{attempt.key}/"))
    assert "waits to be sent again" in words(staff.get(reverse("traces:turn", args=[attempt.turn])))


def test_a_write_withdrawn_between_tries_keeps_its_trace(throttled, staff):
    [attempt] = throttled.attempts
    throttled.say("never mind")
    trace = words(staff.get(reverse("traces:turn", args=[attempt.turn])))
    assert "too many requests" in trace
    assert "withdrawn" in trace


def test_a_success_after_a_failure_needs_attention(ask, world, staff):
    world.around = lambda request, proceed: (
        Response(200, {"success": False}) if request.is_write else proceed()
    )
    chat = ask(refund(40))
    late_success(chat)
    [attempt] = chat.attempts
    assert "Settled wrongly" in words(staff.get("/attention/"))
    assert "had been settled" in words(staff.get(f"/attention/writes/{attempt.key}/"))
    assert "did go through after all" in words(staff.get(reverse("traces:turn", args=[attempt.turn])))
