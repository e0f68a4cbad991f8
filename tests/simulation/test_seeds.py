"""A few seeds of the simulation, and bugs planted to show that its judge can fail."""

from collections import Counter

import pytest

from bench.simulation import run
from bench.simulation.checks import BrokenPromiseError
from bench.simulation.run import simulate
from turns.core.contracts.validation import Validation
from turns.core.engine import approval_rules, merge
from turns.pipeline import commit, render_retries

pytestmark = pytest.mark.django_db(transaction=True)


def test_every_promise_holds_under_faults():
    happened = sum(map(simulate, range(8)), Counter())

    for sign_of_life in ("effects", "faults: worker died", "faults: worker stalled", "faults: answer lost"):
        assert happened[sign_of_life] >= 5


def first_complaint(seeds):
    with pytest.raises(BrokenPromiseError, match=r"^seed \d+") as caught:
        sum(map(simulate, seeds), Counter())
    return str(caught.value)


# The shop of an odd seed does not deduplicate.
FORGETFUL = range(1, 80, 2)


@pytest.mark.any_database
def test_it_catches_a_write_sent_again_to_a_shop_that_does_not_deduplicate(monkeypatch):
    monkeypatch.setattr(run.Shop, "look_up", run.Shop.resend)

    assert "a duplicate effect" in first_complaint(FORGETFUL)


@pytest.mark.any_database
def test_it_catches_a_skipped_approval(monkeypatch):
    monkeypatch.setattr(approval_rules, "is_covered", lambda *given: True)

    assert "without an approval" in first_complaint(range(40))


@pytest.mark.any_database
def test_it_catches_a_yes_that_counts_for_a_summary_the_customer_never_saw(monkeypatch):
    hear = commit.hear
    monkeypatch.setattr(
        commit, "hear", lambda at, heard, message: hear(at, heard, message.replace(seen=at.input))
    )

    assert "without a confirmation" in first_complaint(range(40))


@pytest.mark.any_database
def test_it_catches_a_draft_that_goes_out_unchecked(monkeypatch):
    monkeypatch.setattr(render_retries, "_validate", lambda reply, *rest: (Validation(),) * len(reply.parts))

    assert "a completion was claimed" in first_complaint(range(40))


@pytest.mark.any_database
def test_it_catches_an_outcome_forgotten_at_a_hand_over(monkeypatch):
    change = merge._change_control
    monkeypatch.setattr(
        merge,
        "_change_control",
        lambda state, event: change(state.replace(owed=()) if event.mode == "assistant" else state, event),
    )

    assert "not told exactly once" in first_complaint(range(40))
