"""How a tool maps onto an HTTP API. The default is the protocol of the example back ends."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Literal, Self
from urllib.parse import unquote

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from turns.core.playbook.expressions import FUNCTIONS, compile_expression
from turns.core.playbook.fields import Name, Section, Text

# {order_id}, or with a form: {amount:text}, {amount:x100}.
HTTP_PLACEHOLDER = re.compile(r"\{([^{}:]*)(?::([^{}]*))?\}")
SCALES = {"x1": 0, "x100": 2, "x1000": 3}
KEY = "key"
# The request was not processed, so these say nothing of a record or of an earlier send.
TURNED_AWAY = (401, 403, 429)

# How the default protocol marks the first answer to a key when it gives it again.
_REPLAYED = '"idempotent-replayed" in headers && headers["idempotent-replayed"] == "true"'
_ANSWER_NAMES = ("answer", "status", "headers", "arguments")
_INCONCLUSIVE_STATUSES = (408, 425)
_CEL_FUNCTIONS = (
    *("all", "exists", "exists_one", "filter", "has", "map", "max", "min", "size"),
    *("contains", "endsWith", "matches", "startsWith"),
    *("double", "duration", "int", "string", "timestamp", "uint"),
)
_HEADER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
# Credentials, routing and framing, and the headers by which gateways let a request pose as another.
_RESERVED_HEADER = re.compile(
    r"authorization|host|cookie|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|forwarded"
    r"|accept-encoding|content-(length|encoding)|proxy-.*|x-(forwarded|original|rewrite|http-method)(-.*)?"
    r"|x-(method-override|host|real-ip)"
)


def _path(path: str) -> str:
    fixed = HTTP_PLACEHOLDER.sub("_", path)
    if not fixed.startswith("/") or "//" in fixed:
        raise ValueError(
            "write a path with single slashes, such as /orders/{order_id}; the connection has the host"
        )
    if "?" in fixed or "#" in fixed:
        raise ValueError("a path holds no ? or #; put parameters under query")
    decoded = unquote(fixed)
    if re.search(r"[\\%\x00-\x1f]|/\.\.?(?:[/;]|$)", decoded):
        raise ValueError("a path stays below the connection's URL: no . or .. part, backslash or stray %")
    return path


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not a header name")
        if _RESERVED_HEADER.fullmatch(name.lower().replace("_", "-")):
            raise ValueError(f"a playbook cannot set {name}; hosts and credentials belong to the connection")
        if not (value.isascii() and value.isprintable()):
            raise ValueError(f"the value of {name} must be one line of ASCII")
    return headers


def _quoted(value: object) -> object:
    """YAML reads an unquoted {amount} as a mapping, which would be sent in place of the amount."""
    if isinstance(value, dict):
        if list(value.values()) == [None]:
            raise ValueError(f'put the placeholder in quotes: "{{{next(iter(value))}}}"')
        if names := [name for name in value if "{" in str(name)]:
            raise ValueError(f"{names[0]}: a placeholder can be a field's value, not its name")
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            _quoted(part)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} cannot be sent")
    return value


def _failure_status(status: int) -> int:
    if not 400 <= status < 500 or status in _INCONCLUSIVE_STATUSES + TURNED_AWAY:
        raise ValueError(f"{status} cannot be listed as a refusal; list 4xx statuses such as 402 or 422")
    return status


def _success_status(status: int) -> int:
    if not 200 <= status < 300:
        raise ValueError(f"{status} cannot mean success; list 2xx statuses")
    return status


def _as_list(value: object) -> object:
    return [value] if isinstance(value, int) else value


def _lookup(value: object) -> object:
    if value != "none" and not isinstance(value, dict | OutcomeLookup | None):
        raise ValueError("describe the request that finds the outcome, or write lookup: none")
    return None if value == "none" else value


Accepted = Annotated[int, AfterValidator(_success_status)]
Refused = Annotated[int, AfterValidator(_failure_status)]
Fields = Annotated[dict[Text, JsonValue], BeforeValidator(_quoted)]


class Success(Section):
    # 202 is left out: it says that the work was queued, not that it was done.
    status: Annotated[tuple[Accepted, ...], BeforeValidator(_as_list), Field(min_length=1)] = (200, 201, 204)
    when: Text | None = None


class Failure(Section):
    status: Annotated[tuple[Refused, ...], BeforeValidator(_as_list)] = (400, 404, 422)
    when: Text | None = None  # for a refusal that comes with a 2xx status


class Exchange(Section):
    """A request, and how to read its answer."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    path: Annotated[Text, AfterValidator(_path)] | None = None
    query: Fields = {}
    headers: Annotated[dict[str, str], BeforeValidator(_quoted), AfterValidator(_headers)] = {}
    body: Fields | None = None
    encoding: Literal["json", "form"] = "json"
    success: Success = Success()
    failure: Failure = Failure()
    error: Text | None = None
    keep: Annotated[dict[Name, Text], Field(min_length=1)] | None = None
    pages: Literal["all", "first"] = "all"  # of a read's or a lookup's answer

    @model_validator(mode="after")
    def _no_body_on_get(self) -> Self:
        if self.method == "GET" and self.body is not None:
            raise ValueError("a GET has no body; put its values under query")
        return self

    def blanks(self) -> set[tuple[str, str]]:
        """The name and form of every placeholder in the request."""
        return {blank for text in self.templates() for blank in HTTP_PLACEHOLDER.findall(text)}

    def may_use(self, path: tuple[str, ...]) -> bool:
        """Whether the field at this path can reach the result, by name or inside a record that is kept."""
        *parents, field = map(re.escape, ("answer", *path))
        used = rf"(?<!\w)({field}(?!\w)|({'|'.join(parents)})(?![\w.]))"
        return self.keep is None or any(re.search(used, source) for source in self.keep.values())

    def templates(self) -> Iterator[str]:
        return _texts([self.path, self.query, self.headers, self.body])

    def check(self, types: Mapping[str, str], place: str) -> None:
        """Raise ValueError unless placeholders and expressions use only these names."""
        for text in self.templates():
            if re.search(r"[{}]", HTTP_PLACEHOLDER.sub("", text)):
                raise ValueError(f"{place}: {text!r} has a brace that is not part of a placeholder")
        for name, form in sorted(self.blanks()):
            if name not in types:
                raise ValueError(f"{place}: {{{name}}} is not an argument; there are {_joined(types)}")
            if form and form != "text" and (form not in SCALES or types[name] not in ("money", "number")):
                raise ValueError(
                    f"{place}: {{{name}:{form}}} is unknown; write :text, or :x100 or :x1000 for money"
                )
        expressions = {
            "success.when": self.success.when,
            "failure.when": self.failure.when,
            "error": self.error,
        }
        expressions |= {f"keep.{name}": source for name, source in (self.keep or {}).items()}
        names = [*_ANSWER_NAMES, *([KEY] if KEY in types else [])]
        for field, source in expressions.items():
            if source:
                _check_expression(source, names, types, f"{place}.{field}")


