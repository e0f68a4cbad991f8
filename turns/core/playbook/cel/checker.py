"""Work out an expression's type at load, and refuse what would fail or could never hold."""

from collections.abc import Callable, Mapping
from datetime import timedelta

from turns.core.playbook.cel.evaluator import evaluate
from turns.core.playbook.cel.functions import CLOCK_FUNCTIONS, overloads_for, read_pattern
from turns.core.playbook.cel.syntax import Apply, Constant, Loop, Node, Select, Variable, paths_read
from turns.core.playbook.cel.times import read_zone
from turns.core.playbook.cel.values import (
    ANY,
    FLAG,
    JSON,
    RECORD,
    TEXT,
    ExpressionError,
    Kind,
    Type,
    common_type,
    kind_of,
    list_of,
    wrong_type,
    wrong_types,
)
from turns.core.reasons.expressions import ExpressionReason

_MAX_LISTED = 30
_TIMES = (Kind.TIMESTAMP, Kind.DURATION)
_LOCAL_TIMES = frozenset({"now", "today"})


def field_type(record: Type, source: str, name: str) -> Type:
    if record.kind not in (Kind.RECORD, Kind.ANY):
        raise ExpressionError(
            ExpressionReason.HAS_NO_FIELDS(source=source, found=record.kind.label, name=name)
        )
    if record.fields is None:
        return record.each
    if name not in record.fields:
        fields = ", ".join(list(record.fields)[:_MAX_LISTED])
        raise ExpressionError(ExpressionReason.UNDECLARED_FIELD(source=source, name=name, fields=fields))
    return record.fields[name]


class Checker:
    """`type_of` gives the type of each name, and `ANY` for one of which nothing is known."""

    def __init__(self, type_of: Callable[[str], Type], zone: str | None) -> None:
        self.type_of = type_of
        self.zone = zone

    def check(self, node: Node, bound: Mapping[str, Type]) -> Type:
        if isinstance(node, Constant):
            return Type(kind_of(node.value))
        if isinstance(node, Variable):
            return bound.get(node.name) or self.type_of(node.name)
        if isinstance(node, Select):
            field = field_type(self.check(node.parts[0], bound), node.parts[0].source, node.field)
            return FLAG if node.is_test else field
        if isinstance(node, Loop):
            return self._loop(node, bound)
        assert isinstance(node, Apply)
        types = [self.check(part, bound) for part in node.parts]
        return _operator(node, types) or self._call(node, types)

    def _loop(self, loop: Loop, bound: Mapping[str, Type]) -> Type:
        entries = self.check(loop.parts[0], bound)
        if entries.kind not in (Kind.LIST, Kind.RECORD, Kind.ANY):
            raise wrong_type(loop.parts[0].source, entries.kind, Kind.LIST)
        entry = TEXT if entries.kind is Kind.RECORD else entries.each
        bodies = [self.check(body, {**bound, loop.variable: entry}) for body in loop.parts[1:]]
        if loop.name != "map" or len(bodies) == 2:
            _require_flag(loop.parts[1], bodies[0])
        return {"map": list_of(bodies[-1]), "filter": list_of(entry)}.get(loop.name, FLAG)

    def _call(self, call: Apply, types: list[Type]) -> Type:
        kinds = [each.kind for each in types]
        if call.name in ("+", "-") and kinds == [Kind.ANY, Kind.ANY]:
            raise ExpressionError(ExpressionReason.OPERANDS_UNKNOWN(source=call.source))
        overloads = overloads_for(call, kinds)
        for index in (index for index, each in enumerate(types) if each is JSON):
            if not (overloads := [each for each in overloads if each.takes[index].kind not in _TIMES]):
                raise ExpressionError(ExpressionReason.NOT_YET_A_TIME(source=call.parts[index].source))
        if call.name in ("sum", "join") and types[0].each.kind in (Kind.LIST, Kind.RECORD):
            raise ExpressionError(
                ExpressionReason.FAILED(source=call.source, why=ExpressionReason.MIXED_LIST())
            )
        if call.name in CLOCK_FUNCTIONS and kinds == [Kind.TIMESTAMP] and self._is_local(call):
            raise ExpressionError(ExpressionReason.ZONE_LEFT_OUT(source=call.source, name=call.name))
        self._check_constants(call)
        return common_type([each.gives(*types) if callable(each.gives) else each.gives for each in overloads])

    def _is_local(self, call: Apply) -> bool:
        """Whether the call reads the customer's own day or hour, in a zone that differs from UTC."""
        is_utc = read_zone(self.zone or "UTC").utcoffset(None) == timedelta()
        return not is_utc and not _LOCAL_TIMES.isdisjoint(paths_read(call))

    def _check_constants(self, call: Apply) -> None:
        if all(isinstance(part, Constant) for part in call.parts):
            evaluate(call, {}, self.zone)
        elif isinstance(last := call.parts[-1], Constant) and isinstance(last.value, str):
            if call.name == "matches":
                read_pattern(last.value)
            elif call.name in CLOCK_FUNCTIONS:
                read_zone(last.value)


