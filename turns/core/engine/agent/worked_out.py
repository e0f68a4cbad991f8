"""The amounts and counts of a sent draft that no fact holds, but that the validator worked out."""

import re
from collections.abc import Iterator, Sequence

from turns.core.contracts.replies import Fact, FactSource, Part, Passage
from turns.core.contracts.validation import Validation
from turns.core.reasons.validation import UncheckedReason
from turns.core.validation.derived_amounts import WORKED_OUT

_NEXT_WORD = re.compile(r" ?[^\W\d]{1,12}")


def worked_out(
    parts: Sequence[Part], passages: Sequence[Passage], validations: Sequence[Validation]
) -> Iterator[Fact]:
    """Each as a fact with the evidence that it was worked out from."""
    for part, passage, validation in zip(parts, passages, validations, strict=True):
        evidence = {fact.key: fact.evidence for fact in part.facts}
        spans = {each.span for each in validation.unchecked if each.what == UncheckedReason.CALCULATION()}
        for claim in validation.claims:
            if claim.span in spans and claim.fact:
                words = _with_unit(passage.text, *claim.span)
                yield Fact(
                    key=WORKED_OUT,
                    value=words,
                    display=words,
                    source=FactSource.COMMITTED_STATE,
                    evidence=evidence.get(claim.fact, ()),
                )


def _with_unit(text: str, start: int, end: int) -> str:
    """With the next word, so that "4 bags" cannot back "$4" or "4 days"."""
    following = _NEXT_WORD.match(text, end)
    is_bare = text[start:end].replace(".", "").isalnum()
    return text[start : following.end() if following and is_bare else end]
