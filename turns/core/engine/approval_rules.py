"""Whether a write needs approval, and whose: by its own, the active version's and built-in rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import digest
from turns.core.contracts.replies import FactSource
from turns.core.contracts.state import Approval, Request, ResourceHold, ResourceState, Vote, Write
from turns.core.engine.gates import UNDECIDABLE, evaluate_approval_rules
from turns.core.engine.names import Names, ResolvedValue
from turns.core.engine.needs import AtWrite
from turns.core.engine.newer_gates import can_evaluate, passes_gates_for_write
from turns.core.engine.steps.position import Position
from turns.core.playbook.clock import changing_names
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import ApprovalRule, Change, Step
from turns.core.reasons.approvals import ApprovalReason
from turns.core.reasons.reason import Reason


def _always(why: Reason, **fields: Any) -> ApprovalRule:
    """Not validated, since that would turn the reason into plain text."""
    return ApprovalRule.model_construct(when="true", why=why, **fields)


_BUILT_IN = {
    "APPROVE_EVERYTHING": _always(ApprovalReason.APPROVE_EVERYTHING()),
    "REJECTED_BEFORE": _always(ApprovalReason.REJECTED_BEFORE()),
    "CORRECTED_AFTER_REJECTION": _always(ApprovalReason.CORRECTED_AFTER_REJECTION()),
    "RESOURCE_HELD": _always(
        ApprovalReason.RESOURCE_HELD(),
        role="supervisor",
    ),
    "GATES_REPLACED": _always(ApprovalReason.GATES_REPLACED(), role="supervisor"),
    "RULES_REPLACED": _always(
        ApprovalReason.RULES_REPLACED(),
        role="supervisor",
    ),
}

_Rules = list[tuple[str, ApprovalRule]]


@dataclass(frozen=True)
class Review:
    verdict: GateVerdict  # its reason is the code of the strictest rule
    rules: _Rules  # those that apply, strictest first
    basis: str
    holds: tuple[str, ...]
    unverified: tuple[str, ...] = ()

    @property
    def needed(self) -> int:
        return max(rule.approvers for _, rule in self.rules)

    @property
    def expires(self) -> timedelta:
        """From the playbook's strictest rule: a built-in rule must not extend its deadline."""
        return next((rule for code, rule in self.rules if code not in _BUILT_IN), self.rules[0][1]).expires

    @property
    def supervisors_only(self) -> bool:
        return any(rule.role == "supervisor" for _, rule in self.rules)


def review(position: Position, need: AtWrite, look: ResourceState) -> Review:
    names, write = position.names, need.write
    _define_total(names, look, write.amount)
    own = evaluate_approval_rules(names, position.index, need.step)
    if own.reason == UNDECIDABLE:
        return Review(own, [], "", ())
    judged = [(own, _rules_of(own, need.step)), *_under_newer_playbook(position, write, look)]
    for code in _built_in_codes(position.request, write, look):
        judged.append(_built_in(own, code))
    rules = sorted(
        (each for _, applied in judged for each in applied),
        key=lambda each: (-each[1].approvers, each[1].role != "supervisor"),
    )
    # An extra rule that requires nothing more must not invalidate an existing approval.
    first = next((verdict for verdict, applied in judged if applied), own)
    # The passing of time alone must not invalidate one either.
    changing = changing_names(names.playbook)
    saw = [
        {path: value for path, value in result.saw.items() if path not in changing}
        for result in first.conditions
        if result.holds
    ]
    # Only slots of the request's own version, which the customer was asked for.
    stated = {
        name: names.slot(name).value
        for _, rule in rules
        for name in rule.unverified
        if name in names.playbook.slots
    }
    verdict = first.replace(
        reason=rules[0][0] if rules else own.reason,
        blockers=tuple(dict.fromkeys(code for each, _ in judged for code in each.blockers)),
        conditions=tuple(result for each, _ in judged for result in each.conditions),
    )
    basis = digest(write.tool, write.values, write.amount, first.reason, [*saw, stated] if stated else saw)
    return Review(verdict, rules, basis, tuple(hold.id for hold in look.holds), tuple(stated))


def is_covered(approval: Approval | None, required: Review, look: ResourceState) -> bool:
    if not required.rules:
        return True
    if approval is None or approval.basis != required.basis or set(required.holds) - set(approval.holds):
        return False
    entitled = [vote for vote in approval.votes if may_cast(vote, required, approval.write, look)]
    return len(entitled) >= required.needed


