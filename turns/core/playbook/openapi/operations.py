"""One tool for each operation. Every method but GET is a write, and no write is assumed to deduplicate."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import count

from pydantic import ValidationError

from turns.core.playbook.built_in_names import BUILT_IN
from turns.core.playbook.cel.syntax import RESERVED
from turns.core.playbook.http import KEY
from turns.core.playbook.openapi.description import Description, Json, is_set, listed, mapping
from turns.core.playbook.openapi.schemas import Schema, Schemas
from turns.core.playbook.tools import Tool

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_JSON = re.compile(r"application/(?:[\w.-]+\+)?json|\*/\*|text/json")
_FORM = re.compile("application/x-www-form-urlencoded")
# An argument is filled from whatever has its name, so it must not be called after a built-in one.
_TAKEN = RESERVED | {KEY, *BUILT_IN}
# OpenAPI says to ignore parameters for these.
_IGNORED_HEADERS = ("accept", "content-type", "authorization")
_MAX_NAME = 60
_MAX_ABOUT = 200


class UnsupportedError(ValueError):
    """An operation that no tool can describe."""


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    details: Json
    shared_parameters: list[Json]

    @property
    def title(self) -> str:
        return one_line(f"{self.method} {self.path}")

    @property
    def keywords(self) -> list[str]:
        tags = map(str, listed(self.details.get("tags")))
        return [self.name, self.path, str(self.details.get("operationId", "")), *tags]


def operations_in(description: Description) -> Iterator[Operation]:
    names: set[str] = set()
    for path, reference in mapping(description.root.get("paths")).items():
        item = description.resolve(reference) if str(path).startswith("/") else {}
        for method in (method for method in item if method in _METHODS):
            details = mapping(item[method])
            name = name_for(str(details.get("operationId") or ""), f"{method} {path}", taken=names)
            names.add(name)
            yield Operation(name, method.upper(), path, details, listed(item.get("parameters")))


def name_for(*candidates: str, taken: Container[str] = ()) -> str:
    """The first text that has Latin letters, in snake case, with a number if that is taken."""
    plain = (unicodedata.normalize("NFKD", each).encode("ascii", "ignore").decode() for each in candidates)
    text = next((each for each in plain if re.search("[A-Za-z]", each)), "value")
    words = re.findall(
        r"[a-z0-9]+", re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text).lower()
    )
    name = re.sub("^(?=[0-9])", "n", "_".join(words))[:_MAX_NAME].rstrip("_")
    return next(each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in taken)


def one_line(text: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(text).split())))[:_MAX_ABOUT]


class ToolBuilder:
    def __init__(self, operation: Operation, description: Description, schemas: Schemas) -> None:
        self.operation = operation
        self.description = description
        self.schemas = schemas
        self.is_write = operation.method != "GET"
        self.arguments: Json = {}
        self.http: Json = {"method": operation.method, "path": operation.path}

    def build(self, connection: str) -> Json:
        if self.operation.method in ("HEAD", "OPTIONS", "TRACE"):
            raise UnsupportedError("a tool cannot use this method")
        self._add_parameters()
        if self.is_write:
            self._add_body()
        tool: Json = {"connection": connection, "effect": "write" if self.is_write else "read"}
        if about := one_line(self.operation.details.get("summary") or ""):
            tool["about"] = about
        if self.is_write:
            tool["deduplicates"] = False
        tool |= {"arguments": self.arguments, "returns": self._read_responses(), "http": self.http}
        try:
            Tool.model_validate(tool)
        except ValidationError as error:
            raise UnsupportedError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        return tool

    def _placeholder(self, name: str, schema: Schema, *, required: bool) -> str:
        argument = name_for(name, taken={*self.arguments, *_TAKEN})
        self.arguments[argument] = self.schemas.parameter(schema, required=required)
        return f"{{{argument}}}"

    def _add_parameters(self) -> None:
        given = (*self.operation.shared_parameters, *listed(self.operation.details.get("parameters")))
        parameters = {
            (str(each.get("in")), str(each.get("name"))): each
            for each in map(self.description.resolve, given)
        }
        in_path = {
            name: self._placeholder(
                name, self.schemas.read(parameters.get(("path", name), {}).get("schema")), required=True
            )
            for name in dict.fromkeys(re.findall(r"\{([^{}]*)\}", self.operation.path))
        }
        self.http["path"] = re.sub(r"\{([^{}]*)\}", lambda found: in_path[found[1]], self.operation.path)
        for (place, name), parameter in parameters.items():
            required, schema = is_set(parameter.get("required")), self.schemas.read(parameter.get("schema"))
            if place == "query":
                self.http.setdefault("query", {})[name] = self._placeholder(
                    name, _as_sent(parameter, schema), required=required
                )
            elif place == "header" and self.is_write and name.lower().endswith("idempotency-key"):
                self.http.setdefault("headers", {})[name] = f"{{{KEY}}}"
            elif place == "header" and required and name.lower() not in _IGNORED_HEADERS:
                self.http.setdefault("headers", {})[name] = self._placeholder(name, schema, required=True)
            elif place == "cookie" and required:
                raise UnsupportedError("it needs a cookie")
            elif place not in ("path", "header", "cookie"):
                raise UnsupportedError(f"the parameter {name} has `in: {place}`, which OpenAPI 3 does not")

    def _add_body(self) -> None:
        body = self.description.resolve(self.operation.details.get("requestBody"))
        content = mapping(body.get("content"))
        as_json, as_form = _media(content, _JSON), _media(content, _FORM)
        schema = self.schemas.read((as_json or as_form or {}).get("schema"))
        if content and (as_json is as_form is None or schema.kind not in ("record", "any")):
            raise UnsupportedError("its body is not a JSON object or a form")
        fields = {
            name: self._placeholder(name, part, required=name in schema.required)
            for name, part in self.schemas.inputs(schema).items()
        }
        if content and not fields and is_set(body.get("required")):
            raise UnsupportedError("its body has no named fields")
        if fields:
            self.http |= {"body": fields} | ({"encoding": "form"} if as_json is None else {})

    def _read_responses(self) -> object:
        """The result's shape. 202 is never listed as a success: it says that the work was only queued."""
        responses = {
            str(code).upper(): each for code, each in mapping(self.operation.details.get("responses")).items()
        }
        codes = sorted(code for code in responses if re.fullmatch("2[0-9X]{2}", code) and code != "202")
        if codes and all(map(str.isdigit, codes)) and not set(codes) <= {"200", "201", "204"}:
            self.http["success"] = {"status": list(map(int, codes))}
        contents = (self.description.resolve(responses[code]).get("content") for code in codes)
        answers = [media.get("schema") for each in contents if (media := _media(mapping(each), _JSON))]
        return self.schemas.shape({"anyOf": answers})


def _media(content: Json, wanted: re.Pattern[str]) -> Json | None:
    return next((mapping(each) for name, each in content.items() if wanted.match(str(name).lower())), None)


def _as_sent(parameter: Json, schema: Schema) -> Schema:
    """A tool repeats a query parameter for each entry. A list that is sent as `a,b` is given as that text."""
    is_repeated = is_set(parameter.get("explode", parameter.get("style", "form") == "form"))
    return schema if is_repeated or schema.kind != "list" else Schema({"text"})
