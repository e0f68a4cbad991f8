"""Facts that repeat other facts, which repeat others, grow exponentially. Estimate each one's size."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from turns.core.lint.names import Namespace, names_shown
from turns.core.playbook.cel.syntax import Apply, Constant, Loop, Node, Select, Variable
from turns.core.playbook.errors import Problem
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import NamedFact
from turns.core.reasons.lint_tasks import TaskFix, TaskReason

# A slot or a result has the size 1, and is taken to be a list of this many entries.
_ENTRIES = 10
_SMALL = 1 / _ENTRIES
MAX_SIZE = 500
_KEEPS_ALL = ("+", "concat", "[,]", "{,}", "values", "last", "string", "max", "min")


def growth_problems(names: Namespace) -> Iterator[Problem]:
    sizes: dict[str, float] = {}
    for name in names.fact_dependencies:  # each comes after those that it reads
        sizes[name] = _fact_size(names.playbook.facts[name], sizes)
        if sizes[name] > MAX_SIZE:
            yield Problem(
                ("facts", name), TaskReason.FACT_GROWS(name=name, limit=MAX_SIZE), TaskFix.REPEAT_LESS()
            )
            sizes[name] = 0  # so that only the first of a chain is reported


def _fact_size(fact: NamedFact, sizes: Mapping[str, float]) -> float:
    size = _SMALL
    if fact.value and fact.type == "text":
        with suppress(ExpressionError):
            size = _size(compile_expression(fact.value).tree, sizes, {})
    lines = sum(sizes.get(name, _SMALL) for name in names_shown(fact.show))
    return max(size, _ENTRIES * lines)


def _size(node: Node, facts: Mapping[str, float], entries: Mapping[str, float]) -> float:
    """`entries` has the sizes of the loops' variables."""
    if isinstance(node, Variable | Constant):
        return entries.get(node.name, facts.get(node.name, 1)) if isinstance(node, Variable) else _SMALL
    if isinstance(node, Loop):
        listed = _size(node.parts[0], facts, entries)
        if node.name == "map":
            return _ENTRIES * _size(node.parts[-1], facts, {**entries, node.variable: listed / _ENTRIES})
        return listed if node.name == "filter" else _SMALL
    parts = [_size(part, facts, entries) for part in node.parts]
    match node:
        case Select(parts=(Variable(name=name),)) if name in entries:
            return parts[0] / _ENTRIES
        case Select() | Apply(name="[]"):
            return parts[0]
        case Apply(name="?:"):
            return max(parts[1:])
        case Apply(name="join") if parts:
            return parts[0] + _ENTRIES * parts[-1]
    return sum(parts) if isinstance(node, Apply) and node.name in _KEEPS_ALL else _SMALL
