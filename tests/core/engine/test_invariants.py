"""Each invariant is shown something that the policy would never choose."""

from dataclasses import replace

import pytest

from tests.core.engine.contexts import OPEN, confirmed, context, filled, request_of
from turns.core.contracts import events as e
from turns.core.contracts.actions import Read
from turns.core.contracts.inputs import Operator
from turns.core.contracts.replies import Purpose, Receipt
from turns.core.contracts.state import SlotState, Vote
from turns.core.contracts.statuses import ApprovalStatus, SlotStatus, StepStatus
from turns.core.contracts.validation import Validation, ValidationFinding
from turns.core.engine import invariants
from turns.core.engine.decide import decide

REQUEST = request_of(context(OPEN))
ASKING = decide(filled())
[SUMMARY] = ASKING.action.parts
READ = Read(base_version=0, reason="WHY", scope="r1", step=1, tool="get_account", arguments={"account": "A1"})


def broken(violations):
    return [(violation.point, violation.invariant) for violation in violations]


@pytest.mark.parametrize(
    ("invariant", "requests"),
    [
        ("open_requests_are_bounded", [REQUEST] * 6),
        ("only_valid_slots_have_values", [REQUEST.replace(slots={"amount": SlotState(value="1.00")})]),
        (
            "every_value_has_evidence",
            [REQUEST.replace(slots={"amount": SlotState(status=SlotStatus.VALID, value="1")})],
        ),
        ("steps_run_in_order", [REQUEST.replace(steps=(StepStatus.PENDING, StepStatus.DONE))]),
        ("steps_run_in_order", [REQUEST.replace(steps=(StepStatus.IN_PROGRESS,) * 2)]),
        (
            "approval_follows_confirmation",
            [request_of(decide(confirmed("700.00")).context).replace(confirmation=None)],
        ),
    ],
)
def test_a_bad_state_is_caught_before_any_action_is_planned(invariant, requests):
    start = context()
    ruling = decide(replace(start, state=start.state.replace(requests=tuple(requests))))
    assert (broken(ruling.violations), ruling.action) == ([("state", invariant)], None)


def saying(*parts):
    return ASKING.action.replace(parts=parts)


@pytest.mark.parametrize(
    ("invariant", "action"),
    [
        ("action_is_bound_to_its_version", READ.replace(base_version=7)),
        ("only_listed_tools_are_called", READ.replace(tool="drop_tables")),
        ("only_listed_tools_are_called", READ.replace(tool="pay")),
        ("arguments_are_in_range", READ.replace(arguments={"account": None})),
        ("arguments_are_in_range", READ.replace(arguments={"account": "A1", "admin": True})),
        ("write_has_an_intent", decide(confirmed()).action),
        ("one_question_at_a_time", saying(SUMMARY, SUMMARY)),
        ("success_has_a_receipt", saying(SUMMARY.replace(purpose=Purpose.SUCCESS))),
        (
            "success_has_a_receipt",
            saying(
                SUMMARY.replace(
                    purpose=Purpose.SUCCESS,
                    receipt=Receipt(actions=("pay",), evidence="1.9", confirmation="2.1"),
                )
            ),
        ),
        ("settled_points_stay_closed", saying(SUMMARY.replace(purpose=Purpose.ASK, subject="amount"))),
    ],
)
def test_a_bad_action_is_caught(invariant, action):
    assert broken(invariants.check_action(action, ASKING.context)) == [("action", invariant)]


def test_the_assistant_may_not_speak_while_a_person_drives():
    taken = ASKING.context.after([e.ChangeControl(mode="person", reason="TAKEN_OVER")])
    assert broken(invariants.check_action(ASKING.action, taken)) == [
        ("action", "silent_while_a_person_drives")
    ]


def test_a_write_starts_only_on_its_own_confirmation_and_exact_approval():
    waiting = decide(confirmed("700.00"))
    about = {"scope": "r1", "approval": waiting.action.approval}
    vote = Vote(by=Operator(id="1", name="sam"), approve=True, evidence="3.1")
    approved = [
        e.CastVote(**about, vote=vote),
        e.EndApproval(**about, status="approved", reason="DECIDED"),
        e.Advance(scope="r1", step=5, phase="checking"),
    ]
    request = request_of(decide(waiting.context.after(approved)).context)
    approval, state = request.approval, waiting.context.state
    assert invariants.check_start(state, request) == ()

    unread = state.replace(unread=(9,))
    assert broken(invariants.check_start(unread, request)) == [("commit", "no_message_is_unread")]
    assert broken(invariants.check_start(state, request.replace(confirmation=None))) == [
        ("commit", "write_is_confirmed")
    ]
    for wrong in (
        None,
        approval.replace(id="apr_other"),
        approval.replace(status=ApprovalStatus.REJECTED),
        approval.replace(write=approval.write.replace(arguments={})),
        approval.replace(needed=2, votes=(vote, vote)),
    ):
        found = invariants.check_start(state, request.replace(approval=wrong))
        assert broken(found) == [("commit", "write_is_approved_exactly")]


def test_a_message_leaves_only_when_every_part_has_passed():
    veto = Validation(findings=(ValidationFinding(check="value", quote="x", span=(0, 1), why="No."),))
    assert invariants.check_message(ASKING.action, (Validation(),)) == ()
    for validations in ((), (veto,)):
        assert broken(invariants.check_message(ASKING.action, validations)) == [
            ("commit", "only_validated_text_leaves")
        ]
