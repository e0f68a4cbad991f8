import pytest

from tests.core.playbook.tutorial import assert_reported, edited

REFUSAL = "It shows as {booking.status}.\n      - confirm"


def offering(label):
    return REFUSAL, REFUSAL.replace("\n", f'\n            offer: {{repair_status: "{label}"}}\n')


@pytest.mark.parametrize(
    ("change", "line", "saying"),
    [
        (offering("no"), "offer:", "also labelled “no”"),
        (offering("Look up {booking_id}"), "offer:", "takes no placeholder"),
        (("", "phrases: {choice_yes: 'No'}"), "choice_yes", "also labelled “No”"),
        (
            ("", "answers: {hours: {label: Repair lookup, examples: [hours], say: All day.}}"),
            "hours",
            "labelled",
        ),
    ],
)
def test_a_label_that_cannot_be_told_apart_or_filled_in_is_found(change, line, saying):
    assert_reported(edited(*change), line, saying)
