"""Each test takes one safeguard out of the product, to show that the simulation's judge notices."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.management import call_command

from bench.simulation import run
from bench.simulation.checks import BrokenPromiseError
from tests.simulation.weights import AGENTS, CODES, HELP_DESK, MANY_WRITES, NO_FAULTS, STOPS
from turns.adapters.tools import HttpTools, outcomes
from turns.channels import http_post
from turns.channels.chatwoot import inbound
from turns.channels.interface import DeliveryResult
from turns.channels.registry import CHANNELS
from turns.core.contracts import state
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.validation import Validation
from turns.core.engine import approval_rules, merge, one_time_codes, plan, unread
from turns.pipeline import commit, intake, render_retries
from turns.privacy import erasure
from turns.store import identity_codes, inputs

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.any_database]

# A seed's number decides what its shop can do.
NO_DEDUPLICATION, MISSING_RECEIPTS = range(1, 40, 2), range(3, 160, 8)


def first_seed_with(complaint, weights, seeds):
    for seed in seeds:
        try:
            run.simulate(seed, weights)
        except BrokenPromiseError as error:
            if str(error).startswith(f"seed {seed}: ") and complaint in str(error):
                return seed
    return None


def is_caught(complaint, weights, seeds=range(40)):
    return first_seed_with(complaint, weights, seeds) is not None


def assert_caught_only_without_the_fix(monkeypatch, complaint, weights, seeds=range(40)):
    seed = first_seed_with(complaint, weights, seeds)
    assert seed is not None

    monkeypatch.undo()
    call_command("flush", interactive=False)
    run.simulate(seed, weights)


def test_it_catches_the_double_payment_when_an_error_to_a_lookup_counts_as_failure(monkeypatch):
    monkeypatch.setattr(outcomes._Answer, "_if_proven", lambda answer, outcome, is_about_first_send: outcome)

    weights = MANY_WRITES | {"502 in place of the answer": 7}
    assert_caught_only_without_the_fix(
        monkeypatch, "a double payment, asked for again", weights, MISSING_RECEIPTS
    )


def test_it_catches_the_lost_stop_when_messages_during_a_takeover_are_skipped(monkeypatch):
    monkeypatch.setattr(unread, "defer", lambda state, messages: [])

    assert_caught_only_without_the_fix(monkeypatch, "a write past a stop", STOPS)


def test_it_catches_the_reset_total_when_an_erasure_forgets_the_writes(monkeypatch):
    monkeypatch.setattr(erasure, "keep_resource_totals", lambda conversation: None)

    weights = MANY_WRITES | {"erasure": 50}
    assert_caught_only_without_the_fix(monkeypatch, "without an approval, at a running total", weights)


def test_it_catches_a_write_sent_again_to_a_shop_that_does_not_deduplicate(monkeypatch):
    monkeypatch.setattr(HttpTools, "look_up", HttpTools.call)

    assert is_caught(
        "a double payment under one key", MANY_WRITES | {"502 in place of the answer": 4}, NO_DEDUPLICATION
    )


def test_it_catches_a_skipped_approval(monkeypatch):
    monkeypatch.setattr(approval_rules, "is_covered", lambda *given: True)

    assert is_caught("without an approval", MANY_WRITES)


def test_it_catches_a_yes_that_counts_for_a_summary_the_customer_never_saw(monkeypatch):
    original = intake.events_for_message
    monkeypatch.setattr(
        intake,
        "events_for_message",
        lambda at, heard, message: original(at, heard, message.replace(seen=at.input)),
    )

    assert is_caught("without a confirmation", MANY_WRITES | {"early yes": 20})


def test_it_catches_a_draft_that_goes_out_unchecked(monkeypatch):
    monkeypatch.setattr(render_retries, "_validate", lambda reply, *rest: (Validation(),) * len(reply.parts))

    assert is_caught("a completion was claimed", NO_FAULTS | {"model lied": 5})


def test_it_catches_an_outcome_forgotten_at_a_hand_over(monkeypatch):
    change = merge._change_control
    monkeypatch.setattr(
        merge,
        "_change_control",
        lambda state, event: change(state.replace(owed=()) if event.mode == "assistant" else state, event),
    )

    assert is_caught("a payment was not told", STOPS | {"stop during a takeover": 0, "hand-back": 0.2})


def test_it_catches_an_agents_lie_that_goes_out_unchecked(monkeypatch):
    attempt = commit.attempt_draft
    monkeypatch.setattr(
        commit, "attempt_draft", lambda text, context, _: attempt(text, context, lambda *_: Validation())
    )

    assert is_caught("claimed by the agent", AGENTS | {"agent lied": 4, "agent's reply": 3})


def test_it_catches_an_old_button_that_confirms_a_newer_summary(monkeypatch):
    monkeypatch.setattr(state, "choice_id", lambda since, position: f"c0-{position}")

    assert is_caught("without a confirmation", MANY_WRITES | {"old button": 20})


def test_it_catches_a_wrong_code_that_is_accepted(monkeypatch):
    monkeypatch.setattr(identity_codes, "_check_code", lambda row, digits: "right")

    assert is_caught("before proof", CODES | {"code mistyped": 7})


def test_it_catches_a_code_that_does_not_expire(monkeypatch):
    monkeypatch.setattr(one_time_codes, "LIFETIME", timedelta(days=1))

    assert is_caught("before proof", CODES | {"code typed late": 10})


def test_it_catches_a_proof_that_outlasts_a_change_of_address(monkeypatch):
    missing = plan.missing_proof
    monkeypatch.setattr(
        plan, "missing_proof", lambda names, step: None if names.context.state.proof else missing(names, step)
    )

    assert is_caught("before proof", CODES | {"stranger": 10})


def test_it_catches_a_repeated_webhook_that_is_stored_again(monkeypatch):
    monkeypatch.setattr(inbound, "_remember", lambda key, link: True)

    assert is_caught("a webhook stored", HELP_DESK | {"webhook repeated": 10})


def test_it_catches_a_reply_sent_to_the_help_desk_again(monkeypatch):
    monkeypatch.setitem(CHANNELS, "chatwoot", replace(CHANNELS["chatwoot"], deduplicates=True))

    assert is_caught("reached the help desk twice", HELP_DESK | {"delivery stored, answer lost": 15})


def test_it_catches_a_lost_reply_that_is_marked_as_delivered(monkeypatch):
    monkeypatch.setattr(http_post, "NO_ANSWER", DeliveryResult(AttemptStatus.SUCCESS, "HTTP 200"))

    assert is_caught("never reached the help desk", HELP_DESK | {"delivery lost": 20})


def test_it_catches_a_takeover_in_the_help_desk_that_is_ignored(monkeypatch):
    monkeypatch.setattr(inbound, "_change_control", lambda *given, **named: None)

    weights = HELP_DESK | {"takeover in the help desk": 10, "hand-back in the help desk": 0}
    assert is_caught("without a confirmation", weights)


def test_it_catches_a_yes_under_an_older_summary_that_arrived_late(monkeypatch):
    monkeypatch.setattr(inputs, "count_late_replies", lambda conversation: 0)

    weights = HELP_DESK | {"summary arrived late": 5, "press": 0, "takeover in the help desk": 0}
    assert_caught_only_without_the_fix(monkeypatch, "without a confirmation", weights)
