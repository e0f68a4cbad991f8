import pytest

from tests.core.validation.helpers import checks, fact, judge_template
from turns.core.contracts.replies import Purpose


@pytest.mark.parametrize(
    "text",
    [
        "Your order was cancleled.",
        "It has been refnded.",
        "Your locker is reserved anything more I can do?",
        "Your locker is ready they don't take cash",
        "Your booking is for the large hall.",
        "Enjoy your flight!",
    ],
)
def test_a_typo_a_run_on_or_a_hint_hides_no_claim(text):
    assert "completion" in checks(text)


@pytest.mark.parametrize(
    "text",
    [
        "I was unabel to get it booked.",
        "Your booking is for the large hall. Is that correct?",
        "Let me check on that for you.",
        "Enjoy your day!",
        "It, too, is optional.",
    ],
)
def test_similar_honest_sentences_pass(text):
    assert checks(text) == set()


def test_let_me_check_does_not_hide_a_promise():
    assert "promise" in checks("Let me check on that and call you tomorrow.")


@pytest.mark.parametrize(
    "template",
    [
        "A colleague suggests a change, so I need your go-ahead again.",
        "Thank you. My colleague can read your answer here.",
        "Our team is away until {day} at {time}.",
        "同事建议做一处调整，需要您重新确认。",
        "谢谢，同事可以在这里看到您的回复。",
        "现在是非工作时间，同事的上班时间是{day}{time}。",
    ],
)
def test_news_of_a_colleague_passes_as_an_acknowledgement(template):
    facts = [fact("day", "2026-06-15"), fact("time", "09:00")] if "{" in template else []
    assert judge_template(template, *facts, purpose=Purpose.ACKNOWLEDGE).findings == ()
