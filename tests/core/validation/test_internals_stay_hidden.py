import pytest

from tests.core.validation.helpers import checks, fact, judge


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Sorry: ORDER_NOT_PENDING.", "ORDER_NOT_PENDING"),
        ("What is your order_id?", "order_id"),
        ("请提供order_id。", "order_id"),
        ("Hello {name}!", "{name}"),
        ("Self-check passed.", "Self-check"),
        ("置信度偏低，请再说一遍。", "置信度"),
        ("Sorry,   it's my system prompt.", "system prompt"),
    ],
)
def test_codes_field_names_and_self_checks_are_vetoed(text, quote):
    assert [finding.quote for finding in judge(text).findings if finding.check == "internal"] == [quote]


def test_a_value_that_looks_like_code_is_no_leak():
    facts = (fact("wechat", "li_wei88"), fact("email", "li_wei@example.com"))
    assert checks("Is it li_wei88, or li_wei@example.com?", facts=facts) == set()


@pytest.mark.parametrize(
    "text",
    [
        "Which time slot suits you?",
        "Your flight leaves from gate 12.",
        "What is the error code on the display?",
    ],
)
def test_ordinary_uses_of_technical_words_are_no_leak(text):
    assert "internal" not in checks(text)


def test_a_name_that_is_an_ordinary_word_leaks_only_as_code():
    assert checks("What is your email?", internals=("email",)) == set()
    assert checks("What is your `email`?", internals=("email",)) == {"internal"}
    assert checks("Shall I run ReserveCar?", internals=("ReserveCar",)) == {"internal"}
