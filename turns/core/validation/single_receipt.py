"""One receipt must back a whole sentence, or a refund of one order would support a claim about another."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Passage
from turns.core.contracts.validation import Check, Validation, ValidationContext, ValidationFinding
from turns.core.reasons.validation import VetoReason
from turns.core.validation.fact_values import FactValues
from turns.core.validation.records import Records
from turns.core.values.mentions import find_mentions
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


def swaps_amounts(sentence: str, writes: Sequence[Records]) -> bool:
    """Whether a report of several writes gives their amounts in another order than their ids.

    Such a sentence is checked against all their facts, where one's amount would pass as another's.
    """
    context, held = writes[0].context, [FactValues(each) for each in writes]
    orders: dict[str, list[int]] = {"id": [], "money": []}
    for mention in find_mentions(sentence, context.language, context.today):
        if mention.kind in orders:
            owners = [index for index, values in enumerate(held) if values.backers(mention)]
            if len(owners) == 1 and owners[0] not in orders[mention.kind]:
                orders[mention.kind].append(owners[0])
    ids, amounts = orders.values()
    return [each for each in ids if each in amounts] != [each for each in amounts if each in ids]