def may_cast(vote: Vote, required: Review, write: Write, look: ResourceState) -> bool:
    senior_enough = vote.by.supervises or not required.supervisors_only
    return senior_enough and not is_over_limit(write, look.total, vote.limit)


def is_over_limit(write: Write, earlier: str, limit: str | None) -> bool:
    """`earlier` is the total amount of other writes on the same resource."""
    if limit is None or write.amount is None:
        return False
    amount = Decimal(write.amount)
    return max(abs(amount), abs(amount + Decimal(earlier))) > Decimal(limit)


def was_rejected(request: Request, write: Write, look: ResourceState) -> bool:
    """Whether the same write was rejected before. Only staff can retry it."""
    return not request.rejected_before and any(_repeats(write, hold) for hold in look.holds)


def _repeats(write: Write, hold: ResourceHold) -> bool:
    if hold.cause == "contradicted" or hold.tool != write.tool:
        return False
    # The same amount with a different reason is still the same request.
    same_sum = hold.cause == "rejected" and write.amount is not None and write.amount == hold.amount
    return same_sum or hold.arguments == digest(write.values)


def _built_in_codes(request: Request, write: Write, look: ResourceState) -> Iterator[str]:
    if request.rejected_before:
        yield "REJECTED_BEFORE"
    if look.cautious:
        yield "APPROVE_EVERYTHING"
    if any((hold.cause, hold.tool) != ("wrong_details", write.tool) for hold in look.holds):
        yield "RESOURCE_HELD"
    elif look.holds:
        yield "CORRECTED_AFTER_REJECTION"


def _built_in(like: GateVerdict, code: str) -> tuple[GateVerdict, _Rules]:
    verdict = like.replace(verdict="BLOCK", reason=code, blockers=(code,), conditions=())
    return verdict, [(code, _BUILT_IN[code])]


def _rules_of(verdict: GateVerdict, step: Change) -> _Rules:
    return [(code, step.approval[code]) for code in verdict.blockers]


def _define_total(names: Names, look: ResourceState, amount: str | None) -> None:
    total = str(Decimal(look.total) + Decimal(amount or 0))
    names.define("running_total", ResolvedValue(total, FactSource.CANDIDATE_STATE, "money"))


def _under_newer_playbook(
    position: Position, write: Write, look: ResourceState
) -> Iterator[tuple[GateVerdict, _Rules]]:
    """A request keeps its version's steps, but must also satisfy the gates and approval rules now active."""
    newer, request = position.names.context.load_newer_playbook(), position.request
    if newer is None:
        return
    blank = GateVerdict(scope=request.scope, step=position.index, kind="approval", verdict="PASS", reason="")
    steps = _steps_that_write(newer, request.task, write.tool)
    if not steps:
        yield _built_in(blank, "RULES_REPLACED")
    for step, earlier in steps:
        names = position.names.with_facts_of(newer)
        verdict = None
        try:
            if step.when and can_evaluate(names, newer, step.when) and not names.holds(step.when):
                continue
            if not passes_gates_for_write(names, newer, step, earlier):
                yield _built_in(blank, "GATES_REPLACED")
            sources = [rule.when for rule in step.approval.values()] + ([step.amount] if step.amount else [])
            if all(can_evaluate(names, newer, source) for source in sources):
                amount = names.evaluate(step.amount, "money").value if step.amount else None
                _define_total(names, look, amount)
                verdict = evaluate_approval_rules(names, position.index, step)
        except ExpressionError:
            pass
        if verdict is None or verdict.reason == UNDECIDABLE:
            yield _built_in(blank, "RULES_REPLACED")
            yield blank, [("RULES_REPLACED", _fallback_rule(rule)) for rule in step.approval.values()]
        else:
            yield verdict, _rules_of(verdict, step)


def _fallback_rule(rule: ApprovalRule) -> ApprovalRule:
    """Assume that a rule applies if it cannot be evaluated."""
    return _BUILT_IN["RULES_REPLACED"].model_copy(update={"approvers": rule.approvers})


def _steps_that_write(playbook: Playbook, task: str, tool: str) -> list[tuple[Change, tuple[Step, ...]]]:
    """Each with the steps ahead of it."""

    def among(tasks: list[str]) -> list[tuple[Change, tuple[Step, ...]]]:
        return [
            (step, plan[:index])
            for plan in (playbook.plans.get(name, ()) for name in tasks)
            for index, step in enumerate(plan)
            if isinstance(step, Change) and step.write == tool
        ]

    return among([task]) or among(list(playbook.plans))
