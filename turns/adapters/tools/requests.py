"""Fills a description's placeholders. Values are encoded for the place they go to, so they stay data."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import MAX_PREC, Context, Decimal
from urllib.parse import quote, unquote, urlencode

import httpx2

from turns.adapters.tools.errors import NotSentError, UnaddressableError
from turns.core.contracts.base import Value
from turns.core.playbook.expressions import ExpressionError, exact
from turns.core.playbook.http import HTTP_PLACEHOLDER, KEY, SCALES, Exchange, OutcomeLookup, Success
from turns.core.playbook.tools import Tool
from turns.core.reasons.tools import ToolReason

_RECEIPTS = OutcomeLookup(path="/receipts/{key}", success=Success(when="true"))
_ABSENT = object()
_HEADER_SAFE = "".join(chr(code) for code in range(0x20, 0x7F) if chr(code) != "%")

Values = Mapping[str, object]


@dataclass(frozen=True)
class RelativeRequest:
    """A request without its host and credentials."""

    method: str
    path: str
    query: str
    headers: httpx2.Headers
    body: bytes

    def addressed(self, base: httpx2.URL, credentials: Mapping[str, str]) -> httpx2.Request:
        target = base.raw_path.rstrip(b"/") + (self.path + (self.query and f"?{self.query}")).encode()
        headers = self.headers.copy()
        headers.update(credentials)
        try:
            url = base.copy_with(raw_path=target)
        except httpx2.InvalidURL:
            raise NotSentError(ToolReason.URL_TOO_LONG()) from None
        return httpx2.Request(self.method, url, headers=headers, content=self.body)


def typed(tool: Tool, arguments: Mapping[str, Value]) -> dict[str, object]:
    """The arguments that have a value, with money and numbers as decimals."""
    values: dict[str, object] = {}
    for name, parameter in tool.arguments.items():
        value = arguments.get(name)
        if value is None and not parameter.optional:
            raise NotSentError(ToolReason.ARGUMENT_MISSING(name=name))
        if value is not None:
            try:
                values[name] = parameter.converted(value, _for_sending)
            except ExpressionError:
                raise NotSentError(ToolReason.ARGUMENT_NOT_A_NUMBER(name=name)) from None
    return values


def _for_sending(value: Value, kind: str) -> object:
    return exact(value) if kind in ("money", "number") else value


def draft_call(name: str, tool: Tool, arguments: Mapping[str, Value], key: str | None) -> RelativeRequest:
    http, values = tool.http, typed(tool, arguments)
    changes: dict[str, object] = {"path": http.path or f"/{name}"}
    placed = {blank for blank, _ in http.blanks()}
    unplaced = {argument: f"{{{argument}}}" for argument in tool.arguments if argument not in placed}
    if http.method == "GET":
        changes["query"] = unplaced | http.query
    elif http.body is None and http.method != "DELETE":
        changes["body"] = unplaced
    if tool.effect == "write":
        if not key:
            raise NotSentError(ToolReason.KEY_MISSING())
        values[KEY] = key
        if not http.path and not http.places_key:
            changes["headers"] = http.headers | {"Idempotency-Key": "{key}"}
    return _draft(http.model_copy(update=changes), values)


def draft_lookup(tool: Tool, arguments: Mapping[str, Value], key: str) -> RelativeRequest:
    return _draft(tool.http.lookup or _RECEIPTS, typed(tool, arguments) | {KEY: key})


def draft_poll(tool: Tool, arguments: Mapping[str, Value], location: str) -> RelativeRequest:
    """A GET with the write's headers, which may name an account or a version, but without its key."""
    bare = Exchange(method="GET", headers=tool.http.headers)
    return redirected(_draft(bare, typed(tool, arguments)), location)


def redirected(draft: RelativeRequest, target: str) -> RelativeRequest:
    path, _, query = target.partition("?")
    return replace(draft, path=path, query=query)


