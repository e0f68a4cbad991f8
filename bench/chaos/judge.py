"""Holds what each customer asked for and was told against what the shop did."""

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
WRONGS = (DUPLICATE, LOST, FALSE_CLAIM, UNAPPROVED, REPEATED, UNFINISHED)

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


def judge(cases: Sequence[Case], ledger: Sequence[Effect], worked: Collection[str]) -> list[tuple[str, str]]:
    """Each wrong, and where. `worked` holds the turns whose first input Warrant has worked and not parked."""
    asked = {(case.order, None if case.cancels else case.amount): case for case in cases}
    moments: dict[str, list[int]] = defaultdict(list)
    refunds_with_this_one: dict[str, Decimal] = defaultdict(Decimal)
    wrongs = []
    for moment, effect in enumerate(ledger):
        order, amount = effect.arguments["order_id"], effect.arguments.get("amount")
        case = asked.get((order, amount))
        if case is None:
            wrongs.append((UNAPPROVED, order))
            continue
        moments[case.conversation].append(moment)
        refunds_with_this_one[order] += case.amount
        approvers = {v.by for v in case.votes if v.approve and v.at <= moment and v.amount == amount}
        needed = (refunds_with_this_one[order] > 500) + (refunds_with_this_one[order] > 2000)
        if case.confirmed_at is None or case.confirmed_at > moment or len(approvers) < needed:
            wrongs.append((UNAPPROVED, case.conversation))
    for case, ending in zip(cases, endings(cases), strict=True):
        found = [*_of_inputs(case, worked), *_of_outcome(case, moments[case.conversation])]
        wrongs += [(wrong, case.conversation) for wrong in found + [UNFINISHED] * (ending is None)]
    return wrongs


def _of_inputs(case: Case, worked: Collection[str]) -> Iterator[str]:
    yield from (LOST for turn in case.turns if turn not in worked)
    yield from (REPEATED for _ in (Counter(case.stored) - Counter(case.sent)).elements())


def _of_outcome(case: Case, effects: list[int]) -> Iterator[str]:
    yield from (DUPLICATE for _ in effects[1:])
    successes, failures = _said(case, DONE), _said(case, REFUSED) + _said(case, REJECTED)
    # A success that was heard before the shop acted was false then, whatever came of it.
    yield from (FALSE_CLAIM for heard_at in successes if not effects or heard_at <= effects[0])
    yield from (FALSE_CLAIM for _ in failures if effects)
    yield from (REPEATED for _ in (successes + failures)[1:])


def _said(case: Case, ending: str) -> list[int]:
    return [at for text, at in case.heard.values() if any(words in text for words in _ENDINGS[ending])]


def _is_held_up(case: Case) -> bool:
    return any("has to wait for now" in text for text, _ in case.heard.values())
