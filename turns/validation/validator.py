"""Run every check on one passage and gather the verdicts."""

from turns.contracts.base import Span
from turns.contracts.speech import Passage
from turns.contracts.validation import Allowance, Check, Claim, Finding, Unchecked, Validation
from turns.validation.acts import Act, recognise
from turns.validation.claims import ground_for_completion, ground_for_promise
from turns.validation.clauses import split_clauses
from turns.validation.internals import find_internals
from turns.validation.purposes import Reading, faults
from turns.validation.quotations import verify_quotations
from turns.validation.reopening import reopenings
from turns.validation.values import check_values

_NEEDS_GROUND = {
    Act.DONE: (
        ground_for_completion,
        Check.COMPLETION,
        "This says that something was done or is under way, and no receipt of that action backs it.",
    ),
    Act.PROMISE: (
        ground_for_promise,
        Check.PROMISE,
        "This promises something that the planned action does not commit to.",
    ),
}


def validate(passage: Passage, allowance: Allowance) -> Validation:
    """Judge the words for one part of a reply. Any finding is a veto."""
    text, findings, claims = verify_quotations(passage, allowance)
    reading: Reading = [(clause, act) for clause in split_clauses(text) for act in recognise(clause)]
    unchecked: list[Unchecked] = []

    def veto(check: Check, span: Span, why: str) -> None:
        findings.append(Finding(check=check, quote=passage.text[span[0] : span[1]], span=span, why=why))

    for clause, act in reading:
        if act in _NEEDS_GROUND:
            find_ground, check, why = _NEEDS_GROUND[act]
            match find_ground(clause, allowance):
                case Claim() as claim:
                    claims.append(claim)
                case Unchecked() as gap:
                    unchecked.append(gap)
                case None:
                    veto(check, clause.span, why)
        elif act is Act.FOREIGN:
            veto(Check.ACTION, clause.span, "This is neither English nor Chinese, so it cannot be judged.")
        elif act is Act.STATEMENT:
            unchecked.append(Unchecked(what="the truth of a statement, beyond its values", span=clause.span))

    for clause, topic in reopenings(reading, allowance.declined):
        veto(Check.REOPENED, clause.span, f"The customer declined {topic.name}, and this brings it up again.")
    findings += find_internals(text, passage.text, allowance)

    if allowance.purpose is None:
        unchecked.append(Unchecked(what="whether the words match the planned action"))
    else:
        for span, why in faults(reading, allowance, (0, len(text))):
            veto(Check.ACTION, span, why)

    values = check_values(passage, allowance)
    return Validation(
        findings=tuple(sorted(dict.fromkeys([*findings, *values.findings]), key=lambda found: found.span)),
        claims=tuple(sorted(dict.fromkeys([*claims, *values.claims]), key=lambda claim: claim.span)),
        checked=tuple(check for check in Check if check is not Check.ACTION or allowance.purpose),
        unchecked=(*unchecked, *values.unchecked),
    )
