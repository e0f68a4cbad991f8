import pytest

from tests.core.readers.conversations import RETAIL, TODAY, during, ground, notation, without_model
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate
from turns.core.readers.interface import ReaderContext

ASKED = during("refund", "amount")


@pytest.mark.parametrize(
    ("text", "expected"), [("nine dollars forty", "amount=$9.40"), ("nine dollars five", "?vague:amount")]
)
def test_an_amount_is_taken_whole_or_asked_about(text, expected):
    assert notation(without_model(text, ASKED, RETAIL), RETAIL) == expected


@pytest.mark.parametrize("text", ["nine dollars forty", "nine dollars plus tax", "twice nine dollars"])
def test_no_reader_can_quote_a_part_for_the_whole(text):
    event = EventCandidate(kind="inform", quote="q", subject="amount", value="nine dollars")
    extraction = Extraction(quotes=(QuoteCandidate(id="q", text="nine dollars"),), events=(event,))
    understanding = ground(extraction, ReaderContext(text, ASKED, RETAIL, TODAY))
    assert (understanding.signals, len(understanding.rejections)) == ((), 1)
