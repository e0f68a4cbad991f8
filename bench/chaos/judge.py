"""Compare what each customer asked for and was told with what the shop did."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from bench.chaos.cases import Case
from console.demo.backends import Effect

DUPLICATE = "duplicate effects"
LOST = "lost accepted inputs"
FALSE_CLAIM = "false claims"
UNAPPROVED = "effects without consent"
REPEATED = "repeated inputs or outcomes"
UNFINISHED = "unfinished"
VIOLATIONS = (DUPLICATE, LOST, FALSE_CLAIM, UNAPPROVED, REPEATED, UNFINISHED)

DONE, REFUSED, REJECTED = "done", "refused by the shop", "rejected by staff"
WITH_PERSON, BEHIND_PERSON = "with a person", "waiting for a person to settle the same order"

# The example playbook's words for each ending.
_ENDINGS = {
    DONE: ("I have refunded", "is cancelled, and", "went through"),
    REFUSED: ("did not go through",),
    REJECTED: ("so it has not been made",),
    WITH_PERSON: ("A colleague will look into it", "A colleague will take over"),
}


def endings(cases: Sequence[Case]) -> list[str | None]:
    """How each conversation has ended for its customer, if it has."""
    said = [next((ending for ending in _ENDINGS if _said(case, ending)), None) for case in cases]
    stuck = {case.order for case, ending in zip(cases, said, strict=True) if ending == WITH_PERSON}
    return [
        BEHIND_PERSON if ending is None and case.order in stuck and _is_held_up(case) else ending
        for case, ending in zip(cases, said, strict=True)
    ]


def judge(
    cases: Sequence[Case], ledger: Sequence[Effect], processed: Collection[str]
) -> list[tuple[str, str]]:
    """Each violation and where. `processed` has the turns whose first input was committed, not parked."""
    asked = {(case.order, None if case.cancels else case.amount): case for case in cases}
    moments: dict[str, list[int]] = defaultdict(list)
    refunds_with_this_one: dict[str, Decimal] = defaultdict(Decimal)
    violations = []
    for moment, effect in enumerate(ledger):
        order, amount = effect.arguments["order_id"], effect.arguments.get("amount")
        case = asked.get((order, amount))
        if case is None:
            violations.append((UNAPPROVED, order))
            continue
        moments[case.conversation].append(moment)
        refunds_with_this_one[order] += case.amount
        approvers = {v.by for v in case.votes if v.approve and v.at <= moment and v.amount == amount}
        needed = (refunds_with_this_one[order] > 500) + (refunds_with_this_one[order] > 2000)
        if case.confirmed_at is None or case.confirmed_at > moment or len(approvers) < needed:
            violations.append((UNAPPROVED, case.conversation))
    for case, ending in zip(cases, endings(cases), strict=True):
        found = [*_input_violations(case, processed), *_outcome_violations(case, moments[case.conversation])]
        violations += [
            (violation, case.conversation) for violation in found + [UNFINISHED] * (ending is None)
        ]
    return violations


def _input_violations(case: Case, processed: Collection[str]) -> Iterator[str]:
    yield from (LOST for turn in case.turns if turn not in processed)
    yield from (REPEATED for _ in (Counter(case.stored) - Counter(case.sent)).elements())


def _outcome_violations(case: Case, effects: list[int]) -> Iterator[str]:
    yield from (DUPLICATE for _ in effects[1:])
    successes, failures = _said(case, DONE), _said(case, REFUSED) + _said(case, REJECTED)
    # A success reported before the shop acted was false, even if the write was applied later.
    yield from (FALSE_CLAIM for received_at in successes if not effects or received_at <= effects[0])
    yield from (FALSE_CLAIM for _ in failures if effects)
    yield from (REPEATED for _ in (successes + failures)[1:])


def _said(case: Case, ending: str) -> list[int]:
    return [at for text, at in case.received.values() if any(words in text for words in _ENDINGS[ending])]


def _is_held_up(case: Case) -> bool:
    return any("has to wait for now" in text for text, _ in case.received.values())
