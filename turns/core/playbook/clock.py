"""Which expressions have another value on every input, because they carry the time of that input."""

from collections.abc import Collection
from contextlib import suppress

from turns.core.playbook.built_in_names import NOW
from turns.core.playbook.cel.syntax import Apply, Loop, Node, Variable
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook

# Their result stays the same for an hour or more, however the time moves.
_STABLE = frozenset(("<", "<=", ">", ">=", "==", "!=", "in", "all", "exists", "exists_one")) | frozenset(
    ("getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfYear", "getDayOfWeek", "getHours")
)


def changing_names(playbook: Playbook) -> set[str]:
    """`now`, and the facts that pass it on without comparing it or rounding it to a date."""
    names = set() if playbook.defines(NOW) else {NOW}
    facts = {name: fact.value for name, fact in playbook.facts.items() if fact.value and fact.type != "date"}
    while found := {name for name in facts.keys() - names if always_changes(facts[name], names)}:
        names |= found
    return names


def always_changes(source: str, changing: Collection[str]) -> bool:
    with suppress(ExpressionError):  # the check reports it
        expression = compile_expression(source)
        return any(name in changing for name in expression.names) and _changes(expression.tree, changing)
    return False


def _changes(node: Node, changing: Collection[str]) -> bool:
    if isinstance(node, Variable):
        return node.name in changing
    is_stable = isinstance(node, Apply | Loop) and node.name in _STABLE
    return not is_stable and any(_changes(part, changing) for part in node.parts)
