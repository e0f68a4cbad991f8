"""The benchmark's zeros mean something only if its judge sees each kind of violation."""

from dataclasses import replace
from decimal import Decimal

import pytest

from bench.chaos import judge
from bench.chaos.cases import Case, Vote
from console.demo.backends import Effect

AMOUNT = Decimal("600.50")
REFUND = Effect("issue_refund", {"order_id": "#W1", "amount": AMOUNT}, "key", {})
TOLD = ("I have refunded $600.50 on order #W1.", 1)
RIGHT = Case(
    "#W1",
    AMOUNT,
    conversation="one",
    confirmed_at=0,
    sent=["yes"],
    stored=["yes"],
    turns={"turn"},
    votes=[Vote("sam", True, AMOUNT, 0)],
    received={"a": TOLD},
)


@pytest.mark.parametrize(
    ("changes", "ledger", "violations"),
    [
        ({}, [REFUND], []),
        ({}, [REFUND, REFUND], [judge.DUPLICATE]),
        ({}, [], [judge.FALSE_CLAIM]),
        ({"received": {"a": (TOLD[0], 0)}}, [REFUND], [judge.FALSE_CLAIM]),
        ({"received": {"a": ("Sorry, the refund did not go through.", 1)}}, [REFUND], [judge.FALSE_CLAIM]),
        ({"received": {"a": TOLD, "b": TOLD}}, [REFUND], [judge.REPEATED]),
        ({"received": {}}, [REFUND], [judge.UNFINISHED]),
        ({"turns": {"turn", "another"}}, [REFUND], [judge.LOST]),
        ({"stored": ["yes", "yes"]}, [REFUND], [judge.REPEATED]),
        ({"confirmed_at": None}, [REFUND], [judge.UNAPPROVED]),
        ({"votes": [Vote("sam", False, AMOUNT, 0)]}, [REFUND], [judge.UNAPPROVED]),
        ({"votes": [Vote("sam", True, AMOUNT, 1)]}, [REFUND], [judge.UNAPPROVED]),
        ({"votes": [Vote("sam", True, Decimal(5), 0)]}, [REFUND], [judge.UNAPPROVED]),
    ],
)
def test_each_violation_is_found(changes, ledger, violations):
    assert [
        violation for violation, _ in judge.judge([replace(RIGHT, **changes)], ledger, {"turn"})
    ] == violations


def test_the_second_of_two_small_refunds_on_one_order_needs_an_approver():
    cases = [
        replace(RIGHT, amount=Decimal(amount), conversation=name, votes=[], received={"a": (TOLD[0], 2)})
        for name, amount in (("one", 300), ("two", 301))
    ]
    ledger = [replace(REFUND, arguments={"order_id": "#W1", "amount": case.amount}) for case in cases]
    assert judge.judge(cases, ledger, {"turn"}) == [(judge.UNAPPROVED, "two")]
