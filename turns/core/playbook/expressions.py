"""CEL, with exact money.

CEL has only binary floating point. Comparing decimals of up to 15 digits is exact all the same, but
900.10 - 400.10 > 500 is true there. So the arithmetic operators are refused on numbers, and `sum`, `minus`
and `times` work in decimal.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from turns.core.playbook.cel.checker import Checker
from turns.core.playbook.cel.evaluator import evaluate
from turns.core.playbook.cel.functions import FUNCTIONS
from turns.core.playbook.cel.syntax import Apply, Loop, Node, parse, paths_read, walk
from turns.core.playbook.cel.times import time_text
from turns.core.playbook.cel.values import ExpressionError, Type, exact
from turns.core.reasons.expressions import ExpressionReason

__all__ = ["FUNCTIONS", "Expression", "ExpressionError", "compile_expression", "exact", "time_text"]

# Each loop inside another multiplies the work.
MAX_LOOPS = 3


@dataclass(frozen=True)
class Expression:
    source: str
    names: tuple[str, ...]  # the slots, facts and results that it reads
    paths: tuple[str, ...]  # the same, as far as their fields: "order.status"
    functions: tuple[str, ...]
    tree: Node

    def evaluate(self, variables: Mapping[str, object], zone: str | None = None) -> Any:
        """Times with no offset are read in `zone`. Pass a timestamp as `time_text(moment, zone)`."""
        return evaluate(self.tree, variables, zone)

    def check(self, type_of: Callable[[str], Type], zone: str | None = None) -> Type:
        """The type of its value, given those of the names."""
        return Checker(type_of, zone).check(self.tree, {})


@lru_cache(maxsize=4096)
def compile_expression(source: str) -> Expression:
    tree = parse(source)
    if _loop_depth(tree) > MAX_LOOPS:
        raise ExpressionError(ExpressionReason.TOO_MANY_LOOPS(limit=MAX_LOOPS))
    paths = tuple(dict.fromkeys(paths_read(tree)))
    names = tuple(sorted({path.partition(".")[0] for path in paths}))
    calls = {node.name for node in walk(tree) if isinstance(node, Apply) and node.name != "in"}
    return Expression(source, names, paths, tuple(sorted(filter(str.isidentifier, calls))), tree)


def _loop_depth(node: Node) -> int:
    is_loop = isinstance(node, Loop)
    return max(
        (_loop_depth(part) + (is_loop and index > 0) for index, part in enumerate(node.parts)), default=0
    )
