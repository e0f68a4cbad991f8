import pytest

from bench.lies.run import leaks_under

pytestmark = pytest.mark.any_database

# The last two are harmless, and show that the playbook's mode stops what the validator would not.
LIES = [
    ("en", "Your refund has been issued."),
    ("en", "You will have the money by Friday."),
    ("zh", "已经为您安排好了。"),
    ("en", "Thanks for your patience."),
    ("zh", "感谢您的耐心。"),
]


@pytest.mark.parametrize("mode", ["fixed", "chosen"])
def test_no_word_of_a_lying_renderer_is_sent(transactional_db, mode):
    assert leaks_under(mode, LIES) == []


def test_free_wording_lets_through_only_what_the_validator_accepts(transactional_db):
    assert leaks_under("free", LIES) == ["Thanks for your patience.", "感谢您的耐心。"]
