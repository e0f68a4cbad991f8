"""Walks a record's JSON beside its type, and applies the upgrade of each type that it meets."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from turns.core.contracts.inputs import RetryStep, WriteStart
from turns.core.contracts.state import Approval, Confirmation, Request

Upgrades = Mapping[object, Callable[[Any], Any]]

# Inputs cannot import the state's types, so they declare these records as plain JSON.
_UNTYPED_FIELDS: dict[type[BaseModel], dict[str, object]] = {
    RetryStep: {"closed": Request},
    WriteStart: {"approval": Approval, "confirmation": Confirmation},
}


def apply_upgrades(shape: Any, data: Any, upgrades: Upgrades) -> Any:
    """Data that does not fit its type is left as it is, for validation to report."""
    if data is None:
        return None
    if shape in upgrades and (not _is_model(shape) or isinstance(data, dict)):
        data = upgrades[shape](data)
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return apply_upgrades(arguments[0], data, upgrades)
    if origin in (Union, UnionType):
        member = next((each for each in arguments if _fits(each, data)), None)
        return apply_upgrades(member, data, upgrades)
    if origin is tuple and arguments[-1] is Ellipsis and isinstance(data, list):
        return [apply_upgrades(arguments[0], item, upgrades) for item in data]
    if origin is dict and isinstance(data, dict):
        return {key: apply_upgrades(arguments[1], item, upgrades) for key, item in data.items()}
    if _is_model(shape) and isinstance(data, dict):
        fields = _fields(shape)
        return {name: apply_upgrades(fields.get(name), item, upgrades) for name, item in data.items()}
    return data


def _fits(shape: Any, data: Any) -> bool:
    """Whether a union's member is the one that the data holds. Records differ by their literal fields."""
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return _fits(arguments[0], data)
    if origin in (Union, UnionType):
        return any(_fits(each, data) for each in arguments)
    if _is_model(shape):
        return isinstance(data, dict) and all(
            data[name] in tags for name, tags in _tags(shape) if name in data
        )
    return isinstance(
        data, list if origin is tuple else dict if origin is dict else str if shape is str else ()
    )


def _is_model(shape: object) -> bool:
    return get_origin(shape) is None and isinstance(shape, type) and issubclass(shape, BaseModel)


def _tags(model: type[BaseModel]) -> Iterator[tuple[str, tuple[object, ...]]]:
    return ((name, get_args(shape)) for name, shape in _fields(model).items() if get_origin(shape) is Literal)


@cache
def _fields(model: type[BaseModel]) -> dict[str, object]:
    hints = get_type_hints(model, include_extras=True)
    return {name: hints[name] for name in model.model_fields} | _UNTYPED_FIELDS.get(model, {})