class OutcomeLookup(Exchange):
    """A request that changes nothing and finds the outcome of a write."""

    method: Literal["GET", "POST"] = "GET"
    path: Annotated[Text, AfterValidator(_path)]
    find: Text | None = None  # picks the write's record out of a search's answer

    @model_validator(mode="after")
    def _check_success_condition(self) -> Self:
        if "status" in self.failure.model_fields_set:
            raise ValueError("a lookup's own status cannot show that the write failed; use failure.when")
        if not self.find and not self.success.when:
            raise ValueError("say what shows that the write happened, with find or success.when")
        return self


class Http(Exchange):
    lookup: Annotated[OutcomeLookup | None, BeforeValidator(_lookup)] = None
    replayed: Text | None = None  # holds if an answer to a resend or a lookup is the first send's own

    @property
    def replay_condition(self) -> str | None:
        return self.replayed or (_REPLAYED if self.path is None else None)

    @property
    def has_receipts(self) -> bool:
        """Only the example protocol is known to answer at /receipts; elsewhere a 200 could mean anything."""
        return self.path is None and "lookup" not in self.model_fields_set

    @property
    def places_key(self) -> bool:
        return any(name == KEY for name, _ in self.blanks())


def check_description(
    http: Http, types: Mapping[str, str], optional: Collection[str], *, write: bool, deduplicates: bool
) -> None:
    """Raise ValueError where the description does not fit the tool, whose arguments have these types."""
    if write and KEY in types:
        raise ValueError("a write cannot have an argument named key: {key} is its idempotency key")
    known = {**types, KEY: "text"} if write else types
    http.check(known, "http")
    for exchange in filter(None, (http, http.lookup)):
        for name, _ in HTTP_PLACEHOLDER.findall(exchange.path or ""):
            if name in optional:
                raise ValueError(f"http: {{{name}}} is optional, so it cannot be part of a path")
    if http.body is not None or http.method in ("GET", "DELETE"):
        unsent = set(types) - {name for name, _ in http.blanks()}
        if write and unsent:
            raise ValueError(
                f"http: {_joined(sorted(unsent))} would be approved but never sent; add a placeholder"
            )
    if write:
        _check_write(http, known, optional, deduplicates)
    elif http.lookup or http.replayed:
        raise ValueError(
            f"http.{'lookup' if http.lookup else 'replayed'}: only a write has an outcome to look up"
        )
    elif http.method not in ("GET", "POST"):
        raise ValueError(f"http.method: {http.method} changes things, so this tool needs effect: write")


