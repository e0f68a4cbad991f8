"""Evaluate gates to PASS or BLOCK, recording every blocker and the values that each condition read."""

from turns.core.contracts.actions import ConditionResult, GateVerdict
from turns.core.contracts.base import Value, digest
from turns.core.engine.names import Names
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.steps import Change, Gate

UNDECIDABLE = "CONDITION_ERROR"


def evaluate_gate(names: Names, index: int, gate: Gate) -> GateVerdict:
    results = tuple(_test(names, code, condition.require) for code, condition in gate.gate.items())
    blockers = tuple(result.code for result in results if not result.holds)
    # A false condition decides the gate, even if a later one that depends on it cannot be evaluated.
    plain = [result.code for result in results if not result.holds and not result.error]
    reason = "PASSED" if not blockers else plain[0] if plain else UNDECIDABLE
    return GateVerdict(
        scope=names.request.scope,
        step=index,
        verdict="BLOCK" if blockers else "PASS",
        reason=reason,
        blockers=blockers,
        conditions=results,
    )


def evaluate_approval_rules(names: Names, index: int, step: Change) -> GateVerdict:
    """BLOCK means that a person must approve; the reason is the strictest rule that applies."""
    results = tuple(_test(names, code, rule.when) for code, rule in step.approval.items())
    blockers = tuple(result.code for result in results if result.holds or result.error)
    if any(result.error for result in results):
        reason = UNDECIDABLE
    else:
        reason = max(blockers, key=lambda code: step.approval[code].approvers, default="NO_APPROVAL_NEEDED")
    return GateVerdict(
        scope=names.request.scope,
        step=index,
        kind="approval",
        verdict="BLOCK" if blockers else "PASS",
        reason=reason,
        blockers=blockers,
        conditions=results,
    )


def _test(names: Names, code: str, source: str) -> ConditionResult:
    saw: dict[str, Value] = {}
    try:
        saw = {path: _brief(names.at(path).value) for path in compile_expression(source).paths}
        return ConditionResult(code=code, expression=source, holds=names.holds(source), saw=saw)
    except ExpressionError as error:
        return ConditionResult(code=code, expression=source, holds=False, saw=saw, error=str(error))


def _brief(value: Value) -> Value:
    # The record is already stored as an observation, and a digest is enough to show a change.
    if isinstance(value, dict | list) and len(str(value)) > 200:
        return f"({len(value)} entries, {digest(value)[:12]})"
    return value
