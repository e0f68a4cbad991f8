"""Every concrete value in a passage must be among the facts that it was given."""

from turns.core.contracts.replies import Passage
from turns.core.contracts.validation import (
    Check,
    Claim,
    Unchecked,
    Validation,
    ValidationContext,
    ValidationFinding,
)
from turns.core.reasons.validation import UncheckedReason, VetoReason
from turns.core.validation.fact_values import (
    FactValue,
    backs,
    fact_values,
    is_count_like,
    is_in_minutes,
    measure_of,
)
from turns.core.validation.incidental_numbers import incidental_number
from turns.core.validation.value_idioms import (
    counts_choices,
    is_every_day,
    is_idiom,
    is_in_address,
    is_length_of_hold,
    may_be_determiner,
)
from turns.core.validation.value_variants import in_hours, regrouped, verbatim
from turns.core.values.mentions import Mention, find_mentions
from turns.core.values.scan import TAKEN
from turns.core.values.text import fold

_NOUNS = {
    "money": VetoReason.KIND_AMOUNT(),
    "number": VetoReason.KIND_NUMBER(),
    "date": VetoReason.KIND_DATE(),
    "time": VetoReason.KIND_TIME(),
    "phone": VetoReason.KIND_PHONE(),
    "email": VetoReason.KIND_EMAIL(),
    "id": VetoReason.KIND_ID(),
}


def check_values(passage: Passage, context: ValidationContext) -> Validation:
    text = _without_quotations(passage)
    folded = fold(text)
    mentions = find_mentions(text, context.language, context.today)
    held = fact_values(context) if mentions else []
    findings, claims, unchecked = [], [], [Unchecked(what=UncheckedReason.NAMES_AND_PLACES())]
    backers = [[each for each in held if backs(each, mention, context.today)] for mention in mentions]
    repeated = (
        []
        if all(backers)
        else [
            *verbatim(folded, context.facts),
            *regrouped(folded, held),
            *in_hours(folded, mentions, held, context.today),
        ]
    )
    stated = {each for backed_by in backers for each in backed_by}
    for mention, backed_by in zip(mentions, backers, strict=True):
        start, end = mention.span
        if is_idiom(folded, mention):
            continue
        backing = [each.fact for each in backed_by]
        backing += [fact for fact, span in repeated if span[0] <= start and end <= span[1]]
        if backing:
            claims.append(Claim(check=Check.VALUE, span=mention.span, fact=backing[0]))
        elif what := _uncheckable(folded, mention, held, stated, context):
            unchecked.append(Unchecked(what=what, span=mention.span))
        else:
            why = VetoReason.VALUE_NOT_IN_FACTS(kind=_NOUNS[mention.kind])
            findings.append(
                ValidationFinding(check=Check.VALUE, quote=text[start:end], span=mention.span, why=why)
            )
    return Validation(
        findings=tuple(findings), claims=tuple(claims), checked=(Check.VALUE,), unchecked=tuple(unchecked)
    )


def _without_quotations(passage: Passage) -> str:
    text = passage.text
    for quotation in passage.quotations:
        start, end = quotation.span
        text = text[:start] + TAKEN * len(text[start:end]) + text[end:]
    return text


def _uncheckable(
    folded: str, mention: Mention, held: list[FactValue], stated: set[FactValue], context: ValidationContext
) -> str | None:
    """Why an unbacked mention is reported as unchecked and not vetoed, if it is."""
    if mention.kind == "date" and not mention.value and mention.parts is None:
        if mention.vague:
            return UncheckedReason.VAGUE_TIME()
        return UncheckedReason.RELATIVE_DATE() if context.today is None else None
    unstated = {each.mention.kind for each in held if each not in stated}
    if mention.kind == "date" and is_every_day(folded, mention):
        return None if "date" in unstated else UncheckedReason.OPENING_DAYS()
    if is_in_address(folded, mention):
        return None if unstated & {mention.kind, "number"} else UncheckedReason.ADDRESS_NUMBER()
    if mention.kind != "number":
        return None
    measure = measure_of(mention)
    if measure is None and may_be_determiner(folded, mention):
        return UncheckedReason.DETERMINER()
    if counts_choices(folded, mention) and not any(is_count_like(each, mention) for each in held):
        return UncheckedReason.CHOICE_COUNT()
    if measure == "minutes" and is_length_of_hold(folded, mention) and not any(map(is_in_minutes, held)):
        return UncheckedReason.HOLD_LENGTH()
    return incidental_number(folded, mention, held, stated)
