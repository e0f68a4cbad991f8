"""Values that code put into a template: verify each, then hide it from every other check."""

from turns.core.contracts.replies import FactSource, Passage, Purpose
from turns.core.contracts.validation import Check, Claim, Validation, ValidationContext, ValidationFinding
from turns.core.reasons.validation import VetoReason
from turns.core.validation.grammar import OPAQUE
from turns.core.values.text import blanked


def verify_quotations(passage: Passage, context: ValidationContext) -> tuple[str, Validation]:
    """Return the text with its true quotations blanked to the same length, and the verdict on each."""
    text = passage.text
    findings: list[ValidationFinding] = []
    claims: list[Claim] = []
    for quotation in passage.quotations:
        start, end = quotation.span
        quote = passage.text[start:end]
        fact = next((f for f in context.facts if f.key == quotation.fact and f.display == quote), None)
        if fact is None or not 0 <= start <= end <= len(text):
            why = VetoReason.FALSE_QUOTATION(fact=quotation.fact)
            findings.append(ValidationFinding(check=Check.VALUE, quote=quote, span=quotation.span, why=why))
            continue
        claims.append(Claim(check=Check.VALUE, span=quotation.span, fact=fact.key))
        # A playbook's fixed answer is checked like any wording, even when it is quoted.
        if not (context.purpose is Purpose.ANSWER and fact.source is FactSource.PLAYBOOK):
            text = blanked(text, quotation.span, fill=OPAQUE)
    return text, Validation(findings=tuple(findings), claims=tuple(claims))
