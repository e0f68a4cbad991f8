"""CEL, with exact money.

CEL has only binary floating point. Comparing decimals of up to 15 digits is exact all the same, but
900.10 - 400.10 > 500 is true there. So the arithmetic operators are refused, and the functions
here work in decimal.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

import cel

MAX_LENGTH = 500
MAX_NESTING = 12
# Each loop inside another multiplies the work: eleven over ten entries fit the length, and take hours.
MAX_LOOPS = 3

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_ARITHMETIC = re.compile(r"[+*/%]|(?<=[\w)\]])\s*-")
_LOOP = re.compile(r"\.\s*(?:all|exists|exists_one|filter|map)\s*\(")
_LOOP_VARIABLE = re.compile(rf"{_LOOP.pattern}\s*(\w+)\s*,")
_PATH = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*\b(?!\s*\())*")


class ExpressionError(ValueError):
    pass


def exact(number: object) -> Decimal:
    """The decimal that a JSON or CEL number was written as."""
    if isinstance(number, bool) or not isinstance(number, int | float | str):
        raise ExpressionError(f"{number!r} is not a number")
    try:
        value = Decimal(str(number))
    except ArithmeticError:
        raise ExpressionError(f"{number!r} is not a number") from None
    if not value.is_finite():
        raise ExpressionError(f"{number!r} is not a number")
    return value


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda numbers: float(sum(map(exact, numbers), Decimal())),
    "minus": lambda left, right: float(exact(left) - exact(right)),
    "times": lambda left, right: float(exact(left) * exact(right)),
    "number": lambda text: float(exact(text)),
    # CEL's size() counts the bytes of a text.
    "length": len,
    # CEL goes through a record's keys in a different order each time.
    "values": lambda record: [record[key] for key in sorted(record)],
    "join": lambda texts, between: between.join(map(str, texts)),
    "last": lambda entries, count: entries[-count:] if count > 0 else [],
    "concat": lambda first, second: [*first, *second],
}


@dataclass(frozen=True)
class Expression:
    source: str
    names: tuple[str, ...]  # the slots, facts and results that it reads
    paths: tuple[str, ...]  # the same, as far as their fields: "order.status"
    functions: tuple[str, ...]
    program: cel.Program

    def evaluate(self, variables: Mapping[str, object]) -> Any:
        used = {name: FUNCTIONS[name] for name in self.functions if name in FUNCTIONS}
        try:
            return self.program.execute(cel.Context(dict(variables), used))
        except KeyError as error:
            raise ExpressionError(f"there is no field {error}") from None
        except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
            raise ExpressionError(str(error)) from None


@lru_cache(maxsize=4096)
def compile_expression(source: str) -> Expression:
    bare = _STRING.sub("_", source)
    if len(source) > MAX_LENGTH or _nesting(bare) > MAX_NESTING:
        raise ExpressionError(f"it is over {MAX_LENGTH} characters or {MAX_NESTING} brackets deep")
    if _loop_depth(bare) > MAX_LOOPS:
        raise ExpressionError(f"it has more than {MAX_LOOPS} loops inside each other")
    try:
        program = cel.compile(source)
    except ValueError as error:
        raise ExpressionError(f"it does not parse: {_first_error(error)}") from None
    if _ARITHMETIC.search(bare):
        raise ExpressionError("+, -, *, / and % are not exact: use sum([a, b]), minus(a, b) or times(a, b)")
    local = set(_LOOP_VARIABLE.findall(bare))
    names = tuple(name for name in program.variables() if name not in local)
    paths = tuple(dict.fromkeys(path for path in _PATH.findall(bare) if path.partition(".")[0] in names))
    functions = tuple(name for name in program.functions() if name.isidentifier())
    return Expression(source, names, paths, functions, program)


def _nesting(source: str) -> int:
    depth = deepest = 0
    for character in source:
        depth += (character in "([{") - (character in ")]}")
        deepest = max(deepest, depth)
    return deepest


def _loop_depth(source: str) -> int:
    starts = {loop.end() - 1 for loop in _LOOP.finditer(source)}
    brackets: list[bool] = []  # for each that is open, whether it is a loop's
    deepest = 0
    for position, character in enumerate(source):
        if character == "(":
            brackets.append(position in starts)
            deepest = max(deepest, sum(brackets))
        elif character == ")" and brackets:
            brackets.pop()
    return deepest


def _first_error(error: ValueError) -> str:
    line = str(error).partition("Syntax error: ")[2] or str(error)
    return line.splitlines()[0].partition(" expecting")[0]
