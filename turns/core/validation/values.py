"""Every concrete value in a passage must be among the facts that it was given."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from operator import attrgetter

from turns.core.contracts.base import Span
from turns.core.contracts.replies import FactSource, Passage
from turns.core.contracts.validation import (
    Check,
    Claim,
    Unchecked,
    Validation,
    ValidationContext,
    ValidationFinding,
)
from turns.core.reasons.validation import UncheckedReason, VetoReason
from turns.core.validation.derived_amounts import Amount, DerivedAmounts
from turns.core.validation.derived_numbers import derived_numbers
from turns.core.validation.fact_values import (
    LETTER_CODE,
    FactValue,
    FactValues,
    is_count_like,
    is_in_minutes,
    measure_of,
)
from turns.core.validation.incidental_numbers import incidental_number
from turns.core.validation.layout import Layout, without_numbering
from turns.core.validation.records import Records
from turns.core.validation.roles import Roles
from turns.core.validation.value_idioms import (
    counts_choices,
    is_every_day,
    is_idiom,
    is_in_address,
    is_length_of_hold,
    may_be_determiner,
)
from turns.core.validation.value_variants import (
    Found,
    in_hours,
    letter_codes,
    regrouped,
    shortened,
    verbatim,
)
from turns.core.values.mentions import Mention, find_mentions
from turns.core.values.scan import TAKEN
from turns.core.values.text import fold, inside

_SUM = re.compile("total|difference|additional|refund|remaining|[共总差]")
_MAX_DERIVED = 20  # amounts in one passage
_NOUNS = {
    "money": VetoReason.KIND_AMOUNT(),
    "number": VetoReason.KIND_NUMBER(),
    "date": VetoReason.KIND_DATE(),
    "time": VetoReason.KIND_TIME(),
    "phone": VetoReason.KIND_PHONE(),
    "email": VetoReason.KIND_EMAIL(),
    "id": VetoReason.KIND_ID(),
}


def check_values(passage: Passage, context: ValidationContext, records: Records | None = None) -> Validation:
    text = without_numbering(_without_quotations(passage))
    mentions = find_mentions(text, context.language, context.today)
    findings, claims, unchecked = [], [], [Unchecked(what=UncheckedReason.NAMES_AND_PLACES())]
    if mentions or LETTER_CODE.search(text):
        for verdict in _ValueCheck(text, mentions, FactValues(records or Records(context))).verdicts():
            if isinstance(verdict, Claim):
                claims.append(verdict)
            elif isinstance(verdict, Unchecked):
                unchecked.append(verdict)
            else:
                findings.append(verdict)
    return Validation(
        findings=tuple(findings), claims=tuple(claims), checked=(Check.VALUE,), unchecked=tuple(unchecked)
    )


class _ValueCheck:
    def __init__(self, text: str, mentions: list[Mention], held: FactValues) -> None:
        self.text, self.folded, self.held, self.context = text, fold(text), held, held.records.context
        self.mentions = sorted([*mentions, *letter_codes(text, mentions, held)], key=attrgetter("span"))
        self.backers = {mention.span: held.backers(mention) for mention in self.mentions}
        self.roles = Roles(self.folded, self.mentions, held, Layout(text))

    def verdicts(self) -> Iterator[Claim | Unchecked | ValidationFinding]:
        amounts: dict[Span, Amount] = {}
        unbacked: list[tuple[Mention, str | None]] = []
        for mention in self.mentions:
            backers = self.backers[mention.span]
            if is_idiom(self.folded, mention):
                continue
            if self.roles.has_other_role(mention, backers):
                yield self._finding(mention, VetoReason.VALUE_IN_OTHER_ROLE(kind=_NOUNS[mention.kind]))
            elif self.roles.is_of_other_record(mention, backers):
                unbacked.append((mention, VetoReason.VALUE_OF_OTHER_RECORD(kind=_NOUNS[mention.kind])))
            elif fact := backers[0].fact if backers else self._in_other_form(mention):
                yield Claim(check=Check.VALUE, span=mention.span, fact=fact)
                if mention.kind == "money":
                    amounts[mention.span] = Decimal(mention.value), fact
            else:
                unbacked.append((mention, None))
        derived = self._derived([m for m, why in unbacked if not why or self._may_be_derived(m)], amounts)
        stated = {each for backers in self.backers.values() for each in backers}
        for mention, why in unbacked:
            if mention.span in derived:
                yield Claim(check=Check.VALUE, span=mention.span, fact=derived[mention.span])
                yield Unchecked(what=UncheckedReason.CALCULATION(), span=mention.span)
            elif not why and (
                what := _uncheckable(self.folded, mention, self.held.all, stated, self.context)
            ):
                yield Unchecked(what=what, span=mention.span)
            else:
                yield self._finding(mention, why or VetoReason.VALUE_NOT_IN_FACTS(kind=_NOUNS[mention.kind]))

    def _derived(self, unbacked: list[Mention], amounts: dict[Span, Amount]) -> dict[Span, str]:
        """The fact behind each value that can be worked out. A planned part or generated step may not."""
        sources = {fact.source for fact in self.context.facts}
        if self.context.purpose or sources.isdisjoint((FactSource.OBSERVATION, FactSource.PLAYBOOK)):
            return {}
        others = [each for each in unbacked if each.kind in ("number", "date")]
        found = list(derived_numbers(self.roles)) if others else []
        calculator = DerivedAmounts(self.roles, self.held)
        waiting = [mention for mention in unbacked if mention.kind == "money"][:_MAX_DERIVED]
        worked_out: dict[tuple[str, str | None], str] = {}  # which the text may then repeat
        # Twice, since a total may stand ahead of the subtotals that it is made of.
        for _ in range(2):
            known = len(amounts)
            for mention in waiting:
                if mention.span in amounts:
                    continue
                amount = mention.value, mention.currency
                if fact := worked_out.get(amount) or calculator.fact_behind(mention, amounts):
                    amounts[mention.span], worked_out[amount] = (Decimal(mention.value), fact), fact
            if len(amounts) == known:
                break
        numbers = {each.span: fact for each in others for fact, span in found if inside(each.span, span)}
        return numbers | {span: fact for span, (_, fact) in amounts.items()}

    def _may_be_derived(self, mention: Mention) -> bool:
        """A sum may happen to equal another record's price."""
        return mention.kind != "money" or bool(
            _SUM.search(self.folded, *self.roles.layout.sentence_at(mention.span[0]))
        )

    def _in_other_form(self, mention: Mention) -> str | None:
        return next((fact for fact, span in self._other_forms if inside(mention.span, span)), None)

    @cached_property
    def _other_forms(self) -> list[Found]:
        finders = (shortened, in_hours)
        return [
            *verbatim(self.folded, self.held.records),
            *regrouped(self.folded, self.held),
            *(found for find in finders for found in find(self.folded, self.mentions, self.held)),
        ]

    def _finding(self, mention: Mention, why: str) -> ValidationFinding:
        quote = self.text[slice(*mention.span)]
        return ValidationFinding(check=Check.VALUE, quote=quote, span=mention.span, why=why)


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
