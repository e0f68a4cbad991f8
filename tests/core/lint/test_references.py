import pytest

from console.demo.examples import EXAMPLES, example_source
from tests.core.playbook.tutorial import assert_reported, checked, edited

PATTERN = 'pattern: "B[0-9]{5}"'


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_have_no_mistakes(name):
    assert checked(example_source(name)).name == name


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("identity: [email]", "identity: [mail]", "unknown slot `mail`. Did you mean `email`?"),
        ("[email, booking_id]", "[email, booking_id, colour]", "unknown slot or permission `colour`"),
        ("read: get_booking", "read: get_boking", "Did you mean `get_booking`?"),
        ("do: find_booking", "do: find_bookings", "unknown routine `find_bookings`"),
        ("", "default_task: repair_stats", "Did you mean `repair_status`?"),
        ("", "phrases: {greting: Hello!}", "Did you mean `greeting`?"),
        ("", "phrases: {greeting: 'Hello {email}!'}", "the phrase `greeting` cannot use `{email}`"),
        ("", "answers: {a: {examples: hi, say: 'It is {deposit}.'}}", "an answer cannot use `{deposit}`"),
        ("deposit > 100", "depost > 100", "unknown name `depost`. Did you mean `deposit`?"),
        ("deposit > 100", "numbr(deposit) > 100", "Did you mean `number`?"),
        ("deposit > 100", "deposit >", "does not parse"),
        ("deposit > 100", "deposit * 2 > 100", "not exact"),
        ('booking.status == "booked"', "running_total > 1", "only in approval rules"),
        ("refund {deposit}?", "refund {depost}?", "unknown placeholder `depost`"),
        ("refund {deposit}?", "refund {{deposit}}?", "Did you mean `{deposit}`?"),
        ("refund {deposit}?", "refund { Deposit }?", "Did you mean `{deposit}`?"),
        ("refund {deposit}?", "refund {deposit?", "is not a placeholder"),
        ("refund {deposit}?", "refund {deposit:.2f}?", "is not a placeholder"),
        ("refund {deposit}?", "refund {email.total}?", "`email` has no field `total`"),
        ("read: get_booking", "read: cancel_booking", "is a write tool"),
        ("write: cancel_booking", "write: get_booking", "is a read tool"),
        ("as: booking", "with: {booking: booking_id}\n      as: booking", "has no argument `booking`"),
        ("[email, booking_id]", "[email, booking_id]\n      ask: {colour: 'Which?'}", "does not collect"),
        ("", "  package: {text: x}", "`package` is a reserved word"),
        ("", "  today: {text: x}", "`today` is already a built-in name"),
        ("", "  email: {text: x}", "`email` is already a slot"),
        ("amount: deposit", "as: deposit", "`deposit` is already a fact"),
        ("", "  both: {text: x, value: '1'}", "both `value` and `text`"),
        ("", "  fee: {type: money, text: $5}", "`$5` is not of the type `money`"),
        ("", "  neither: {type: money}", "neither `value` nor `text`"),
        ("", "  a: {value: b}\n  b: {value: a}\n  c: {value: b}", "circular: `a → b → a`"),
        (PATTERN, "pattern: '(?=B)'", "not valid RE2"),
        (PATTERN, "pattern: 'B?[0-9]*'", "can match an empty text"),
        (PATTERN, "pattern: '\\b[0-9]*'", "can match an empty text"),
        ("personal: true", "pattern: x", "`pattern` does not fit the type `email`"),
        ("personal: true", "min: 1", "`min` does not fit the type `email`"),
        ("type: email", "min: 2\n    max: 1.50\n    type: money", "`min` (2) is above `max` (1.50)"),
        ("{booking_id: {}}", "{booking_id: {type: number, min: 2, max: 1}}", "is above `max`"),
    ],
)
def test_a_wrong_reference_is_one_mistake_at_its_line(old, new, saying):
    lines = new.split("\n")
    assert_reported(edited(old, new), lines[-1] if "ask: {" in new else lines[0], saying)


@pytest.mark.parametrize(
    ("changes", "line", "saying"),
    [
        ((f"    {PATTERN}\n", ""), "  booking_id:", "needs a `pattern`"),
        (("type: email", "type: choice"), "  email:", "needs `options`"),
        (
            ("{booking_id: {}}", "{booking_id: {}, shop: {}}"),
            "read:",
            "`shop` of `get_booking` has no source",
        ),
        (
            ("        amount: deposit\n", "", "deposit > 100", "running_total > 100"),
            "LARGE",
            "needs the write's",
        ),
        (
            ("[email, booking_id]", "[email, booking_id, call]", "", "permissions: {call: {label: calls}}"),
            "collect",
            "has no question",
        ),
    ],
)
def test_something_left_out_is_reported_where_it_is_needed(changes, line, saying):
    assert_reported(edited(*changes), line, saying)


def test_a_long_chain_of_facts_is_refused():
    chain = "\n".join(f"  f{number}: {{value: f{number + 1}}}" for number in range(2000))
    assert_reported(edited("", f"{chain}\n  f2000: {{text: end}}"), "value: f", "more than 20 facts")


@pytest.mark.parametrize(
    "condition",
    [
        "running_total > 100",
        "booking.parts.exists(part, part.name.startsWith(conversation))",
        "has(booking.due) && booking.due < today",
    ],
)
def test_built_in_names_and_loop_variables_are_known(condition):
    playbook = checked(edited("deposit > 100", f"'{condition}'"))
    assert playbook.plans["cancel_repair"][-1].approval["LARGE_DEPOSIT"].when == condition