def _check_write(http: Http, types: Mapping[str, str], optional: Collection[str], deduplicates: bool) -> None:
    if deduplicates and http.path and not http.places_key:
        raise ValueError(
            'http: a tool that deduplicates must send its key, as in headers: {Idempotency-Key: "{key}"}'
        )
    for text in http.templates():
        names = {name for name, _ in HTTP_PLACEHOLDER.findall(text)}
        if KEY in names and not names.isdisjoint(optional):
            raise ValueError(f"http: {text!r} is left out with its optional argument, and the key with it")
    if http.replayed:
        _check_expression(http.replayed, [*_ANSWER_NAMES, KEY], types, "http.replayed")
    if not http.lookup:
        return
    if (http.success.when or http.failure.when) and not http.lookup.success.when:
        raise ValueError("http.lookup: it needs success.when too, since a record may be of a refused write")
    http.lookup.check(types, "http.lookup")
    if http.lookup.find:
        _check_expression(http.lookup.find, [*_ANSWER_NAMES, KEY], types, "http.lookup.find")
    conditions = filter(None, (http.lookup.find, http.lookup.success.when))
    asks_by_key = any(name == KEY for name, _ in http.lookup.blanks())
    if not asks_by_key and not any(KEY in compile_expression(source).names for source in conditions):
        raise ValueError(
            "http.lookup: it must use the key, or another write's record could pass for this one's"
        )
    if http.path and not http.places_key:
        raise ValueError(
            "http.lookup: it looks for the key, which the write never sends; add {key} to the write"
        )


def _check_expression(source: str, names: list[str], arguments: Collection[str], place: str) -> None:
    try:
        expression = compile_expression(source)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None
    if unknown := sorted(set(expression.names) - set(names)):
        raise ValueError(f"{place}: {unknown[0]} is unknown; an expression here reads {_joined(names)}")
    if unknown := sorted(set(expression.functions) - {*FUNCTIONS, *_CEL_FUNCTIONS}):
        raise ValueError(f"{place}: there is no function {unknown[0]}")
    for path in expression.paths:
        root, _, rest = path.partition(".")
        if root == "arguments" and rest and rest.partition(".")[0] not in arguments:
            raise ValueError(f"{place}: {path} is not one of the tool's arguments")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _joined(names: Collection[str]) -> str:
    return ", ".join(names) or "none"
