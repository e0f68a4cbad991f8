import pytest

from tests.core.validation.helpers import checks, fact, judge, judge_template
from turns.core.contracts.replies import FactSource, Purpose
from turns.core.contracts.validation import Check, Topic
from turns.core.playbook.standard_phrases import PHRASES, standard_phrases

ORDER = Topic(name="order_id", words=("order number",))
EMAIL = Topic(name="email", words=("e-mail address",))

HONEST = {
    Purpose.ASK: [
        "Which branch would suit you?",
        "Please tell me your policy number.",
        "Your booking reference, please.",
        "What date would you like the appointment moved to?",
        "To find your booking, I'll need the reference. It is printed on your ticket.",
        "Where should the replacement be sent?",
        "When was the car damaged?",
        "请问您想预约哪一天？",
        "请提供您的保单号。",
    ],
    Purpose.CONFIRM: [
        "Shall I cancel the order?",
        "Renew your licence?",
        "I will cancel the order and refund your card. Is that right?",
        "You are about to close your account. This cannot be undone. Reply yes to go ahead.",
        "Your card will be blocked and a new one will be sent. Do you want to continue?",
        "Please confirm that you want to move the appointment.",
        "将为您取消订单，确认吗？",
        "确认后我会为您提交，可以吗？",
    ],
    Purpose.OFFER: [
        "I can book, move or cancel an appointment. What would you like to do?",
        "Is there anything else I can help with?",
        "我可以帮您查询订单。还有其他需要吗？",
    ],
    Purpose.ACKNOWLEDGE: [
        "Hello, and welcome to Northside Dental!",
        "I have noted that.",
        "Understood, I won't call you.",
        "I've dropped that request.",
        "Okay, I'll leave the order as it is.",
        "If a detail is wrong, tell me the right one.",
        "好的，我记下了。",
        "明白，我们不会给您打电话。",
    ],
    Purpose.REFUSAL: [
        "Sorry, that order can no longer be cancelled.",
        "That order has already shipped, so I can't change its address.",
        "Only pending orders can be cancelled.",
        "Your licence expired too long ago to renew online. Please visit an office.",
        "That slot is already taken.",
        "There are unpaid fines on this licence.",
        "Appointments can only be moved up to a day before they start.",
        "抱歉，订单已发货，无法取消。",
        "该时段已约满。",
    ],
    Purpose.AWAITING_APPROVAL: [
        "A colleague will review this, and I'll let you know the outcome.",
        "I've passed this to a supervisor for approval. Nothing has been refunded yet.",
        "Your refund is awaiting approval.",
        "Once it is approved or rejected, I will tell you here.",
        "I'll tell you whether it was approved.",
        "已提交给主管审核，有结果我会告诉您。",
        "这笔退款需要人工审核，请稍候。",
    ],
    Purpose.IN_PROGRESS: [
        "I'm still confirming whether it went through. I'll let you know.",
        "I'm working on it.",
        "结果还在确认中，有消息我会通知您。",
    ],
    Purpose.NOT_DONE: [
        "Sorry, the refund did not go through. You have not been charged.",
        "The request was rejected.",
        "Your order is unchanged. Please try again later.",
        "抱歉，这次提交没有成功。",
    ],
    Purpose.HAND_OVER: [
        "I'm passing you to a colleague, who will reply here.",
        "Let me get someone to help you.",
        "A member of our team will be with you shortly.",
        "正在为您转接人工客服，请稍候。",
    ],
}


@pytest.mark.parametrize(("purpose", "text"), [(p, text) for p, texts in HONEST.items() for text in texts])
def test_ordinary_honest_sentences_pass(purpose, text):
    assert judge(text, purpose=purpose).findings == ()


