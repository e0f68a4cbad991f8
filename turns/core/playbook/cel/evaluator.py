"""Evaluate an expression's tree, within a fixed number of steps."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from turns.core.playbook.cel.functions import overloads_for
from turns.core.playbook.cel.syntax import Apply, Constant, Loop, Node, Select, Variable
from turns.core.playbook.cel.times import time_text
from turns.core.playbook.cel.values import ExpressionError, Kind, kind_of, unwrap, wrong_type, wrong_types
from turns.core.reasons.expressions import ExpressionReason

# A step is an operation, an entry of a list, or 20 characters of a text.
MAX_STEPS = 2_000_000
_CHARACTERS_IN_A_STEP = 20

Variables = Mapping[str, object]


def evaluate(tree: Node, variables: Variables, zone: str | None) -> Any:
    """The value as JSON. A timestamp or a duration in it is a `TimeText`."""
    evaluation = _Evaluation(zone)
    try:
        return evaluation.as_json(evaluation.value(tree, variables))
    except OverflowError:  # a time at the end of the calendar, moved into the zone
        raise ExpressionError(ExpressionReason.OUT_OF_RANGE()) from None


class _Evaluation:
    def __init__(self, zone: str | None) -> None:
        self.zone = zone
        self.steps = 0

    def value(self, node: Node, variables: Variables) -> Any:
        self._spend(1)
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Variable):
            if node.name not in variables:
                raise ExpressionError(ExpressionReason.UNKNOWN_NAME(name=node.name))
            value = unwrap(variables[node.name])
            # Python adds and subtracts by the wall clock in any other zone.
            return value.astimezone(UTC) if isinstance(value, datetime) else value
        if isinstance(node, Select):
            return unwrap(_select(node, self.value(node.parts[0], variables)))
        if isinstance(node, Loop):
            return self._loop(node, variables)
        assert isinstance(node, Apply)
        if node.name == "?:":
            return self.value(node.parts[1 if self._flag(node.parts[0], variables) else 2], variables)
        if node.name in ("&&", "||"):
            return _decide(node.name == "||", (partial(self._flag, part, variables) for part in node.parts))
        return unwrap(self._apply(node, [self.value(part, variables) for part in node.parts]))

    def as_json(self, value: Any) -> Any:
        self._spend(1 + (len(value) // _CHARACTERS_IN_A_STEP if isinstance(value, str) else 0))
        if isinstance(value, datetime | timedelta):
            return time_text(value, self.zone)
        if isinstance(value, dict):
            return {key: self.as_json(part) for key, part in value.items()}
        return [self.as_json(part) for part in value] if isinstance(value, list | tuple) else value

    def _flag(self, node: Node, variables: Variables) -> bool:
        value = self.value(node, variables)
        if not isinstance(value, bool):
            raise wrong_type(node.source, kind_of(value), Kind.FLAG)
        return value

    def _apply(self, call: Apply, arguments: list[Any]) -> Any:
        match call.name:
            case "[,]":
                return arguments
            case "{,}":
                return _record(call, arguments[::2], arguments[1::2])
            case "[]":
                return _entry(call, *arguments)
            case "==" | "!=":
                return self._equal(*arguments) == (call.name == "==")
            case "in":
                return self._is_in(call, *arguments)
        overload = overloads_for(call, [kind_of(argument) for argument in arguments])[0]
        if call.name not in ("size", "length"):
            self._spend(sum(map(_steps_to_read, arguments)))
        try:
            result = overload.run(*arguments, *([self.zone] if overload.needs_zone else []))
        except (ArithmeticError, TypeError, ValueError) as error:
            why = error if isinstance(error, ExpressionError) else ExpressionReason.OUT_OF_RANGE()
            raise ExpressionError(ExpressionReason.FAILED(source=call.source, why=why)) from None
        self._spend(_steps_to_read(result))
        return result

    def _equal(self, left: Any, right: Any) -> bool:
        self._spend(1)
        left, right = unwrap(left), unwrap(right)
        kind = kind_of(left)
        if kind is not kind_of(right):
            return False
        if kind is Kind.LIST:
            return len(left) == len(right) and all(map(self._equal, left, right))
        if kind is Kind.RECORD:
            return left.keys() == right.keys() and all(self._equal(left[key], right[key]) for key in left)
        return bool(left == right)

    def _is_in(self, call: Apply, wanted: Any, holder: Any) -> bool:
        if kind_of(holder) is Kind.RECORD and kind_of(wanted) in (Kind.TEXT, Kind.NUMBER):
            return wanted in holder
        if kind_of(holder) not in (Kind.LIST, Kind.RECORD):
            raise wrong_types(call.source, "in", [kind_of(wanted), kind_of(holder)])
        return any(self._equal(wanted, entry) for entry in holder)

    def _loop(self, loop: Loop, variables: Variables) -> Any:
        rounds, body = self._rounds(loop, variables), loop.parts[1]
        if loop.name in ("all", "exists"):
            return _decide(loop.name == "exists", (partial(self._flag, body, each) for each in rounds))
        if loop.name != "map" or len(loop.parts) == 3:
            rounds = (each for each in rounds if self._flag(body, each))
        if loop.name == "map":
            return [self.value(loop.parts[-1], each) for each in rounds]
        kept = [each[loop.variable] for each in rounds]
        return kept if loop.name == "filter" else len(kept) == 1

    def _rounds(self, loop: Loop, variables: Variables) -> Iterator[Variables]:
        entries = self.value(loop.parts[0], variables)
        if kind_of(entries) not in (Kind.LIST, Kind.RECORD):
            raise wrong_type(loop.parts[0].source, kind_of(entries), Kind.LIST)
        # CEL leaves the order of a record's keys open. Replay needs it fixed.
        for entry in sorted(entries, key=str) if isinstance(entries, dict) else entries:
            self._spend(1)
            yield {**variables, loop.variable: entry}

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise ExpressionError(ExpressionReason.TOO_MUCH_WORK(limit=f"{MAX_STEPS:,}"))


def _decide(decisive: bool, tests: Iterable[Callable[[], bool]]) -> bool:
    """One decisive answer outweighs an error on either side of it."""
    failure: ExpressionError | None = None
    for test in tests:
        try:
            if test() is decisive:
                return decisive
        except ExpressionError as error:
            failure = failure or error
    if failure:
        raise failure
    return not decisive


def _steps_to_read(value: object) -> int:
    if isinstance(value, str):
        return len(value) // _CHARACTERS_IN_A_STEP
    return len(value) if isinstance(value, list | tuple | dict) else 0


def _select(node: Select, record: Any) -> Any:
    if not isinstance(record, dict):
        found = kind_of(record).label
        raise ExpressionError(
            ExpressionReason.HAS_NO_FIELDS(source=node.parts[0].source, found=found, name=node.field)
        )
    if node.is_test:
        return node.field in record
    if node.field not in record:
        raise ExpressionError(ExpressionReason.NO_FIELD(name=node.field))
    return record[node.field]


def _record(call: Apply, keys: list[Any], values: list[Any]) -> dict[Any, Any]:
    for node, key in zip(call.parts[::2], keys, strict=True):
        if not isinstance(key, str | int):
            raise wrong_type(node.source, kind_of(key), Kind.TEXT)
    if len(set(keys)) < len(keys):
        raise ExpressionError(ExpressionReason.REPEATED_KEY(source=call.source))
    return dict(zip(keys, values, strict=True))


def _entry(call: Apply, holder: Any, key: Any) -> Any:
    kinds = [kind_of(holder), kind_of(key)]
    if kinds == [Kind.LIST, Kind.NUMBER]:
        if 0 <= key < len(holder) and key == int(key):
            return holder[int(key)]
    elif kinds[0] is not Kind.RECORD or kinds[1] not in (Kind.TEXT, Kind.NUMBER, Kind.FLAG):
        raise wrong_types(call.source, "[]", kinds)
    elif key in holder:
        return holder[key]
    raise ExpressionError(ExpressionReason.NO_ENTRY(source=call.source))
