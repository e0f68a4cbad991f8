"""One receipt must back a whole sentence, or a refund of one order would support a claim about another."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Passage
from turns.core.contracts.validation import Check, Validation, ValidationContext, ValidationFinding
from turns.core.reasons.validation import VetoReason
from turns.core.values.text import overlap

Validator = Callable[[Passage, ValidationContext], Validation]
Write = TypeVar("Write")


def write_behind(
    text: str,
    sentence: Span,
    verdict: Validation,
    writes: Iterable[tuple[Write, ValidationContext]],
    validate: Validator,
) -> Write | ValidationFinding | None:
    """The first write with whose own facts the sentence passes, or a finding if there is none.

    `verdict` is that of `text` against all the facts. None if the sentence reports no action, or is vetoed.
    """
    reports = any(claim.action and overlap(claim.span, sentence) for claim in verdict.claims)
    if not reports or any(overlap(finding.span, sentence) for finding in verdict.findings):
        return None
    passage = Passage(text=text[slice(*sentence)])
    for write, own in writes:
        if validate(passage, own).passed:
            return write
    why = VetoReason.NO_SINGLE_RECEIPT()
    return ValidationFinding(check=Check.COMPLETION, quote=passage.text, span=sentence, why=why)
