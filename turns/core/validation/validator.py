"""Run every check on one passage and gather the verdicts."""

from operator import attrgetter
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Passage, Purpose
from turns.core.contracts.validation import (
    Check,
    Claim,
    Unchecked,
    Validation,
    ValidationContext,
    ValidationFinding,
)
from turns.core.validation.claims import misattributed, support_for_completion, support_for_promise
from turns.core.validation.clauses import Clause, split_clauses
from turns.core.validation.declined_topics import reopenings
from turns.core.validation.internals import find_internals
from turns.core.validation.purposes import ClauseActs, faults, names_its_topic
from turns.core.validation.quotations import verify_quotations
from turns.core.validation.speech_acts import Act, recognise
from turns.core.validation.values import check_values

_NO_RECEIPT = "This says that something was done or is under way, and no receipt of that action backs it."
_NO_COMMITMENT = "This promises something that the planned action does not commit to."
_SHOWS_INTERNALS = "This shows the assistant's inner workings, which mean nothing to a customer."


class _Veto(NamedTuple):
    check: Check
    span: Span
    why: str


def validate(passage: Passage, allowance: ValidationContext) -> Validation:
    """Judge the words for one part of a reply. Any finding is a veto."""
    text, quoted = verify_quotations(passage, allowance)
    values = check_values(passage, allowance)
    clauses = split_clauses(text)
    reading: ClauseActs = [(clause, act) for clause in clauses for act in recognise(clause)]
    value_claims = [*quoted.claims, *values.claims]
    verdicts = [
        *quoted.findings,
        *values.findings,
        *value_claims,
        *(verdict for clause, act in reading if (verdict := _judge(clause, act, allowance))),
        *(
            _Veto(
                Check.VALUE,
                claim.span,
                "A tool supplied this value, so the customer cannot be said to have given it.",
            )
            for clause in clauses
            for claim in misattributed(clause, value_claims, allowance)
        ),
        *(
            _Veto(
                Check.REOPENED,
                clause.span,
                f"The customer declined {topic.name}, and this brings it up again.",
            )
            for clause, topic in reopenings(reading, allowance)
        ),
        *(_Veto(Check.INTERNAL, span, _SHOWS_INTERNALS) for span in find_internals(text, allowance)),
        *_match_purpose(reading, allowance, (0, len(text))),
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
        checked=tuple(check for check in Check if check is not Check.ACTION or allowance.purpose),
        unchecked=tuple(each for each in unique if isinstance(each, Unchecked)),
    )


def _judge(clause: Clause, act: Act, allowance: ValidationContext) -> _Veto | Claim | Unchecked | None:
    match act:
        case Act.DONE:
            return support_for_completion(clause, allowance) or _Veto(
                Check.COMPLETION, clause.span, _NO_RECEIPT
            )
        case Act.PROMISE:
            return support_for_promise(clause, allowance) or _Veto(Check.PROMISE, clause.span, _NO_COMMITMENT)
        case Act.FOREIGN:
            return _Veto(
                Check.ACTION, clause.span, "This is neither English nor Chinese, so it cannot be judged."
            )
        case Act.STATEMENT | Act.DENIAL | Act.ECHO:
            return Unchecked(what="the truth of a statement, beyond its values", span=clause.span)
        case _:
            return None


def _match_purpose(reading: ClauseActs, allowance: ValidationContext, whole: Span) -> list[_Veto | Unchecked]:
    if allowance.purpose is None:
        return [Unchecked(what="whether the words match the planned action")]
    verdicts: list[_Veto | Unchecked] = [
        _Veto(Check.ACTION, *fault) for fault in faults(reading, allowance, whole)
    ]
    if allowance.purpose is Purpose.ASK and not names_its_topic(reading, allowance):
        verdicts.append(Unchecked(what="whether the question is for the planned topic"))
    return verdicts


def _quote(veto: _Veto, passage: Passage) -> ValidationFinding:
    start, end = veto.span
    return ValidationFinding(check=veto.check, quote=passage.text[start:end], span=veto.span, why=veto.why)
