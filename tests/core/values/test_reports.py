import pytest

from turns.core.values.reports import is_report


@pytest.mark.parametrize(
    "text",
    [
        "Actually, the shop quoted $1,200.50.",
        "Yes, it is scratched and I tried to return it",
        "其实维修店报价80元",
    ],
)
def test_statements_alone_are_a_report(text):
    assert is_report(text)


@pytest.mark.parametrize(
    "text",
    [
        "Actually",
        "It is the wrong colour, exchange it",
        "It is the wrong colour and I want to exchange it",
        "It needs to be exchanged",
        "I decided to return it",
        "It cost $80 so make it $80",
        "The exchange is free?",
        "维修店报价80元，退80就行",
    ],
)
def test_a_wish_a_command_or_a_question_is_not(text):
    assert not is_report(text)
