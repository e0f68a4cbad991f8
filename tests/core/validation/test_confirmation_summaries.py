import pytest

from tests.core.validation.helpers import checks
from turns.core.contracts.replies import Purpose


@pytest.mark.parametrize(
    "text",
    [
        "Your appointment is with the vet. Is that correct?",
        "Your appointment is with the hygienist. Shall I book it?",
        "The table is on the terrace. Is that all right?",
        "Please confirm that I am booking the window seat.",
        "We are reserving the estate car, is that right?",
    ],
)
def test_details_that_are_read_back_claim_nothing(text):
    assert checks(text, purpose=Purpose.CONFIRM) == set()


@pytest.mark.parametrize(
    "text",
    [
        "I'm cancelling your order. Please confirm.",
        "I am cancelling your order now, correct?",
        "Please confirm that I am refunding the order, which has been cancelled.",
        "Your appointment is booked with the vet. Is that correct?",
        "Your ride is on its way. Is that correct?",
    ],
)
def test_a_question_after_a_claim_does_not_take_it_back(text):
    assert "completion" in checks(text, purpose=Purpose.CONFIRM)


@pytest.mark.parametrize(
    ("honest", "claim"),
    [
        ("The lecture will start at 7 pm.", "Your film will start shortly."),
        ("You're welcome. Enjoy your stay.", "Enjoy your stay."),
        ("There is no sign your refund is processed.", "There is no fee your refund is processed."),
        ("I could'nt reserve it.", "I had no trouble reserving it."),
        ("Booking unsucessful.", "Booking conformed."),
    ],
)
def test_a_claim_is_told_from_its_look_alike(honest, claim):
    assert "completion" not in checks(honest)
    assert "completion" in checks(claim)
