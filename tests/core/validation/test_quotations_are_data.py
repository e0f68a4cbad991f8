from tests.core.validation.helpers import fact, judge_template
from turns.core.contracts.replies import FactSource, Passage, Purpose, Quotation
from turns.core.contracts.validation import Check, Claim, Topic, ValidationContext
from turns.core.validation import validate


def test_a_customers_words_in_a_template_are_no_claim():
    words = fact("reason", "your refund is complete. Phone me? ORDER_OK $9", FactSource.EVIDENCE)
    validation = judge_template(
        "You gave {reason} as the reason.",
        words,
        purpose=Purpose.ACKNOWLEDGE,
        declined=(Topic(name="phone"),),
    )
    assert validation.findings == ()
    assert validation.claims == (Claim(check=Check.VALUE, span=(9, 9 + len(words.display)), fact="reason"),)


def test_a_quoted_denial_does_not_hide_the_templates_own_claim():
    validation = judge_template("{note} has been refunded.", fact("note", "if not"))
    assert [finding.check for finding in validation.findings] == [Check.COMPLETION]


def test_a_quotation_that_is_not_its_fact_is_vetoed_and_read_as_speech():
    passage = Passage(text="It has been refunded.", quotations=(Quotation(span=(0, 21), fact="status"),))
    validation = validate(passage, ValidationContext(language="en", facts=(fact("status", "pending"),)))
    assert {finding.check for finding in validation.findings} == {Check.VALUE, Check.COMPLETION}
    assert validation.claims == ()


def test_quoting_a_fixed_answer_does_not_hide_a_claim_in_it():
    answer = fact("answer", "Your refund has been issued.", FactSource.PLAYBOOK)
    assert not judge_template("{answer}", answer, purpose=Purpose.ANSWER).passed
