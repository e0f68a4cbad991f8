"""Run every check on one passage and gather the verdicts."""

import re
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.contracts.replies import FactSource, Passage, Purpose
from turns.core.contracts.validation import (
    Check,
    Claim,
    Unchecked,
    Validation,
    ValidationContext,
    ValidationFinding,
)
from turns.core.reasons.validation import UncheckedReason, VetoReason
from turns.core.validation.background import without_background
from turns.core.validation.claims import misattributed, support_for_completion, support_for_promise
from turns.core.validation.clauses import Clause, normalise, split_clauses
from turns.core.validation.declined_topics import reopenings
from turns.core.validation.internals import find_internals
from turns.core.validation.purposes import ClauseActs, names_its_topic, purpose_mismatches
from turns.core.validation.quotations import verify_quotations
from turns.core.validation.records import Records
from turns.core.validation.speech_acts import SpeechAct, classify
from turns.core.validation.unplanned_claims import claims_other_change, support_for_unplanned_claim
from turns.core.validation.unplanned_promises import (
    is_own_step,
    support_before_consent,
    support_for_unplanned_promise,
)
from turns.core.validation.values import check_values
from turns.core.values.text import fold

_NAME = re.compile(r"(?<=.)\b[A-Z][A-Za-z]+")
_LONG_WORD = re.compile("[a-z]{4,}")
_NO_RECEIPT = VetoReason.NO_RECEIPT()
_NO_COMMITMENT = VetoReason.NO_COMMITMENT()
_SHOWS_INTERNALS = VetoReason.SHOWS_INTERNALS()


class _Veto(NamedTuple):
    check: Check
    span: Span
    why: str


def validate(passage: Passage, context: ValidationContext) -> Validation:
    """Validate the text of one reply part. Any finding is a veto."""
    text, quoted = verify_quotations(passage, context)
    records = Records(context)
    values = check_values(passage, context, records)
    clauses = split_clauses(text)
    clause_acts: ClauseActs = [(clause, act) for clause in clauses for act in classify(clause)]
    value_claims = [*quoted.claims, *values.claims]
    verdicts = [
        *quoted.findings,
        *values.findings,
        *value_claims,
        *(verdict for clause, act in clause_acts if (verdict := _check_in_reply(clause, act, records, text))),
        *(
            _Veto(Check.VALUE, claim.span, VetoReason.VALUE_FROM_TOOL())
            for clause in clauses
            for claim in misattributed(clause, value_claims, context)
        ),
        *(
            _Veto(Check.REOPENED, clause.span, VetoReason.DECLINED_TOPIC(topic=topic.name))
            for clause, topic in reopenings(clause_acts, context)
        ),
        *(_Veto(Check.INTERNAL, span, _SHOWS_INTERNALS) for span in find_internals(text, records)),
        *_match_purpose(clause_acts, context, (0, len(text))),
        *values.unchecked,
    ]
    unique = list(
        dict.fromkeys(_quote(each, passage) if isinstance(each, _Veto) else each for each in verdicts)
    )
    return Validation(
        findings=tuple(
            sorted((each for each in unique if isinstance(each, ValidationFinding)), key=attrgetter("span"))
        ),
        claims=tuple(sorted((each for each in unique if isinstance(each, Claim)), key=attrgetter("span"))),
        checked=tuple(check for check in Check if check is not Check.ACTION or context.purpose),
        unchecked=tuple(each for each in unique if isinstance(each, Unchecked)),
    )


