"""Approved wording may mention an earlier event, as in "your cancelled flight", without claiming it.

Only the playbook's author knows that the event came first, so this does not apply to a model's own words.
"""

import re
from dataclasses import replace

from turns.core.contracts.replies import Purpose
from turns.core.contracts.validation import ValidationContext
from turns.core.validation.approved_wording import is_approved
from turns.core.validation.clauses import Clause, Stance
from turns.core.validation.operations import BENEFITS
from turns.core.validation.receipts import all_operations_in, operations_of

_PARTICIPLE = re.compile(
    r"(?<= )(?P<article>your|the|this|that|an?) (?P<event>\w{3,}ed) (?=[a-z])"
    r"|(?<=[的于对])(?P<han>[已被]\w{2}的)"
)
_SYMPATHY = re.compile(
    r"(?:(?:i am|we are) (?:\w+ )?)?sorry (?:that )?(?:your|the) (?:\w+ ){1,3}"
    r"(?:was|were|has been|have been|got) \w+ed|[很非常]*(?:抱歉|遗憾)[您你]的\w{1,6}被\w{2}了?"
)
_FAVOURABLE = BENEFITS | {"approve", "transfer"}


def without_background(clause: Clause, context: ValidationContext) -> Clause | None:
    """What is left to check of a clause that mentions an earlier event, or None if it mentions none."""
    if not is_approved(clause, context):
        return None
    if _SYMPATHY.fullmatch(clause.text):
        is_earlier = _operations(clause, clause.text).isdisjoint(_FAVOURABLE | operations_of(context.planned))
        return replace(clause, text="sorry", asserted="sorry") if is_earlier else None
    events = " ".join(found["event"] or found["han"] for found in _PARTICIPLE.finditer(clause.text))
    if not events or not _operations(clause, events).isdisjoint(_ruled_out(clause, context)):
        return None
    text, asserted = (_PARTICIPLE.sub(_plain, each) for each in (clause.text, clause.asserted))
    return replace(clause, text=text, asserted=asserted)


def _ruled_out(clause: Clause, context: ValidationContext) -> frozenset[str]:
    """The operations that would be taken for the outcome of this very request."""
    if context.purpose is not Purpose.REFUSAL:
        return _FAVOURABLE | operations_of(context.planned)
    return frozenset() if clause.stance is Stance.DENIED else _FAVOURABLE


def _operations(clause: Clause, text: str) -> set[str]:
    return all_operations_in(replace(clause, text=text))


def _plain(found: re.Match[str]) -> str:
    return f"{found['article']} " if found["article"] else ""
