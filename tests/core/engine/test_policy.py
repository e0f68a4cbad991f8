import pytest

from tests.core.engine.contexts import OPEN, confirmed, context, filled, inform, observe, request_of
from turns.core.contracts import events as e
from turns.core.engine.decide import decide
from turns.core.engine.plan import locate
from turns.core.engine.policy import choose


def move(context):
    return choose(locate(context, request_of(context)))


def types(found):
    return [event.type for event in found.events]


def test_a_lookup_result_is_valid_only_for_its_arguments():
    action = move(context(OPEN, inform("account", "A2"), observe("A1"))).action
    assert (action.type, action.scope, action.base_version, action.arguments) == (
        "read",
        "r1",
        0,
        {"account": "A2"},
    )


def test_no_write_is_planned_without_a_confirmation():
    found = move(filled())
    assert (found.action, [event.phase for event in found.events]) == (None, ["confirming"])


@pytest.mark.parametrize(
    ("amount", "earlier", "action"),
    [("500.00", "0", "write"), ("500.01", "0", "await_approval"), ("400.00", "400.00", "await_approval")],
)
def test_approval_goes_by_the_running_total(amount, earlier, action):
    assert move(confirmed(amount, earlier)).action.type == action


def test_an_intents_key_is_the_same_however_often_it_is_planned_and_differs_for_the_next():
    first = decide(confirmed())
    withdrawn = e.WithdrawIntent(scope="r1", key=first.action.key, reason="READ_IS_STALE")
    again = first.context.after(
        [withdrawn, e.RecordResourceState(scope="r1", look=request_of(confirmed()).look)]
    )
    second = decide(again.after([e.Advance(scope="r1", step=5, phase="checking")]))

    assert decide(confirmed()).action.key == first.action.key != second.action.key


def test_a_changed_value_cancels_the_confirmation():
    found = move(confirmed().after([inform("amount", "300.00")]))
    assert (found.action, types(found)) == (None, ["lapse_confirmation", "owe"])


def test_a_refused_value_is_refused_on_the_record_and_never_lowered_to_fit():
    ruling = decide(filled("200.00", balance=150))
    [refusal] = [event for event in ruling.events if event.type == "refuse_value"]
    assert (refusal.value, refusal.reason) == ("200.00", "TOO_MUCH")
    assert "amount" not in request_of(ruling.context).slots


@pytest.mark.parametrize(
    ("impossible", "reason"),
    [(filled("5000.01"), "ARGUMENT_OUT_OF_RANGE"), (filled(balance=None), "CONDITION_ERROR")],
)
def test_when_nothing_can_safely_be_done_the_step_stops_and_hands_over(impossible, reason):
    ruling = decide(impossible)
    assert (ruling.action.type, request_of(ruling.context).stop.reason) == ("hand_over", reason)


@pytest.mark.parametrize(
    ("status", "purpose"), [("success", "success"), ("failure", "not_done"), (None, "in_progress")]
)
def test_what_is_said_of_a_write_follows_its_outcome(status, purpose):
    intent = decide(confirmed())
    about = {"scope": "r1", "key": intent.action.key}
    outcome = (
        e.Settle(**about, status=status, evidence="3.1")
        if status
        else e.MarkOutcomeUnknown(**about, evidence="3.1")
    )
    part = decide(intent.context.after([e.StartAttempt(**about), outcome])).action.parts[0]
    assert (part.purpose, part.receipt is not None) == (purpose, status == "success")


def test_each_fact_names_its_source_and_only_facts_in_the_wording_are_taken():
    [part] = decide(filled().after([inform("amount", "300.00", evidence="2.1")])).action.parts
    assert {fact.key: (fact.source, fact.evidence) for fact in part.facts} == {
        "amount": ("evidence", ("2.1",)),
        "account": ("committed_state", ("1.1",)),
    }
