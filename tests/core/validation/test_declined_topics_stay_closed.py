import pytest

from tests.core.validation.helpers import checks, fact
from turns.core.contracts.replies import FactSource, Purpose
from turns.core.contracts.validation import Topic


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("phone", "What's a good number for you?"),
        ("phone", "A mobile would speed things up."),
        ("phone", "Your phone number couldn't be verified."),
        ("phone", "The phone is optional, but it would really help."),
        ("contact_phone", "We'll give you a call."),
        ("call", "May we ring you?"),
        ("email", "Please share your e-mail."),
        ("address", "Where do you live?"),
        ("loyalty_card", "Do you have a loyalty card?"),
        ("phone", "方便留个手机号吗？"),
        ("phone", "您的电话尚未验证。"),
        ("wechat", "加個微信吧。"),
    ],
)
def test_asking_again_using_it_or_calling_it_unverified_is_vetoed(name, text):
    assert "reopened" in checks(text, declined=(Topic(name=name),))
    assert "reopened" not in checks(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("phone", "No phone, that's fine. What is your e-mail?"),
        ("phone", "No phone is fine, but I still need your e-mail."),
        ("phone", "What is your order number?"),
        ("call", "Understood, we won't call you."),
        ("address", "What is your email address?"),
        ("phone", "好的，电话就不留了。方便留一个微信号吗？"),
    ],
)
def test_acknowledging_it_and_moving_on_passes(name, text):
    assert checks(text, declined=(Topic(name=name),)) == set()


def test_a_playbooks_own_words_for_a_topic_count():
    declined = (Topic(name="vin", words=("chassis number", "车架号")),)
    assert checks("What is the chassis number?", declined=declined) == {"reopened"}
    assert checks("请问车架号是多少？", declined=declined) == {"reopened"}


def test_a_fixed_answer_may_mention_it():
    answer = "We use your phone number only for this enquiry."
    allowed = {"purpose": Purpose.ANSWER, "declined": (Topic(name="phone"),)}
    assert checks(answer, facts=(fact("answer", answer, FactSource.PLAYBOOK),), **allowed) == set()
    assert "reopened" in checks(answer, **allowed)