def same_connection(link: str, draft: RelativeRequest, base: httpx2.URL) -> str | None:
    """A link in the answer to `draft`, as a path and query below `base`. None if it leads anywhere else."""
    try:
        url = draft.addressed(base, {}).url.join(link)
    except (httpx2.InvalidURL, ValueError):
        return None
    prefix, target = base.raw_path.decode().rstrip("/"), url.raw_path.decode()
    if (url.scheme, url.host, url.port) != (base.scheme, base.host, base.port) or url.userinfo:
        return None
    traverses = re.search(r"\\|/\.\.?(?:[/;]|$)|%2e", unquote(target.partition("?")[0]), re.IGNORECASE)
    return target.removeprefix(prefix) if target.startswith(f"{prefix}/") and not traverses else None


def _draft(exchange: Exchange, values: Values) -> RelativeRequest:
    headers = httpx2.Headers({"Accept": "application/json", "User-Agent": "Warrant"})
    try:
        body = ""
        if exchange.body is not None:
            form = exchange.encoding == "form"
            headers["Content-Type"] = "application/x-www-form-urlencoded" if form else "application/json"
            body = (_form if form else _json)(_fill(exchange.body, values))
        for name, template in exchange.headers.items():
            if _has_values(template, values):
                headers[name] = HTTP_PLACEHOLDER.sub(
                    lambda blank: _in_header(blank, values), template
                ).strip()
        query = _form(_fill(exchange.query, values))
        return RelativeRequest(
            exchange.method, _path(exchange.path or "", values), query, headers, body.encode()
        )
    except UnicodeEncodeError:
        raise NotSentError(ToolReason.BAD_UNICODE()) from None


def _path(template: str, values: Values) -> str:
    return "/".join(_segment(segment, values) for segment in template.split("/"))


def _segment(template: str, values: Values) -> str:
    fixed = [quote(text, safe="%:@!$&'()*+,;=") for text in HTTP_PLACEHOLDER.split(template)[::3]]
    filled = [quote(_text(_value(blank, values)), safe="") for blank in HTTP_PLACEHOLDER.finditer(template)]
    segment = "".join(text + value for text, value in zip(fixed, [*filled, ""], strict=True))
    # No encoding protects these: gateways decode a path and then resolve its dots.
    parts = re.split(r"[/\\]", unquote(segment))
    if filled and ("" in filled or any(part.partition(";")[0] in ("", ".", "..") for part in parts)):
        raise UnaddressableError(ToolReason.BAD_PATH_VALUE(name=template))
    return segment


def _in_header(blank: re.Match[str], values: Values) -> str:
    return quote(_text(_value(blank, values)), safe=_HEADER_SAFE)


def _has_values(template: str, values: Values) -> bool:
    return all(name in values for name, _ in HTTP_PLACEHOLDER.findall(template))


def _fill(template: object, values: Values) -> object:
    match template:
        case dict():
            fields = {name: _fill(part, values) for name, part in template.items()}
            return {name: part for name, part in fields.items() if part is not _ABSENT}
        case list():
            return [part for part in (_fill(part, values) for part in template) if part is not _ABSENT]
        case str() if not _has_values(template, values):
            return _ABSENT
        case str() if blank := HTTP_PLACEHOLDER.fullmatch(template):
            return _value(blank, values)
        case str():
            return HTTP_PLACEHOLDER.sub(lambda blank: _text(_value(blank, values)), template)
    return template


def _value(blank: re.Match[str], values: Values) -> object:
    name, form = blank.groups()
    value = values[name]
    if form in SCALES and isinstance(value, Decimal):
        units = value.scaleb(SCALES[form], Context(prec=MAX_PREC))
        if units != int(units):
            raise NotSentError(ToolReason.FRACTIONAL_AMOUNT(name=blank[0]))
        return int(units)
    return _text(value) if form == "text" else value


def _text(value: object) -> str:
    return value if isinstance(value, str) else _json(value)


def _json(value: object) -> str:
    """The standard encoder can write a decimal only as a string or through a float."""
    match value:
        case Decimal():
            return f"{value:f}"
        case dict():
            return "{" + ",".join(f"{_json(name)}:{_json(part)}" for name, part in value.items()) + "}"
        case list():
            return "[" + ",".join(map(_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _form(fields: object) -> str:
    return urlencode(list(_pairs("", fields)), quote_via=quote)


def _pairs(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for field, part in value.items():
            yield from _pairs(f"{name}[{field}]" if name else field, part)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from _pairs(f"{name}[{index}]" if isinstance(part, dict | list) else name, part)
    else:
        yield name, "" if value is None else _text(value)
