"""Type-check each expression and placeholder, as far as the playbook says what its names hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in
from turns.core.lint.uses import Formula, Template
from turns.core.playbook.built_in_names import ARGUMENTS, EACH, EARLIER_WRITES, REPAIRED, RUNNING_TOTAL, THIS
from turns.core.playbook.cel.checker import field_type
from turns.core.playbook.cel.values import (
    ANY,
    FLAG,
    JSON,
    NUMBER,
    RECORD,
    TEXT,
    TIMESTAMP,
    Kind,
    Type,
    list_of,
    wrong_type,
)
from turns.core.playbook.errors import KeyPath, Problem, quoted
from turns.core.playbook.expressions import FUNCTIONS, ExpressionError, compile_expression
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.shapes import shape_type
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Call, Change, Generate, Lookup, Step, tool_of
from turns.core.playbook.tools import Tool
from turns.core.reasons.expressions import ExpressionReason
from turns.core.reasons.lint import LintFix, LintReason

TypeOf = Callable[[str], Type]

_BUILT_IN = {
    "today": TEXT,
    "now": TIMESTAMP,
    "conversation": TEXT,
    "declined": list_of(TEXT),
    "described": FLAG,
    "shared": list_of(JSON),
    RUNNING_TOTAL: NUMBER,
    REPAIRED: JSON,
    ARGUMENTS: JSON,
}
_DECLARED = {
    **dict.fromkeys(("text", "id", "email", "phone", "date", "time", "place"), TEXT),
    **dict.fromkeys(("money", "number"), NUMBER),
    **dict.fromkeys(("address", "name"), RECORD),
}
_CONDITION = (Kind.FLAG,)
_AMOUNT = (Kind.NUMBER, Kind.TEXT)
_ENTRIES = (Kind.LIST, Kind.RECORD)
_MOMENT = (Kind.TEXT, Kind.TIMESTAMP)
_WANTED_FOR_TYPE = {"flag": _CONDITION, "money": _AMOUNT, "number": _AMOUNT, "date": _MOMENT, "time": _MOMENT}
_WANTED_FOR_KEY = {"when": _CONDITION, "require": _CONDITION, "amount": _AMOUNT}
_MAX_CHAIN = 50


def type_problems(names: Namespace) -> Iterator[Problem]:
    playbook, types = names.playbook, _Types(names)
    for name, tool in playbook.tools.items():
        yield from _tool_problems(("tools", name), tool)
    for name, fact in playbook.facts.items():
        if fact.value:
            wanted = _ENTRIES if fact.show else _WANTED_FOR_TYPE.get(fact.type, ())
            yield from types.problems(Formula(("facts", name, "value"), fact.value), types.of, wanted)
        if fact.show:
            shown = _with({THIS: types.entry_of(name, types.of)}, types.of)
            yield from _placeholder_problems([Template(("facts", name, "show"), fact.show)], shown)
    for name, slot in playbook.slots.items():
        yield from _slot_problems(name, slot, types)
    for place, step in uses.written_steps(playbook):
        yield from _step_problems(place, step, types)


class _Types:
    def __init__(self, names: Namespace) -> None:
        self.playbook = names.playbook
        self._tools = {name: _result_type(tool) for name, tool in self.playbook.tools.items()}
        self._known = self._results(step for _, step in uses.written_steps(self.playbook))
        self._tasks: dict[str, dict[str, Type]] = {}
        self._chain = 0

    def of(self, name: str) -> Type:
        if name not in self._known and self._chain < _MAX_CHAIN:
            self._known[name] = ANY  # for a circular definition, which is reported elsewhere
            self._chain += 1
            self._known[name] = self._declared(name)
            self._chain -= 1
        return self._known.get(name, ANY)

    def in_task(self, task: str) -> TypeOf:
        """Two tasks may give one name to the results of different tools."""
        if task not in self._tasks:
            self._tasks[task] = self._results(step for _, step in uses.planned_steps(self.playbook, task))
        return _with(self._tasks[task], self.of)

    def entry_of(self, source: str | None, type_of: TypeOf) -> Type:
        found = self._infer(source, type_of)
        is_one_pick = source in self.playbook.slots and found.kind is not Kind.LIST
        return found if is_one_pick else found.each

    def problems(self, formula: Formula, type_of: TypeOf, wanted: tuple[Kind, ...]) -> Iterator[Problem]:
        # A slot that holds one value counts as a list of one.
        is_slot_as_list = wanted == _ENTRIES and formula.source in self.playbook.slots
        return _problems(formula, type_of, () if is_slot_as_list else wanted, self.playbook.timezone)

    def _infer(self, source: str | None, type_of: TypeOf) -> Type:
        # The names come first, so that the stack grows with the chain of facts and not with their trees too.
        known = {name: type_of(name) for name in names_in(source)}
        with suppress(ExpressionError):
            return compile_expression(source or "").check(known.__getitem__, self.playbook.timezone)
        return ANY

    def _declared(self, name: str) -> Type:
        if slot := self.playbook.slots.get(name):
            return self._slot_type(slot)
        if fact := self.playbook.facts.get(name):
            is_inferred = fact.value and fact.type == "text"
            return self._infer(fact.value, self.of) if is_inferred else _DECLARED.get(fact.type, ANY)
        if name in self.playbook.permissions:
            return FLAG
        return self._earlier_writes() if name == EARLIER_WRITES else _BUILT_IN.get(name, ANY)

    def _earlier_writes(self) -> Type:
        """A misspelt tool would never be found, and so a gate against a second payment would always pass."""
        writes = tuple(name for name, tool in self.playbook.tools.items() if tool.effect == "write")
        return list_of(Type(Kind.RECORD, fields={"tool": Type(Kind.TEXT, options=writes), "amount": NUMBER}))

    def _slot_type(self, slot: Slot) -> Type:
        if slot.type == "choice":
            return Type(Kind.TEXT, options=tuple(slot.options))
        if slot.type == "records":
            return list_of(Type(Kind.RECORD, fields={n: self._slot_type(f) for n, f in slot.fields.items()}))
        if slot.type != "pick":
            return _DECLARED.get(slot.type, ANY)
        entry = self.entry_of(slot.source, self.of)
        return list_of(entry) if slot.many or slot.for_each else entry

    def _results(self, steps: Iterable[Step]) -> dict[str, Type]:
        origins: dict[str, set[tuple[str, bool]]] = {}
        for step in steps:
            if isinstance(step, Call | Generate) and step.result:
                is_repeated = isinstance(step, Lookup) and bool(step.for_each)
                origins.setdefault(step.result, set()).add((tool_of(step), is_repeated))
        results = dict.fromkeys(origins, JSON)
        for name, ((tool, is_repeated), *others) in origins.items():
            if not others and tool in self._tools:
                results[name] = list_of(self._tools[tool]) if is_repeated else self._tools[tool]
        return results


def _with(own: Mapping[str, Type], others: TypeOf) -> TypeOf:
    return lambda name: own.get(name) or others(name)


def _result_type(tool: Tool) -> Type:
    if tool.returns != "any" or not tool.http.keep:
        return shape_type(tool.returns)
    kept = (*tool.http.keep, *((tool.http.lookup and tool.http.lookup.keep) or ()))
    return Type(Kind.RECORD, fields=dict.fromkeys(kept, JSON))


def _tool_problems(place: KeyPath, tool: Tool) -> Iterator[Problem]:
    if tool.http.keep and isinstance(tool.returns, dict):
        for name in (name for name in tool.returns if name not in tool.http.keep):
            what = LintReason.FIELD_NOT_KEPT(name=name)
            yield Problem((*place, "returns", name), what, LintFix.DESCRIBE_KEPT())
    type_of = _with({"status": NUMBER, "key": TEXT, "headers": Type(Kind.RECORD, TEXT)}, lambda _: JSON)
    for formula in uses.tool_formulas(place, tool):
        is_condition = formula.place[-2:] in (("success", "when"), ("failure", "when"), ("http", "replayed"))
        yield from _problems(formula, type_of, _CONDITION if is_condition else (), None)


def _slot_problems(name: str, slot: Slot, types: _Types) -> Iterator[Problem]:
    place = ("slots", name)
    type_of = _with({EACH: types.entry_of(slot.for_each, types.of)}, types.of)
    if slot.shorthand and slot.shorthand.means:
        yield from types.problems(Formula((*place, "shorthand", "means"), slot.shorthand.means), type_of, ())
    if slot.source:
        yield from types.problems(Formula((*place, "from"), slot.source), type_of, _ENTRIES)
    type_of = _with({THIS: types.entry_of(slot.source, type_of)}, type_of)
    for formula in uses.option_formulas(place, slot):
        yield from types.problems(formula, type_of, _CONDITION)
    templates = (*uses.option_templates(place, slot), *uses.topic_templates(types.playbook, name))
    yield from _placeholder_problems(templates, type_of)


def _step_problems(place: KeyPath, step: Step, types: _Types) -> Iterator[Problem]:
    type_of = types.in_task(str(place[1])) if place[0] == "tasks" else types.of
    if isinstance(step, Lookup) and step.for_each:
        type_of = _with({EACH: types.entry_of(step.for_each, type_of)}, type_of)
    wanted_at = partial(_wanted, types.playbook.tools.get(tool_of(step)), step)
    for formula in uses.step_formulas(place, step):
        yield from types.problems(formula, type_of, wanted_at(formula.place[len(place) :]))
    yield from _placeholder_problems(uses.step_templates(place, step), type_of)


def _wanted(tool: Tool | None, step: Step, keys: KeyPath) -> tuple[Kind, ...]:
    if keys[0] == "shares":
        return ()
    if keys[0] != "with":
        return _ENTRIES if keys == ("for_each",) else _WANTED_FOR_KEY.get(str(keys[-1]), ())
    parameter = tool.arguments.get(str(keys[1])) if tool and isinstance(step, Lookup | Change) else None
    if parameter and (parameter.entry or parameter.fields):
        return (Kind.LIST if parameter.entry else Kind.RECORD,)
    return _WANTED_FOR_TYPE.get(parameter.type, ()) if parameter else ()


def _problems(
    formula: Formula, type_of: TypeOf, wanted: tuple[Kind, ...], zone: str | None
) -> Iterator[Problem]:
    try:
        expression = compile_expression(formula.source)
    except ExpressionError:
        return  # reported with the references, as an unknown function is
    if not set(expression.functions) <= set(FUNCTIONS):
        return
    try:
        found = expression.check({name: type_of(name) for name in expression.names}.__getitem__, zone).kind
    except ExpressionError as error:
        what = LintReason.BAD_EXPRESSION(source=quoted(formula.source), why=error)
        yield Problem(formula.place, what, _fix_for(error))
        return
    if wanted and found not in (*wanted, Kind.ANY, Kind.NULL):
        fix = LintFix.COMPARE() if wanted == _CONDITION else LintFix.CONVERT()
        yield Problem(formula.place, str(wrong_type(formula.source, found, wanted[0])), fix)


def _fix_for(error: ExpressionError) -> str:
    match getattr(str(error), "template", None):
        case ExpressionReason.UNDECLARED_FIELD | ExpressionReason.HAS_NO_FIELDS:
            return LintFix.CHECK_FIELD()
        case ExpressionReason.WRONG_TYPES | ExpressionReason.NEVER_EQUAL | ExpressionReason.NOT_YET_A_TIME:
            return LintFix.CONVERT()
        case ExpressionReason.WRONG_TYPE:
            return LintFix.COMPARE()
    return LintFix.SEE_FUNCTIONS()


def _placeholder_problems(templates: Iterable[Template], type_of: TypeOf) -> Iterator[Problem]:
    for template in templates:
        for path in placeholders(template.source):
            name, *fields = path.split(".")
            found = type_of(name)
            try:
                for field in fields:
                    found, name = field_type(found, name, field), f"{name}.{field}"
            except ExpressionError as error:
                is_record = found.kind is Kind.RECORD
                fix = LintFix.CHECK_FIELD() if is_record else LintFix.WRITE_PLACEHOLDER(name=name)
                yield Problem(template.place, str(error), fix)
