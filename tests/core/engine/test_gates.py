import pytest

from tests.core.engine.contexts import PLAYBOOK, filled, request_of
from turns.core.engine.gates import evaluate_approval_rules, evaluate_gate
from turns.core.engine.names import Names, ResolvedValue

PLAN = PLAYBOOK.plans["payout"]


def names(context):
    found = Names(context, request_of(context))
    found.bind(1)
    return found


def test_a_gate_passes_at_its_exact_limit():
    verdict = evaluate_gate(names(filled("900.10", balance=900.1)), 3, PLAN[3])
    assert (verdict.verdict, verdict.reason, verdict.blockers) == ("PASS", "PASSED", ())


def test_a_gate_names_every_blocker_and_what_each_saw():
    verdict = evaluate_gate(names(filled("900.11", balance=900.1, frozen=True)), 3, PLAN[3])
    assert (verdict.verdict, verdict.reason, verdict.blockers) == ("BLOCK", "FROZEN", ("FROZEN", "TOO_MUCH"))
    assert verdict.conditions[1].saw == {"amount": "900.11", "record.balance": 900.1}


def test_a_condition_that_cannot_be_evaluated_blocks():
    verdict = evaluate_gate(names(filled(balance=None)), 3, PLAN[3])
    assert (verdict.verdict, verdict.reason) == ("BLOCK", "CONDITION_ERROR")


@pytest.mark.parametrize(
    ("total", "verdict", "reason"),
    [
        ("500.00", "PASS", "NO_APPROVAL_NEEDED"),
        ("500.01", "BLOCK", "LARGE"),
        ("2000.01", "BLOCK", "HUGE"),
        (None, "BLOCK", "CONDITION_ERROR"),
    ],
)
def test_the_strictest_approval_rule_that_applies_is_the_reason(total, verdict, reason):
    known = names(filled())
    known.define("running_total", ResolvedValue(total, "candidate_state", "money"))
    found = evaluate_approval_rules(known, 5, PLAN[5])
    assert (found.verdict, found.reason) == (verdict, reason)
