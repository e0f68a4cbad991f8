import pytest

from tests.core.playbook.tutorial import WORKSHOP, assert_reported, checked, edited, mistakes

TIE = "booking.email == email"
UNTIED = edited(TIE, "booking.is_open")
READ = "    effect: read\n    arguments: {booking_id: {}}"
GATE = "    - gate:\n        BOOKING_OF"
ACCOUNT = (
    "tools:\n",
    "tools:\n  get_account: {connection: workshop, effect: read, arguments: {email: {}}}\n",
    "    - read: get_booking",
    "    - {read: get_account, as: account}\n    - read: get_booking",
)


def assert_leaks(source):
    assert_reported(source, "read: get_booking", "nothing ties to the customer", alone=False)


@pytest.mark.parametrize(
    "condition",
    [
        "booking.is_open",
        "booking.email != email",
        "booking.is_open && email != null",
        "booking.email == email || booking.is_open",
        '"!(booking.email == email)"',
    ],
)
def test_a_gate_that_anyone_can_pass_does_not_tie_the_record(condition):
    assert_leaks(edited(TIE, condition))


@pytest.mark.parametrize(
    "changes",
    [
        (GATE, "    - report: It shows as {booking.status}.\n" + GATE),
        (GATE, "    - gate: {SHUT: {require: booking.is_open, say: 'Sorry, it is too late.'}}\n" + GATE),
        (GATE, "    - when: today > '2030'\n      gate:\n        BOOKING_OF"),
        ("say: Sorry, I can't find booking {booking_id}.", "say: Sorry, it belongs to {booking.email}."),
    ],
)
def test_a_tie_must_come_before_any_use_and_always_apply(changes):
    assert_leaks(edited(*changes))


def test_a_write_by_the_id_counts_though_nothing_of_the_record_is_shown():
    source = WORKSHOP[: WORKSHOP.index("routines:")] + (
        "tasks:\n  cancel:\n    label: cancellation\n    examples: [call it off]\n    steps:\n"
        "      - collect: [email, booking_id]\n      - read: get_booking\n"
        "      - confirm: Shall I cancel it?\n"
        "      - {write: cancel_booking, what: cancellation, resource: booking, success: It is cancelled.}\n"
    )
    assert_leaks(source)


def test_each_task_is_named():
    assert ["repair_status" in str(each) for each in mistakes(UNTIED)] == [True, False]


@pytest.mark.parametrize(
    "source",
    [
        edited(READ, READ.replace("{}}", "{}, email: {}}"), source=UNTIED),
        edited(READ, f"{READ}\n    public: true", source=UNTIED),
        edited("identity: [email]\n", "", source=UNTIED),
        edited(TIE, "booking.is_open && email in booking.contacts"),
        edited(TIE, "booking.people.exists(person, person.email == email)"),
        edited(TIE, "is_theirs", "facts:\n", "facts:\n  is_theirs: {value: booking.email == email}\n"),
        edited(TIE, "booking.owner == account.id", *ACCOUNT),
        edited(TIE, "booking_id in account.bookings", *ACCOUNT),
    ],
    ids=["argument", "public", "no identity", "in", "exists", "fact", "account", "id in account"],
)
def test_a_tied_or_public_lookup_passes(source):
    assert "get_booking" in checked(source).tools