def _operator(call: Apply, types: list[Type]) -> Type | None:
    """The type, for an operator that takes values of any kind."""
    match call.name:
        case "&&" | "||":
            for part, found in zip(call.parts, types, strict=True):
                _require_flag(part, found)
        case "==" | "!=":
            _require_comparable(call, call.parts[0], types[0], call.parts[1], types[1])
        case "in":
            _check_membership(call, *types)
        case "?:":
            _require_flag(call.parts[0], types[0])
            return common_type(types[1:])
        case "[,]":
            return list_of(common_type(types))
        case "{,}":
            return Type(Kind.RECORD, common_type(types[1::2])) if types else RECORD
        case "[]":
            return _entry_type(call, *types)
        case _:
            return None
    return FLAG


def _require_flag(node: Node, found: Type) -> None:
    if found.kind not in (Kind.FLAG, Kind.ANY):
        raise wrong_type(node.source, found.kind, Kind.FLAG)


def _require_comparable(call: Apply, left: Node, left_type: Type, right: Node, right_type: Type) -> None:
    if len({left_type.kind, right_type.kind} - {Kind.ANY, Kind.NULL}) > 1:
        raise ExpressionError(
            ExpressionReason.NEVER_EQUAL(
                source=call.source, left=left_type.kind.label, right=right_type.kind.label
            )
        )
    if JSON in (left_type, right_type) and (left_type.kind in _TIMES or right_type.kind in _TIMES):
        raise ExpressionError(
            ExpressionReason.NOT_YET_A_TIME(source=(left if left_type is JSON else right).source)
        )
    for node, options, other in ((left, left_type.options, right), (right, right_type.options, left)):
        if options and isinstance(other, Constant) and other.value not in (None, *options):
            listed = ", ".join(options[:_MAX_LISTED])
            raise ExpressionError(
                ExpressionReason.NOT_AN_OPTION(source=node.source, text=other.value, options=listed)
            )


def _check_membership(call: Apply, wanted: Type, holder: Type) -> None:
    if holder.kind not in (Kind.LIST, Kind.RECORD, Kind.ANY):
        raise wrong_types(call.source, "in", [wanted.kind, holder.kind])
    left, right = call.parts
    if holder.kind is Kind.LIST:
        is_written_out = isinstance(right, Apply) and right.name == "[,]"
        for entry in right.parts if is_written_out else (right,):
            _require_comparable(call, left, wanted, entry, holder.each)


def _entry_type(call: Apply, holder: Type, key: Type) -> Type:
    is_list = holder.kind is Kind.LIST and key.kind in (Kind.NUMBER, Kind.ANY)
    if not is_list and holder.kind not in (Kind.RECORD, Kind.ANY):
        raise wrong_types(call.source, "[]", [holder.kind, key.kind])
    if holder.fields is None:
        return holder.each
    index = call.parts[1]
    return field_type(holder, call.parts[0].source, str(index.value)) if isinstance(index, Constant) else ANY
