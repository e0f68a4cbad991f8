"""Evaluate a tool call's arguments and check their types and ranges."""

from dataclasses import replace
from datetime import date

from turns.core.contracts.base import Value
from turns.core.engine.names import NUMERIC, Names, ResolvedValue
from turns.core.playbook.expressions import ExpressionError, exact
from turns.core.playbook.steps import Call
from turns.core.playbook.tools import Parameter
from turns.core.reasons.stops import StopReason

MAX_ENTRIES = 500


class ArgumentError(ExpressionError):
    pass


def arguments_for(names: Names, tool: str, step: Call) -> dict[str, ResolvedValue]:
    arguments = {}
    for name, parameter in names.playbook.tools[tool].arguments.items():
        known = names.evaluate(step.given.get(name, name))
        value = parameter.converted(known.value, names.typed)
        arguments[name] = replace(known, value=check_argument(name, parameter, value))
    return arguments


def check_argument(name: str, parameter: Parameter, value: Value) -> Value:
    if value is None:
        if parameter.optional:
            return None
        raise ArgumentError(StopReason.ARGUMENT_MISSING(name=name))
    if entry := parameter.entry:
        _check_list(name, entry, value)
    elif parameter.fields:
        _check_record(name, parameter.fields, value)
    else:
        _check_plain(name, parameter, value)
    return value


def _check_list(name: str, entry: Parameter, value: Value) -> None:
    if not isinstance(value, list) or len(value) > MAX_ENTRIES:
        raise ArgumentError(StopReason.NOT_A_LIST(source=name, limit=MAX_ENTRIES))
    for index, each in enumerate(value):
        _check_part(f"{name}[{index}]", entry, each)


def _check_record(name: str, fields: dict[str, Parameter], value: Value) -> None:
    if not isinstance(value, dict) or not set(value) <= set(fields):
        raise ArgumentError(StopReason.ARGUMENT_NOT_A_RECORD(name=name, fields=", ".join(fields)))
    for field, parameter in fields.items():
        _check_part(f"{name}.{field}", parameter, value.get(field))


def _check_part(name: str, parameter: Parameter, value: Value) -> None:
    """Only a whole argument may be a list or a record of no stated shape."""
    is_text = parameter.type == "text" and not (parameter.entry or parameter.fields)
    if is_text and not isinstance(value, str | None):
        raise ArgumentError(StopReason.ARGUMENT_NOT_TEXT(name=name))
    check_argument(name, parameter, value)


def _check_plain(name: str, parameter: Parameter, value: Value) -> None:
    if parameter.type == "date" and not _is_date(value):
        raise ArgumentError(StopReason.ARGUMENT_NOT_A_DATE(name=name))
    if parameter.type == "flag" and not isinstance(value, bool):
        raise ArgumentError(StopReason.ARGUMENT_NOT_BOOLEAN(name=name))
    if parameter.options and value not in parameter.options:
        raise ArgumentError(
            StopReason.ARGUMENT_NOT_AN_OPTION(name=name, options=", ".join(parameter.options))
        )
    if parameter.type in NUMERIC:
        _check_range(name, parameter, value)


def _is_date(value: Value) -> bool:
    try:
        return date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False


def _check_range(name: str, parameter: Parameter, value: Value) -> None:
    try:
        number = exact(value)
    except ExpressionError:
        raise ArgumentError(StopReason.ARGUMENT_NOT_A_NUMBER(name=name)) from None
    if parameter.min is not None and number < parameter.min:
        raise ArgumentError(StopReason.ARGUMENT_BELOW_MINIMUM(name=name, limit=parameter.min))
    if parameter.max is not None and number > parameter.max:
        raise ArgumentError(StopReason.ARGUMENT_ABOVE_MAXIMUM(name=name, limit=parameter.max))
