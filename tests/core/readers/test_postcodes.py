import pytest

from tests.core.readers.conversations import OPENING, RETAIL, during, notation, without_model

BOTH = "full_name=Mei Kovacs | zip=60623"


def read(text, state):
    return notation(without_model(text, state, RETAIL), RETAIL)


@pytest.mark.parametrize("asked", ["email", "full_name", "zip"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chicago 60623", "zip=60623"),
        ("I live in new york, 10001", "zip=10001"),
        ("San Antonio 78201", "zip=78201"),
        ("Cicero, IL 60804", "zip=60804"),
        ("Mei Kovacs, Chicago 60623", BOTH),
        ("Mei Kovacs Chicago 60623", BOTH),
        ("I'm Mei Kovacs from Chicago, IL 60623", BOTH),
        ("Mei Kovacs, Oak Park 60623", BOTH),
        ("Jo Austin 60623", "full_name=Jo Austin | zip=60623"),
    ],
)
def test_a_place_introduces_its_zip_code(asked, text, expected):
    understanding = without_model(text, during("cancel_order", asked), RETAIL)
    assert notation(understanding, RETAIL) == expected
    assert "describe" not in [signal.kind for signal in understanding.signals]


@pytest.mark.parametrize("text", ["Send it to Chicago 60623", "I'm Mei Kovacs, Order 60623"])
def test_a_destination_or_another_number_does_not_identify_the_customer(text):
    assert "zip" not in read(text, OPENING)