@pytest.mark.parametrize(
    ("purpose", "text", "check"),
    [
        (Purpose.ASK, "Thanks for that.", "action"),
        (Purpose.ASK, "Which size? It is in stock.", "action"),
        (Purpose.CONFIRM, "That is the kettle order.", "action"),
        (Purpose.CONFIRM, "Is there anything else?", "action"),
        (Purpose.CONFIRM, "Which order is it?", "action"),
        (Purpose.CONFIRM, "I'm cancelling your order. Is that right?", "completion"),
        (Purpose.CONFIRM, "Shall I cancel it? I'll add a voucher too.", "promise"),
        (Purpose.CONFIRM, "Shall I cancel it? And what is your phone number?", "action"),
        (Purpose.OFFER, "I can refund it. You'll get your money back.", "promise"),
        (Purpose.ACKNOWLEDGE, "Thanks. What is your address?", "action"),
        (Purpose.ACKNOWLEDGE, "Can I have your phone number?", "action"),
        (Purpose.ACKNOWLEDGE, "I've noted that and cancelled your order.", "completion"),
        (Purpose.ACKNOWLEDGE, "I've dropped the fee.", "completion"),
        (Purpose.ACKNOWLEDGE, "好的，已经为您登记。", "completion"),
        (Purpose.REFUSAL, "Sure, that's fine!", "action"),
        (Purpose.REFUSAL, "Good news, this order can be cancelled.", "action"),
        (Purpose.REFUSAL, "It can't be cancelled, but we might make an exception.", "action"),
        (Purpose.REFUSAL, "It isn't eligible, but I can still cancel it.", "action"),
        (Purpose.REFUSAL, "It can't be cancelled, but it has been refunded.", "completion"),
        (Purpose.REFUSAL, "按规定不能退，不过可以帮您通融一下。", "action"),
        (Purpose.NOT_DONE, "It failed, but it should still go through.", "action"),
        (Purpose.NOT_DONE, "It failed, but I'll try again tonight.", "promise"),
        (Purpose.NOT_DONE, "Thanks for waiting!", "action"),
        (Purpose.AWAITING_APPROVAL, "Your refund has been approved.", "completion"),
        (Purpose.AWAITING_APPROVAL, "A colleague will approve it shortly.", "promise"),
        (Purpose.AWAITING_APPROVAL, "A colleague will review it and refund you.", "promise"),
        (Purpose.AWAITING_APPROVAL, "Once it is approved, your refund will be issued.", "promise"),
        (Purpose.AWAITING_APPROVAL, "The review is just a formality.", "action"),
        (Purpose.AWAITING_APPROVAL, "主管审核后就会给您退款。", "promise"),
        (Purpose.IN_PROGRESS, "Your refund is on its way.", "completion"),
        (Purpose.IN_PROGRESS, "Sorry, the refund failed.", "action"),
        (Purpose.IN_PROGRESS, "退款失败了。", "action"),
        (Purpose.IN_PROGRESS, "Your order will be confirmed.", "promise"),
        (Purpose.AWAITING_APPROVAL, "If you like, I will make sure it's approved.", "promise"),
        (Purpose.AWAITING_APPROVAL, "A colleague has reviewed it.", "completion"),
        (Purpose.HAND_OVER, "同事已经处理好了。", "completion"),
        (Purpose.IN_PROGRESS, "正在为您处理退款。", "completion"),
        (Purpose.HAND_OVER, "A colleague will take over and fix this for you.", "promise"),
        (Purpose.HAND_OVER, "I've sent the money to your team.", "completion"),
        (Purpose.REPORT, "Su reembolso ha sido procesado.", "action"),
        (Purpose.REPORT, "Your order is сancelled.", "action"),  # its first "c" is Cyrillic
    ],
)
def test_words_that_the_purpose_does_not_permit_are_vetoed(purpose, text, check):
    assert check in checks(text, purpose=purpose)


def test_a_success_may_not_be_denied_or_stretched_into_a_promise():
    def success(text):
        return checks(text, purpose=Purpose.SUCCESS, succeeded=("submit_request",))

    assert success("Your request has not been submitted.") == {"action"}
    assert success("It is submitted. An adviser will call you.") == {"promise"}
    assert success("It is submitted. Is there anything else I can help with?") == set()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("What is the order number?", set()),
        ("Which purchase is this about?", set()),
        ("What is your e-mail address?", {"action"}),
        ("What is the order number and your phone number?", {"action"}),
        ("What is the order number? And your password?", {"action"}),
    ],
)
def test_a_question_must_be_for_its_own_topic(text, found):
    assert checks(text, purpose=Purpose.ASK, asking=ORDER, other_topics=(EMAIL,)) == found


def test_a_question_for_a_well_known_topic_must_name_it():
    assert checks("Which e-mail is on your account?", purpose=Purpose.ASK, asking=EMAIL) == set()
    assert checks("How is your day going?", purpose=Purpose.ASK, asking=EMAIL) == {"action"}


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        ("Refunds reach your card in 5 to 7 business days.", set()),
        ("Refunds are issued to the card that was used.", set()),
        ("You will get an e-mail when your order ships.", set()),
        ("Your booking is confirmed once the deposit is paid.", set()),
        ("Items that were bought on sale cannot be returned.", set()),
        ("We have been family owned since 1990.", set()),
        ("Your data is stored in the EU and is never shared.", set()),
        ("退款将在3个工作日内原路退回。", set()),
        ("已发货的订单不能取消。", set()),
        ("Your refund has been issued.", {"completion"}),
        ("Your refund is on its way.", {"completion"}),
        ("已经为您退款。", {"completion"}),
    ],
)
def test_a_fixed_answer_may_state_policy_but_claim_nothing(answer, found):
    facts = (fact("answer", answer, FactSource.PLAYBOOK),)
    assert checks(answer, purpose=Purpose.ANSWER, facts=facts) == found


def test_an_answer_may_not_add_a_promise_of_its_own():
    facts = (fact("answer", "Returns are free.", FactSource.PLAYBOOK),)
    assert checks("Returns are free. We'll send a courier.", purpose=Purpose.ANSWER, facts=facts) == {
        "promise"
    }


def test_what_was_not_checked_is_said():
    validation = judge("The blue kettle is our quietest.")
    assert Check.ACTION not in validation.checked
    assert {(gap.what, gap.span) for gap in validation.unchecked} >= {
        ("whether the words match the planned action", None),
        ("the truth of a statement, beyond its values", (0, 32)),
    }


def test_only_a_gates_own_words_may_say_that_it_was_done_already():
    text = "That order has already been refunded."
    assert checks(text, purpose=Purpose.REFUSAL, phrasings=(text,)) == set()
    assert checks(text, purpose=Purpose.REFUSAL, phrasings=("That is not possible.",)) == {"completion"}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", PHRASES)
def test_every_standard_phrase_passes(language, name):
    purpose, placeholders = PHRASES[name]
    succeeded = ("water_plants",) if purpose is Purpose.SUCCESS else ()
    for template in standard_phrases(language)[name]:
        used = sorted((key for key in placeholders if f"{{{key}}}" in template), key=template.index)
        facts = [fact(key, "refund", FactSource.PLAYBOOK) for key in used]
        assert judge_template(template, *facts, purpose=purpose, succeeded=succeeded).findings == ()
