"""How a tool maps onto an HTTP API. The default is the protocol of the example back ends."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Literal, Self
from urllib.parse import unquote

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from turns.core.playbook.expressions import FUNCTIONS, compile_expression
from turns.core.playbook.fields import Name, Section, Text
from turns.core.reasons.expressions import ExpressionReason
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.tool_description import HttpReason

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
        raise ValueError(HttpReason.BAD_PATH())
    if "?" in fixed or "#" in fixed:
        raise ValueError(HttpReason.QUERY_IN_PATH())
    decoded = unquote(fixed)
    if re.search(r"[\\%\x00-\x1f]|/\.\.?(?:[/;]|$)", decoded):
        raise ValueError(HttpReason.PATH_ESCAPES())
    return path


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(HttpReason.BAD_HEADER_NAME(name=repr(name)))
        if _RESERVED_HEADER.fullmatch(name.lower().replace("_", "-")):
            raise ValueError(HttpReason.RESERVED_HEADER(name=name))
        if not (value.isascii() and value.isprintable()):
            raise ValueError(HttpReason.BAD_HEADER_VALUE(name=name))
    return headers


def _quoted(value: object) -> object:
    """YAML reads an unquoted {amount} as a mapping, which would be sent in place of the amount."""
    if isinstance(value, dict):
        if list(value.values()) == [None]:
            raise ValueError(HttpReason.UNQUOTED_PLACEHOLDER(name=next(iter(value))))
        if names := [name for name in value if "{" in str(name)]:
            raise ValueError(HttpReason.PLACEHOLDER_AS_NAME(name=names[0]))
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            _quoted(part)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError(HttpReason.UNSENDABLE(value=value))
    return value


def _failure_status(status: int) -> int:
    if not 400 <= status < 500 or status in _INCONCLUSIVE_STATUSES + TURNED_AWAY:
        raise ValueError(HttpReason.BAD_FAILURE_STATUS(status=status))
    return status


def _success_status(status: int) -> int:
    if not 200 <= status < 300:
        raise ValueError(HttpReason.BAD_SUCCESS_STATUS(status=status))
    return status


def _as_list(value: object) -> object:
    return [value] if isinstance(value, int) else value


def _lookup(value: object) -> object:
    if value != "none" and not isinstance(value, dict | OutcomeLookup | None):
        raise ValueError(HttpReason.BAD_LOOKUP())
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
            raise ValueError(HttpReason.GET_WITH_BODY())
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
                raise ValueError(_at(place, HttpReason.STRAY_BRACE(text=repr(text))))
        for name, form in sorted(self.blanks()):
            if name not in types:
                raise ValueError(_at(place, HttpReason.UNKNOWN_PLACEHOLDER(name=name, names=_joined(types))))
            if form and form != "text" and (form not in SCALES or types[name] not in ("money", "number")):
                raise ValueError(_at(place, HttpReason.UNKNOWN_FORM(name=name, form=form)))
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
            raise ValueError(HttpReason.LOOKUP_FAILURE_STATUS())
        if not self.find and not self.success.when:
            raise ValueError(HttpReason.LOOKUP_WITHOUT_CONDITION())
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
        raise ValueError(HttpReason.ARGUMENT_NAMED_KEY())
    known = {**types, KEY: "text"} if write else types
    http.check(known, "http")
    for exchange in filter(None, (http, http.lookup)):
        for name, _ in HTTP_PLACEHOLDER.findall(exchange.path or ""):
            if name in optional:
                raise ValueError(_at("http", HttpReason.OPTIONAL_IN_PATH(name=name)))
    if http.body is not None or http.method in ("GET", "DELETE"):
        unsent = set(types) - {name for name, _ in http.blanks()}
        if write and unsent:
            raise ValueError(_at("http", HttpReason.ARGUMENT_NOT_SENT(names=_joined(sorted(unsent)))))
    if write:
        _check_write(http, known, optional, deduplicates)
    elif http.lookup or http.replayed:
        raise ValueError(_at(f"http.{'lookup' if http.lookup else 'replayed'}", HttpReason.LOOKUP_ON_READ()))
    elif http.method not in ("GET", "POST"):
        raise ValueError(_at("http.method", HttpReason.METHOD_WRITES(method=http.method)))


def _check_write(http: Http, types: Mapping[str, str], optional: Collection[str], deduplicates: bool) -> None:
    if deduplicates and http.path and not http.places_key:
        raise ValueError(_at("http", HttpReason.KEY_NOT_SENT()))
    for text in http.templates():
        names = {name for name, _ in HTTP_PLACEHOLDER.findall(text)}
        if KEY in names and not names.isdisjoint(optional):
            raise ValueError(_at("http", HttpReason.KEY_WITH_OPTIONAL(text=repr(text))))
    if http.replayed:
        _check_expression(http.replayed, [*_ANSWER_NAMES, KEY], types, "http.replayed")
    if not http.lookup:
        return
    if (http.success.when or http.failure.when) and not http.lookup.success.when:
        raise ValueError(_at("http.lookup", HttpReason.LOOKUP_NEEDS_SUCCESS()))
    http.lookup.check(types, "http.lookup")
    if http.lookup.find:
        _check_expression(http.lookup.find, [*_ANSWER_NAMES, KEY], types, "http.lookup.find")
    conditions = filter(None, (http.lookup.find, http.lookup.success.when))
    asks_by_key = any(name == KEY for name, _ in http.lookup.blanks())
    if not asks_by_key and not any(KEY in compile_expression(source).names for source in conditions):
        raise ValueError(_at("http.lookup", HttpReason.LOOKUP_WITHOUT_KEY()))
    if http.path and not http.places_key:
        raise ValueError(_at("http.lookup", HttpReason.LOOKUP_KEY_NOT_SENT()))


def _check_expression(source: str, names: list[str], arguments: Collection[str], place: str) -> None:
    try:
        expression = compile_expression(source)
    except ValueError as error:
        raise ValueError(_at(place, str(error))) from None
    if unknown := sorted(set(expression.names) - set(names)):
        raise ValueError(_at(place, HttpReason.UNKNOWN_NAME(name=unknown[0], names=_joined(names))))
    if unknown := sorted(set(expression.functions) - set(FUNCTIONS)):
        raise ValueError(_at(place, ExpressionReason.UNKNOWN_FUNCTION(name=unknown[0])))
    for path in expression.paths:
        root, _, rest = path.partition(".")
        if root == "arguments" and rest and rest.partition(".")[0] not in arguments:
            raise ValueError(_at(place, HttpReason.UNKNOWN_ARGUMENT(name=path)))


def _at(place: str, why: str) -> str:
    """`schema_errors` finds the line from the keys in `place`."""
    return GeneralReason.ABOUT(subject=place, why=why)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _joined(names: Collection[str]) -> str:
    return ", ".join(names) or "none"
