"""The shape of a tool's result, as its `returns` key gives it."""

from typing import Annotated

from pydantic import AfterValidator, JsonValue

from turns.core.playbook.cel.values import FLAG, JSON, NUMBER, TEXT, Kind, Type, list_of
from turns.core.playbook.errors import quoted
from turns.core.reasons.lint import LintReason

ANY_KEY = "*"
_SCALARS = {"text": TEXT, "number": NUMBER, "flag": FLAG, "any": JSON}


def shape_type(shape: JsonValue, path: str = "returns") -> Type:
    match shape:
        case str() if shape in _SCALARS:
            return _SCALARS[shape]
        case [entry]:
            return list_of(shape_type(entry, path))
        case dict() if list(shape) == [ANY_KEY]:
            return Type(Kind.RECORD, shape_type(shape[ANY_KEY], f"{path}.{ANY_KEY}"))
        case dict() if shape and ANY_KEY not in shape:
            fields = {name: shape_type(part, f"{path}.{name}") for name, part in shape.items()}
            return Type(Kind.RECORD, fields=fields)
    raise ValueError(LintReason.NOT_A_SHAPE(path=quoted(path)))


def _checked(shape: JsonValue) -> JsonValue:
    shape_type(shape)
    return shape


Shape = Annotated[JsonValue, AfterValidator(_checked)]
