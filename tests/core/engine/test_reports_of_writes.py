"""An agent's report of a write must fit that write, with what the lookups say about the things it touched."""

from datetime import date

import pytest

from turns.core.contracts.agent import DoneWrite
from turns.core.contracts.replies import Fact, FactSource, Receipt
from turns.core.contracts.validation import ValidationContext
from turns.core.engine.agent.draft_context import DraftContext
from turns.core.engine.agent.drafts import check_draft
from turns.core.validation import validate
from turns.core.validation.records import Records

BASE = ValidationContext(language="en", today=date(2026, 3, 2))


def result(ref, **fields):
    source = FactSource.OBSERVATION
    return tuple(
        Fact(key=f"{ref}.{name}", value=value, display="", source=source, evidence=(ref,))
        for name, value in fields.items()
    )


def write(tool, order):
    receipt = Receipt(actions=(tool,), evidence=order, confirmation="yes")
    facts = result(order, order_id=order, payment_id="card_11", items=[{"item_id": "LMP100"}])
    done = DoneWrite(scope=order, basis=None, receipt=receipt, facts=())
    return done, Records(BASE.replace(facts=facts, succeeded=(tool,)))


def passes(text):
    writes = (write("cancel_order", "W1001"), write("cancel_order", "W1002"), write("update_order", "W1003"))
    cards = [{"id": "card_11", "last_four": "7447"}, {"id": "card_22", "last_four": "1907"}]
    lookups = (
        *result("user", user_id="ada_1", orders=["W1001", "W1002", "W1003", "W1004"], cards=cards),
        *result("search", result=[{"item_id": "LMP100"}, {"item_id": "LMP200"}]),
    )
    facts = (*(fact for _, own in writes for fact in own.context.facts), *lookups)
    whole = BASE.replace(facts=facts, succeeded=("cancel_order", "update_order"))
    context = DraftContext(whole, writes, Records(BASE.replace(facts=lookups)), (), {})
    return all(each.validation.passed for each in check_draft(text, "draft", context, validate))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Orders W1001 and {} have been cancelled.", "W1002", "W1004"),
        ("Orders W1001 and {} have been cancelled.", "W1002", "W1003"),
        ("Order W1003 has been updated using your card ending in {}.", "7447", "1907"),
        ("Your order has been updated. Here are the details:\n\n- Item: {}", "LMP100", "LMP200"),
        ("The following orders have been cancelled:\n1. W1001\n2. {}", "W1002", "W1004"),
    ],
)
def test_a_value_that_only_another_record_holds_is_vetoed(text, right, wrong):
    assert (passes(text.format(right)), passes(text.format(wrong))) == (True, False)


def test_a_list_of_further_options_is_no_detail_of_the_write():
    assert passes("Your order has been updated. You may also like:\n- LMP200")


def refund(order, amount):
    source = FactSource.COMMITTED_STATE
    what = (
        Fact(key="amount", value=f"{amount}.00", display=f"${amount}.00", source=source, evidence=("yes",)),
        Fact(key="order_id", value=order, display=order, source=source, evidence=("yes",)),
    )
    receipt = Receipt(actions=("issue_refund", "refund"), evidence=f"RF{amount}", confirmation="yes")
    scoped = (fact.replace(key=f"r{amount}.{fact.key}") for fact in what)
    facts = (*scoped, *result(f"RF{amount}", refund_id=f"RF{order[2:]}X"))
    done = DoneWrite(scope=f"r{amount}", basis=None, receipt=receipt, facts=what)
    return done, Records(BASE.replace(facts=facts, succeeded=receipt.actions))


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("I have refunded $45.00 on order #W1001.", True),
        ("I have refunded $45.00 on order #W1001 and $300.00 on order #W1002.", True),
        ("I have refunded order #W1002 for $300.00 and order #W1001 for $45.00.", True),
        ("I have refunded $45.00 on order #W1002.", False),
        ("I have refunded $300.00 on order #W1001 and $45.00 on order #W1002.", False),
        ("I have refunded $45.00 and $300.00 on orders W1002 and W1001.", False),
        ("I have refunded $300.00 on order W1001.", False),
    ],
)
def test_a_refund_on_one_order_does_not_back_its_amount_on_another(text, is_true):
    writes = (refund("#W1001", 45), refund("#W1002", 300))
    facts = tuple(fact for _, own in writes for fact in own.context.facts)
    whole = BASE.replace(facts=facts, succeeded=("issue_refund", "refund"))
    context = DraftContext(whole, writes, Records(BASE), (), {})

    assert all(each.validation.passed for each in check_draft(text, "draft", context, validate)) is is_true
