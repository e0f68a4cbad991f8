import pytest

from console.demo.examples import example_source
from tests.core.playbook.tutorial import assert_reported, checked, edited

CONFIRM = "      - confirm: Shall I cancel booking {booking_id} and refund {deposit}?\n"
REPORT = "      - report: Booking {booking_id} shows as {booking.status}.\n"
SUCCESS = "has been refunded.\n"
WRITE = "      - {write: cancel_booking, what: 'cancellation of {booking_id}', resource: x, success: Done.}\n"
LATE_GATE = "      - gate: {LATE: {require: 'true', say: Sorry., ask_again: [booking_id]}}\n"


def first(step):
    return ("    - collect: [email", f"    - {step}\n    - collect: [email")


def gate(condition):
    return f"gate: {{EARLY: {{require: '{condition}', say: 'Sorry, I cannot help with that.'}}}}"


@pytest.mark.parametrize(
    ("changes", "line", "saying"),
    [
        (first(gate("booking_id != null")), "EARLY", "`booking_id` is used before any step provides it"),
        (first(gate("booking.open")), "EARLY", "`booking` is used before"),
        (
            (*first(gate("twice > 1")), "", "  twice: {value: 'times(deposit, 2)'}"),
            "EARLY",
            "the fact `twice` needs",
        ),
        (first("read: get_booking"), "read: get_booking", "`booking_id` is used before"),
        (("find booking {booking_id}.", "find {booking.name}."), "failure", "`booking` is used before"),
        (("the booking number?", "the booking number for {deposit}?"), "ask:", "`booking`, which the fact"),
        (
            ("amount: deposit", "as: done", "of {booking_id}", "of {done.id}"),
            "what:",
            "`done` is used before",
        ),
        (
            (
                "[email, booking_id]",
                "[booking_id]",
                "Booking {booking_id} shows",
                "{email} shows",
                "report: {",
                "report: For {",
            ),
            "report",
            "`email` may have no value",
        ),
        (("ask_again: [booking_id]", "ask_again: [booking]"), "ask_again", "which no earlier step collects"),
        ((SUCCESS, SUCCESS + LATE_GATE + REPORT), "LATE", "collected before a write"),
        ((REPORT, REPORT + LATE_GATE + REPORT), "LATE", "collected before a report"),
        ((CONFIRM, ""), "write: cancel_booking", "no `confirm` step of its own"),
        ((SUCCESS, SUCCESS + WRITE), "{write:", "no `confirm` step of its own"),
        ((CONFIRM, CONFIRM + "        when: deposit > 5\n"), "deposit > 5", "can be skipped"),
        ((REPORT, CONFIRM + REPORT), "confirm", "no write after it"),
        ((CONFIRM, CONFIRM + REPORT.replace("Booking", "It,")), "It,", "between a `confirm` and its write"),
        (
            (
                CONFIRM,
                CONFIRM + "      - {read: get_booking, as: late}\n",
                "amount: deposit",
                "amount: late.fee",
            ),
            "write: cancel_booking",
            "`late` is provided only after this write's `confirm`",
        ),
        (
            ("ask_again: [booking_id]", "ask_again: call", "", "permissions: {call: {label: calls}}"),
            "ask_again",
            "names the permission",
        ),
        ((REPORT, ""), "repair_status:", "says nothing at its end"),
        ((REPORT, REPORT + "        when: deposit > 5\n"), "repair_status:", "when its last step is skipped"),
        (
            ("      - do: find_booking\n", "      - do: find_booking\n" * 70),
            "repair_status:",
            "over 200 steps",
        ),
    ],
)
def test_a_step_out_of_order_is_one_mistake_however_many_tasks_share_it(changes, line, saying):
    assert_reported(edited(*changes), line, saying)


def test_a_condition_may_test_a_conversation_slot_before_it_is_collected():
    assert len(checked(edited(*first(gate("email != null")))).plans["repair_status"]) == 5


def test_success_may_use_the_result_of_its_own_write():
    source = edited(
        "amount: deposit", "as: done", SUCCESS, "has been refunded. The reference is {done.id}.\n"
    )
    assert checked(source).plans["cancel_repair"][-1].result == "done"


def test_a_member_of_one_of_is_a_placeholder_only_under_a_when():
    source = edited("- when: may_call\n      confirm", "- confirm", source=example_source("leads"))
    assert_reported(source, "电话是{phone}", "`phone` may have no value here")


def test_a_member_of_one_of_cannot_fill_a_required_argument():
    source = edited("phone: {optional: true}", "phone: {}", source=example_source("leads"))
    assert_reported(source, "write: submit_request", "`phone` may have no value here")


def test_two_tools_cannot_share_a_result_name_in_one_task():
    assert_reported(edited("amount: deposit", "as: booking  "), "as: booking  ", "already the result of")
