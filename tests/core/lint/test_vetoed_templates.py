import pytest

from console.demo.examples import example_source
from tests.core.playbook.tutorial import assert_reported, checked, edited

CANCELLED = "I have cancelled your booking."


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("refund {deposit}?", "refund £20?", "`£20` (value)"),
        ("refund {deposit}?", "refund £20?", "name a fixed value under `facts` as `text`"),
        ("Shall I cancel", f"{CANCELLED} Shall I cancel", "(completion)"),
        ("What is the booking number?", f"{CANCELLED} What is the booking number?", "(completion)"),
        ("What is the booking number?", "What is your e-mail address?", "(action)"),
        ("What is the booking number?", "What is the booking_id?", "`booking_id` (internal)"),
        ("personal: true", f"hint: {CANCELLED}", "(completion)"),
        ("failure: Sorry,", f"failure: {CANCELLED} Sorry,", "(completion)"),
        ("say: Sorry,", "say: We will call you tomorrow. Sorry,", "(promise)"),
        (
            "report: Booking",
            "report: I have cancelled booking {booking_id}. It",
            "cancelled booking {booking_id}",
        ),
        ("has been refunded.", "has been refunded. I have changed your address.", "(completion)"),
        ("amount: deposit", f"failure: {CANCELLED}", "(completion)"),
        ("what: cancellation", "what: £20 cancellation", "`£20` (value)"),
        ("", f"wording: {{courtesies: [{CANCELLED}]}}", "(completion)"),
        ("", f"phrases: {{greeting: {CANCELLED}}}", "(completion)"),
        ("", "phrases: {awaiting_approval: 'The {what} went through.'}", "(completion)"),
        ("", f"answers: {{a: {{examples: hi, say: {CANCELLED}}}}}", "(completion)"),
    ],
)
def test_a_template_that_would_be_vetoed_is_quoted_at_its_line(old, new, saying):
    assert_reported(edited(old, new), new, saying, alone=False)


def test_success_may_claim_only_what_the_tool_does():
    assert_reported(edited("    does: [issue_refund]\n", ""), "success:", "has been refunded")


def test_a_value_named_as_a_fact_may_be_said():
    source = edited("refund {deposit}?", "refund {fee}?", "", "  fee: {text: £20}")
    assert checked(source).facts["fee"].text == "£20"


def test_an_answer_may_state_its_own_values():
    source = edited("", "answers: {price: {examples: how much, say: A service costs £60.}}")
    assert checked(source).answers["price"].say == ("A service costs £60.",)


def test_the_second_of_one_of_may_not_ask_again_for_the_first():
    source = edited("方便留一个微信号吗？", "方便留一个电话或者微信号吗？", source=example_source("leads"))
    assert_reported(source, "电话或者微信号", "(reopened)", alone=False)
