import pytest

from tests.core.playbook.tutorial import assert_reported, checked, edited

CONDITION = 'booking.status == "booked"'
SHAPED = edited(
    "    effect: read\n",
    "    effect: read\n"
    "    returns: {email: text, status: text, deposit: number, made: text,"
    " parts: [{name: text, price: number}]}\n",
    "slots:\n",
    "slots:\n  size: {type: choice, label: size, scope: conversation, ask: Which size?,"
    " options: {big: []}}\n",
)


@pytest.mark.parametrize(
    ("condition", "saying"),
    [
        ('deposit > "200"', "`>` does not work on a number and a text"),
        ('booking.deposit == "200"', "compares a number with a text, which are never equal"),
        ('booking.deposit in ["200"]', "never equal"),
        ("deposit", "`deposit` is a number where true or false is needed"),
        ("booking.status && true", "a text where true or false is needed"),
        ('booking.stauts == "booked"', "`booking` has no field `stauts`; it has: email, status"),
        ("booking.parts.exists(part, part.cost > 1)", "`part` has no field `cost`"),
        ("booking.parts.all(part, part.name)", "a text where true or false is needed"),
        ("booking.parts.price > 1", "has no field `price`: it is a list"),
        ("sum(booking.parts) > 1", "an entry of the wrong type"),
        ('size == "large"', "`size` is never `large`; it is one of: big"),
        ("deposit + 1 > 2", "not exact"),
        ("timestamp(today) > booking.made", "a timestamp and a text"),
        ('timestamp(today) - timestamp(booking.made) < duration("30d")', "the longest unit is h"),
        ("timestamp(today).getDate() == 1", "write `getDate(timezone())`"),
        ('timestamp(today).getHours("London") == 1', "not a time zone"),
        ('booking.status.matches("(")', "not a valid RE2"),
        ("minus(deposit) > 1", "`minus` does not work on a number"),
    ],
)
def test_a_condition_that_would_fail_or_never_hold_is_one_mistake(condition, saying):
    assert_reported(edited(CONDITION, condition, source=SHAPED), condition, saying)


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        (CONDITION, "timestamp(today) > booking.made", "`booking.made` comes from JSON"),
        (CONDITION, "booking.paid - booking.fee > 0", "may be arithmetic on numbers"),
        ("amount: deposit", "amount: deposit > 1", "true or false where a number is needed"),
        ("effect: read", "effect: read\n    returns: {total: money}", "`returns.total` must be text, number"),
        ("effect: read", "effect: read\n    http: {success: {when: status}}", "a number where true or false"),
        ("effect: read", "effect: read\n    http: {success: {when: answer.a + 1 > 2}}", "not exact"),
    ],
)
def test_much_is_found_with_no_shape(old, new, saying):
    assert_reported(edited(old, new), new.split("\n")[-1], saying)


def test_keep_says_which_fields_a_result_has():
    keep = "effect: read\n    http: {keep: {email: answer.email, status: answer.state}}"
    assert_reported(edited("effect: read", keep), "booking.deposit", "has no field `deposit`")


def test_a_placeholder_is_checked_against_the_shape():
    assert_reported(
        edited("{booking.status}", "{booking.state}", source=SHAPED), "report:", "no field `state`"
    )


def test_times_and_null_pass():
    condition = 'size != null && timestamp(today) - timestamp(booking.made) <= duration("720h")'
    assert (
        condition
        in checked(edited(CONDITION, condition, source=SHAPED))
        .plans["cancel_repair"][3]
        .gate["WORK_HAS_STARTED"]
        .require
    )
