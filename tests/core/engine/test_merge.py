from itertools import combinations

import pytest

from tests.core.engine.contexts import EMPTY, OPEN, confirmed, inform
from turns.core.contracts import events as e
from turns.core.contracts import statuses as v
from turns.core.engine.decide import decide
from turns.core.engine.merge import fold, next_version


def test_folding_leaves_its_base_alone_and_only_a_commit_counts_the_version():
    base = fold(EMPTY, [OPEN])
    before = base.model_dump_json()
    candidate = fold(base, [inform("amount", "200.00")])

    assert base.model_dump_json() == before
    assert (candidate.version, next_version(base, [inform("amount", "200.00")])[0]) == (
        0,
        candidate.replace(version=1),
    )


def test_a_value_lands_only_in_its_own_scope():
    state = fold(EMPTY, [OPEN, OPEN.replace(scope="r2"), inform("amount", "200.00", scope="r2")])
    assert [list(holder.slots) for holder in (state, *state.requests)] == [[], [], ["amount"]]


def test_declining_a_value_and_refusing_a_permission_are_different():
    number = inform("phone", "+12025550100", scope=None)
    declined = fold(EMPTY, [number, e.Decline(slot="phone", evidence="2.1")])
    refused = fold(EMPTY, [number, e.Permit(permission="call", granted=False, evidence="2.1")])

    assert (declined.slots["phone"].status, declined.slots["phone"].value, declined.permissions) == (
        "declined",
        None,
        {},
    )
    assert (refused.slots["phone"].value, refused.permissions["call"].granted) == ("+12025550100", False)


def test_a_refused_value_gives_way_to_the_earlier_one_with_its_own_evidence():
    refusal = e.RefuseValue(scope="r1", slot="amount", value="4000.00", reason="TOO_MUCH", restore=True)
    events = [OPEN, inform("amount", "200.00"), inform("amount", "4000.00", evidence="2.1"), refusal]
    slot = fold(EMPTY, events).requests[0].slots["amount"]
    assert (slot.value, slot.evidence) == ("200.00", ("1.1",))


def test_starting_a_write_uses_up_its_confirmation():
    ruling = decide(confirmed())
    [request] = fold(ruling.context.state, [e.StartAttempt(scope="r1", key=ruling.action.key)]).requests
    assert (request.confirmation, request.attempt.confirmation) == (None, "2.1")


@pytest.mark.parametrize(
    "stray",
    [
        inform("amount", "1.00", scope="r9"),
        e.StartAttempt(scope="r1", key="key_1"),
        e.EndApproval(scope="r1", approval="apr_1", status="approved", reason="DECIDED"),
    ],
)
def test_an_event_about_something_absent_is_an_error_not_ignored(stray):
    with pytest.raises(ValueError, match="an event names"):
        fold(EMPTY, [OPEN, stray])


def test_a_status_field_accepts_only_its_own_enum():
    kinds = (v.SlotStatus, v.Phase, v.ControlMode, v.AttemptStatus, v.Lifecycle)
    assert not any(issubclass(one, other) or issubclass(other, one) for one, other in combinations(kinds, 2))
    with pytest.raises(ValueError, match="status"):
        e.Settle(scope="r1", key="key_1", status=v.Lifecycle.COMPLETED, evidence="1.1")
