"""The simulation on the product as it is."""

from collections import Counter

import pytest
from django.core.management import call_command

from bench.simulation.faults import OTHER_FAULTS
from bench.simulation.run import simulate
from tests.simulation.weights import AGENTS, CODES, HELP_DESK, MANY_WRITES, NO_FAULTS

pytestmark = pytest.mark.django_db(transaction=True)


def never_happened(names, seeds, weights):
    """Runs only as many seeds as it needs. A change to the product changes the course of each."""
    happened = Counter()
    for seed in seeds:
        happened += simulate(seed, weights)
        if not (missing := set(names) - happened.keys()):
            break
    return missing


def test_every_promise_holds_when_workers_fail():
    faults = ("worker died", "worker stalled", "wake-up lost", "model lied", "answer lost")
    names = ["payments: in all", *(f"faults: {fault}" for fault in faults)]

    assert not never_happened(names, range(30), {OTHER_FAULTS: 1})


@pytest.mark.any_database
def test_every_promise_holds_however_the_shop_answers():
    answers = (
        "write refused with 200",
        "pending write succeeded",
        "pending write failed",
        '"in progress" to a resend',
        "502 in place of the answer",
        "400 from a missing receipts route",
        'success with "error": null',
        "read paged",
        "429 with Retry-After",
        "token expired",
        "503 from the token endpoint",
    )
    names = ["totals: failures corrected", *(f"faults: {answer}" for answer in answers)]
    weights = MANY_WRITES | dict.fromkeys((*answers, "write pending", "write handled slowly"), 1.5)

    assert not never_happened(names, range(0, 120, 2), weights | {"success after a refusal": 2})


@pytest.mark.any_database
def test_every_promise_holds_whatever_people_do():
    acts = ("stop during a takeover", "hand-back", "pause", "activation of stricter rules", "erasure")
    names = ["totals: holds", "payments: in all", *(f"people: {act}" for act in acts)]

    assert not never_happened(names, range(60), NO_FAULTS | {"activation": 2, "erasure": 2})


@pytest.mark.any_database
@pytest.mark.parametrize(
    ("weights", "name"),
    [(AGENTS, "through an agent"), (CODES, "after a code"), (HELP_DESK, "in the help desk")],
)
def test_every_promise_holds_on_each_way_to_a_payment(weights, name):
    assert not never_happened([f"payments: {name}"], range(30), weights | {OTHER_FAULTS: 0.5})


@pytest.mark.any_database
def test_a_seed_takes_the_same_course_when_it_is_run_again_after_others():
    weights = {"help desk": 2, "agent": 2, "code": 3}
    first = simulate(5, weights, steps=6)
    call_command("flush", interactive=False)
    assert not never_happened(["people: erasure"], range(6, 30), MANY_WRITES | {"erasure": 50})

    assert simulate(5, weights, steps=6) == first
