"""Reduce a JSON Schema to what a tool can say: an argument's type, or the shape of a result."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from turns.core.playbook.expressions import ExpressionError, exact
from turns.core.playbook.openapi.description import Description, Json, is_set, listed, mapping
from turns.core.playbook.shapes import ANY_KEY

# A shape loses its deepest level until it fits, and what is cut off becomes `any`.
MAX_SHAPE_DEPTH = 6
MAX_SHAPE_FIELDS = 150
_MAX_ARGUMENT_DEPTH = 3
_MAX_OPTIONS = 50
_MAX_COMPOSITION = 30
_SCALARS = {"string": "text", "integer": "number", "number": "number", "boolean": "flag"}
_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")


@dataclass
class Schema:
    """A schema with `allOf`, `oneOf` and `anyOf` folded in. Its parts are still unresolved."""

    kinds: set[str] = field(default_factory=set)  # text, number, flag, list, record or null; none if unknown
    properties: dict[str, Any] = field(default_factory=dict)
    required: set[str] = field(default_factory=set)
    keywords: Json = field(default_factory=dict)

    @property
    def kind(self) -> str:
        kinds = self.kinds - {"null"}
        return next(iter(kinds)) if len(kinds) == 1 else "any"


class Schemas:
    def __init__(self, description: Description) -> None:
        self._description = description
        self._folded: dict[int, tuple[Json, Schema]] = {}  # the node is kept, so that its id is not reused
        self._shapes: dict[tuple[int, int], tuple[JsonValue, int]] = {}

    def read(self, value: object, depth: int = 0) -> Schema:
        # In 3.1 a reference may stand beside fields of the schema's own.
        node = mapping(value) if "properties" in mapping(value) else self._description.resolve(value)
        if not node or depth > _MAX_COMPOSITION:
            return Schema()
        if id(node) not in self._folded:
            self._folded[id(node)] = node, Schema()  # for a schema that is composed of itself
            self._folded[id(node)] = node, self._fold(node, depth)
        return self._folded[id(node)][1]

    def shape(self, value: object) -> JsonValue:
        shapes = (self._shape(self.read(value), depth) for depth in range(MAX_SHAPE_DEPTH, 0, -1))
        return next((shape for shape, count in shapes if count <= MAX_SHAPE_FIELDS), "any")

    def inputs(self, schema: Schema) -> dict[str, Schema]:
        """The properties that a request may set."""
        properties = {name: self.read(part) for name, part in schema.properties.items()}
        return {name: part for name, part in properties.items() if not is_set(part.keywords.get("readOnly"))}

    def parameter(self, schema: Schema, *, required: bool, depth: int = _MAX_ARGUMENT_DEPTH) -> Json:
        """A record whose fields a playbook cannot name is passed on unchecked."""
        optional = {} if required else {"optional": True}
        if schema.kind == "list":
            entry = self.read(schema.keywords.get("items"))
            if entry.kind in _SCALARS.values():
                return _scalar(entry) | {"many": True} | optional
            fields = self._fields(entry, depth)
            return ({"entries": fields} if fields else {}) | optional
        fields = self._fields(schema, depth)
        return ({"fields": fields} if fields else _scalar(schema)) | optional

    def _fields(self, schema: Schema, depth: int) -> Json:
        inputs = self.inputs(schema) if schema.kind == "record" and depth > 1 else {}
        if not all(map(_NAME.fullmatch, inputs)):
            return {}
        return {
            name: self.parameter(part, required=name in schema.required, depth=depth - 1)
            for name, part in inputs.items()
        }

    def _fold(self, node: Json, depth: int) -> Schema:
        properties = {str(name): part for name, part in mapping(node.get("properties")).items()}
        schema = Schema(_kinds_of(node), properties, set(map(str, listed(node.get("required")))), dict(node))
        referred = [{"$ref": node["$ref"]}] if "$ref" in node else []
        parts = [self.read(part, depth + 1) for part in (*referred, *listed(node.get("allOf")))]
        for key in ("oneOf", "anyOf"):
            parts.append(_either([self.read(part, depth + 1) for part in listed(node.get(key))]))
        for part in parts:
            schema.kinds = schema.kinds or part.kinds
            schema.properties |= {
                n: _both(schema.properties.get(n), each) for n, each in part.properties.items()
            }
            schema.required |= part.required
            items = _both(schema.keywords.get("items"), part.keywords.get("items"))
            schema.keywords = part.keywords | schema.keywords | {"items": items}
        return schema

    def _shape(self, schema: Schema, depth: int) -> tuple[JsonValue, int]:
        """With the number of its fields. The depth also ends a schema that contains itself."""
        if schema.kind in _SCALARS.values():
            return schema.kind, 0
        if not depth or schema.kind == "any":
            return "any", 0
        if (id(schema), depth) not in self._shapes:
            self._shapes[id(schema), depth] = self._compound(schema, depth - 1)
        return self._shapes[id(schema), depth]

    def _compound(self, schema: Schema, depth: int) -> tuple[JsonValue, int]:
        if schema.kind == "list":
            entry, count = self._shape(self.read(schema.keywords.get("items")), depth)
            return [entry], count
        if not schema.properties or ANY_KEY in schema.properties:
            entry, count = self._shape(self.read(schema.keywords.get("additionalProperties")), depth)
            return {ANY_KEY: "any" if schema.properties else entry}, count + 1
        fields = {name: self._shape(self.read(part), depth) for name, part in schema.properties.items()}
        return {name: shape for name, (shape, _) in fields.items()}, sum(1 + n for _, n in fields.values())


def _kinds_of(node: Json) -> set[str]:
    names = {"array": "list", "object": "record", **_SCALARS}
    types = listed(node.get("type")) or ([node["type"]] if node.get("type") else [])
    kinds = {names.get(str(name), "null") for name in types}
    return kinds or {kind for key, kind in (("properties", "record"), ("items", "list")) if key in node}


def _both(first: object, second: object) -> object:
    return {"allOf": [first, second]} if first and second and first is not second else first or second


def _either(alternatives: list[Schema]) -> Schema:
    """What holds whichever alternative applies. A field that they describe differently is of any type."""
    alternatives = [each for each in alternatives if each.kinds != {"null"}]
    if len(alternatives) <= 1:
        return next(iter(alternatives), Schema())
    properties: dict[str, Any] = {}
    for name, part in (entry for each in alternatives for entry in each.properties.items()):
        properties[name] = {"anyOf": [*mapping(properties.get(name)).get("anyOf", ()), part]}
    kinds = {each.kind for each in alternatives}
    return Schema(kinds, properties, set.intersection(*(each.required for each in alternatives)))


def _scalar(schema: Schema) -> Json:
    if schema.kind == "number":
        bounds = {
            "min": _number(schema.keywords.get("minimum")),
            "max": _number(schema.keywords.get("maximum")),
        }
        return {"type": "number"} | {key: f"{bound:f}" for key, bound in bounds.items() if bound is not None}
    if schema.kind == "flag":
        return {"type": "flag"}
    options = [each for each in listed(schema.keywords.get("enum")) if each is not None]
    are_plain = all(isinstance(each, str) and each and each == each.strip() for each in options)
    return (
        {"options": options}
        if schema.kind == "text" and are_plain and 0 < len(options) <= _MAX_OPTIONS
        else {}
    )


def _number(value: object) -> Decimal | None:
    try:
        number = exact(value)
    except ExpressionError:
        return None
    return number if abs(number.adjusted()) < 20 else None
