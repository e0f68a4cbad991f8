"""Check an agent's arguments against the playbook, and turn them into values for the task's slots."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from turns.core.contracts.base import Value
from turns.core.contracts.menus import picks_in
from turns.core.engine.arguments import ArgumentError, check_argument
from turns.core.playbook.agent_tools import AgentTool, Binding
from turns.core.playbook.expressions import ExpressionError, exact
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.playbook.tools import Parameter
from turns.core.reasons.agents import AgentReason
from turns.core.reasons.general import GeneralReason


def checked_arguments(playbook: Playbook, tool: AgentTool, given: Mapping[str, Value]) -> dict[str, Value]:
    """Every argument that the agent may give, with None for those left out. Raises `ArgumentError`."""
    declared = playbook.tools[tool.name].arguments
    known = [*declared, *tool.extras]
    if unknown := [name for name in given if name not in known]:
        raise ArgumentError(AgentReason.UNKNOWN_ARGUMENT(name=unknown[0], names=", ".join(known)))
    arguments = {name: given.get(name) for name in known if name not in tool.generated}
    for name, value in arguments.items():
        is_left_to_warrant = name not in declared or (name in tool.computed and value is None)
        # A slot reads other spellings of its value, and the step checks the argument after that.
        fills_a_slot = name in tool.bindings and value is not None
        if not (is_left_to_warrant or fills_a_slot):
            arguments[name] = check_argument(name, declared[name], _declared_fields(declared[name], value))
    return arguments


def slot_values(
    playbook: Playbook, tool: AgentTool, arguments: Mapping[str, Value], today: date
) -> dict[str, Value]:
    """Canonical values by slot, with None for a slot that the call leaves empty. Raises `ArgumentError`."""
    raw: dict[str, Value] = {}
    extras = {name: Binding(name) for name in tool.extras if arguments[name] is not None}
    for argument, binding in (tool.bindings | extras).items():
        if binding.field is None:
            raw[binding.slot] = arguments[argument]
        else:
            fields = raw.setdefault(binding.slot, {})
            assert isinstance(fields, dict)
            fields[binding.field] = arguments[argument]
    values: dict[str, Value] = {}
    for name, value in raw.items():
        slot = playbook.slots[name]
        try:
            values[name] = None if value is None else parse_value(slot, value, playbook, today)
        except BadValue as bad:
            raise ArgumentError(GeneralReason.ABOUT(subject=slot.label, why=bad)) from None
    return {name: _paired(playbook, name, values) for name in values}


def comparable(value: Value) -> Value:
    """The same for 25, 25.0 and "25.00", at any depth."""
    if isinstance(value, dict):
        return {name: comparable(each) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return [comparable(each) for each in value]
    # A leading zero marks an id, which 123 must not equal.
    if not (isinstance(value, str) and value[:1] == "0" and value[1:2].isdigit()):
        with suppress(ExpressionError):
            return (
                str(exact(value).normalize())
                if len(str(value)) < 20 and "e" not in str(value).lower()
                else value
            )
    return value


def _declared_fields(parameter: Parameter, value: Value) -> Value:
    """Other fields are dropped, because no gate would judge them and no summary show them."""
    if parameter.entry and isinstance(value, list):
        return [_declared_fields(parameter.entry, each) for each in value]
    if parameter.fields and isinstance(value, dict):
        return {name: _declared_fields(field, value.get(name)) for name, field in parameter.fields.items()}
    return value


def _paired(playbook: Playbook, name: str, values: Mapping[str, Value]) -> Value:
    """With a pick for each entry of another pick, the two lists are in the same order."""
    slot = playbook.slots[name]
    if not slot.for_each or values[name] is None:
        return values[name]
    picks, entries = picks_in(values[name]), picks_in(values.get(slot.for_each))
    if len(picks) != len(entries):
        entries_label = playbook.slots[slot.for_each].label
        raise ArgumentError(AgentReason.ONE_FOR_EACH(slot=slot.label, entries=entries_label))
    return [pick | {"for": entry} for pick, entry in zip(picks, entries, strict=True)]