def _check_in_reply(
    clause: Clause, act: SpeechAct, records: Records, text: str
) -> _Veto | Claim | Unchecked | None:
    """With no planned action to say what a clause is for, the rest of the reply and the records must."""
    verdict = _check_clause(clause, act, records.context)
    if records.context.purpose is not None:
        return verdict
    if act is SpeechAct.FOREIGN and (_is_only_names(clause, text) or _uses_playbook_words(clause, records)):
        return Unchecked(what=UncheckedReason.STATEMENT_TRUTH(), span=clause.span)
    if act is SpeechAct.PROMISE:
        # Consent comes first, so that an earlier receipt is not taken to back the next proposal.
        later = support_for_unplanned_promise(clause, records) if isinstance(verdict, _Veto) else None
        return support_before_consent(clause, records, fold(text)) or later or verdict
    has_receipt = isinstance(verdict, Claim) and verdict.action
    if act is SpeechAct.DONE and has_receipt and claims_other_change(clause, records.context):
        return _Veto(Check.COMPLETION, clause.span, _NO_RECEIPT)
    if act is SpeechAct.DONE and isinstance(verdict, _Veto):
        return (
            None
            if is_own_step(clause)
            else support_for_unplanned_claim(clause, records, fold(text)) or verdict
        )
    return verdict


def _is_only_names(clause: Clause, text: str) -> bool:
    """Names and codes, such as "Los Angeles LAX to Las Vegas", belong to no language."""
    written = text[slice(*clause.span)]
    rest = written if written.isupper() else _NAME.sub("", written)
    return SpeechAct.FOREIGN not in classify(replace(clause, text=normalise(fold(rest))))


def _uses_playbook_words(clause: Clause, records: Records) -> bool:
    """A business's own English terms, such as "health or weather", are unknown to the classifier."""
    context = records.context
    if context.language != "en" or not clause.text.isascii():
        return False
    written = " ".join(fact.display for fact in context.facts if fact.source is FactSource.PLAYBOOK)
    said = set(_LONG_WORD.findall(clause.text))
    return 2 * len(said.intersection(_LONG_WORD.findall(written.lower()))) >= max(len(said), 4)


def _check_clause(
    clause: Clause, act: SpeechAct, context: ValidationContext
) -> _Veto | Claim | Unchecked | None:
    match act:
        case SpeechAct.DONE:
            return (
                support_for_completion(clause, context)
                or _check_background(clause, context)
                or _Veto(Check.COMPLETION, clause.span, _NO_RECEIPT)
            )
        case SpeechAct.PROMISE:
            return support_for_promise(clause, context) or _Veto(Check.PROMISE, clause.span, _NO_COMMITMENT)
        case SpeechAct.FOREIGN:
            return _Veto(Check.ACTION, clause.span, VetoReason.UNKNOWN_LANGUAGE())
        case SpeechAct.STATEMENT | SpeechAct.DENIAL | SpeechAct.ECHO:
            return Unchecked(what=UncheckedReason.STATEMENT_TRUTH(), span=clause.span)
        case _:
            return None


def _check_background(clause: Clause, context: ValidationContext) -> Claim | Unchecked | None:
    """A clause that seems to claim something only because it mentions an earlier event."""
    rest = without_background(clause, context)
    if rest is None:
        return None
    if SpeechAct.DONE in classify(rest):
        return support_for_completion(rest, context)
    return Unchecked(what=UncheckedReason.STATEMENT_TRUTH(), span=clause.span)


def _match_purpose(
    clause_acts: ClauseActs, context: ValidationContext, whole: Span
) -> list[_Veto | Unchecked]:
    if context.purpose is None:
        return [Unchecked(what=UncheckedReason.ACTION_MATCH())]
    verdicts: list[_Veto | Unchecked] = [
        _Veto(Check.ACTION, *mismatch) for mismatch in purpose_mismatches(clause_acts, context, whole)
    ]
    if context.purpose is Purpose.ASK and not names_its_topic(clause_acts, context):
        verdicts.append(Unchecked(what=UncheckedReason.TOPIC_MATCH()))
    return verdicts


def _quote(veto: _Veto, passage: Passage) -> ValidationFinding:
    start, end = veto.span
    return ValidationFinding(check=veto.check, quote=passage.text[start:end], span=veto.span, why=veto.why)
