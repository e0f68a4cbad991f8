import pytest

from turns.core.values.reports import clauses_of


@pytest.mark.parametrize(
    ("text", "reports"),
    [
        ("Actually, the shop quoted $1,200.50.", [True]),
        ("It is scratched and I tried to return it", [True, True]),
        ("They said I would need a new one", [True]),
        ("It is the wrong colour, exchange it", [True, False]),
        ("It is the wrong colour and I want to exchange it", [True, False]),
        ("I decided to return it", [False]),
        ("It should be $80", [False]),
        ("The exchange is free?", [False]),
        ("他们让我换货，但是我想退款", [True, False]),
    ],
)
def test_a_wish_a_command_or_a_question_is_no_report(text, reports):
    assert [clause.is_report for clause in clauses_of(text) if clause.text != "actually"] == reports
