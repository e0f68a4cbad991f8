"""Inflections and typos still name a task, and words that only resemble its name do not."""

import pytest

from tests.core.readers.conversations import OPENING, RETAIL, understood


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the cancellation please", "start:cancel_order"),
        ("please cancle", "start:cancel_order"),
        ("I want a refnd", "start:refund"),
        ("the lamp was marked refundable", ""),
        ("W1234567 says non-returnable", "order_id=#W1234567"),
        ("I will refuse the parcel", ""),
    ],
)
def test_a_task_is_started_by_forms_of_its_own_words(text, expected):
    assert understood(text, OPENING, RETAIL) == expected
