"""Evaluate a tool call's arguments and check their ranges."""

from turns.core.contracts.base import Value
from turns.core.engine.names import NUMERIC, Names, ResolvedValue
from turns.core.playbook.expressions import ExpressionError, exact
from turns.core.playbook.steps import Call
from turns.core.playbook.tools import Parameter
from turns.core.reasons.stops import StopReason


class ArgumentError(ExpressionError):
    pass


def arguments_for(names: Names, tool: str, step: Call) -> dict[str, ResolvedValue]:
    arguments = {}
    for name, parameter in names.playbook.tools[tool].arguments.items():
        known = names.evaluate(
            step.given.get(name, name), parameter.type if parameter.type in NUMERIC else "text"
        )
        check_argument(name, parameter, known.value)
        arguments[name] = known
    return arguments


def check_argument(name: str, parameter: Parameter, value: Value) -> Value:
    if value is None:
        if parameter.optional:
            return None
        raise ArgumentError(StopReason.ARGUMENT_MISSING(name=name))
    if parameter.type == "flag" and not isinstance(value, bool):
        raise ArgumentError(StopReason.ARGUMENT_NOT_BOOLEAN(name=name))
    if parameter.options and value not in parameter.options:
        raise ArgumentError(
            StopReason.ARGUMENT_NOT_AN_OPTION(name=name, options=", ".join(parameter.options))
        )
    if parameter.type in NUMERIC:
        _check_range(name, parameter, value)
    return value


def _check_range(name: str, parameter: Parameter, value: Value) -> None:
    try:
        number = exact(value)
    except ExpressionError:
        raise ArgumentError(StopReason.ARGUMENT_NOT_A_NUMBER(name=name)) from None
    if parameter.min is not None and number < parameter.min:
        raise ArgumentError(StopReason.ARGUMENT_BELOW_MINIMUM(name=name, limit=parameter.min))
    if parameter.max is not None and number > parameter.max:
        raise ArgumentError(StopReason.ARGUMENT_ABOVE_MAXIMUM(name=name, limit=parameter.max))
