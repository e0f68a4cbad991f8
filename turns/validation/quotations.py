"""Values that code put into a template: verify each, then hide it from every other check."""

from turns.contracts.speech import FactSource, Passage, Purpose
from turns.contracts.validation import Allowance, Check, Claim, Finding, Validation
from turns.validation.grammar import OPAQUE


def verify_quotations(passage: Passage, allowance: Allowance) -> tuple[str, Validation]:
    """Return the text with its true quotations blanked to the same length, and the verdict on each."""
    text = passage.text
    findings: list[Finding] = []
    claims: list[Claim] = []
    for quotation in passage.quotations:
        start, end = quotation.span
        quote = passage.text[start:end]
        fact = next((f for f in allowance.facts if f.key == quotation.fact and f.display == quote), None)
        if fact is None or not 0 <= start <= end <= len(text):
            why = f"This is marked as the fact {quotation.fact}, but no such fact has these words."
            findings.append(Finding(check=Check.VALUE, quote=quote, span=quotation.span, why=why))
            continue
        claims.append(Claim(check=Check.VALUE, span=quotation.span, fact=fact.key))
        # A playbook's fixed answer is checked like any wording, even when it is quoted.
        if not (allowance.purpose is Purpose.ANSWER and fact.source is FactSource.PLAYBOOK):
            text = text[:start] + OPAQUE * (end - start) + text[end:]
    return text, Validation(findings=tuple(findings), claims=tuple(claims))
