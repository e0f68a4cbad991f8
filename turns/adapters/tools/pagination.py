"""Reads every page of a paged answer, so that no gate, sum or search sees only the first."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

import httpx2

from turns.adapters.tools.errors import NoAnswerError
from turns.adapters.tools.requests import RelativeRequest, redirected, same_connection
from turns.adapters.tools.response_body import UnreadableError, parse
from turns.adapters.tools.status_words import key
from turns.adapters.tools.transport import MAX_ANSWER_BYTES, Reply
from turns.core.playbook.http import Exchange
from turns.core.reasons.tools import ToolReason

MAX_PAGES = 20

_SECTIONS = (
    *("meta", "metadata", "pagination", "paging", "page", "pages", "pageinfo", "links", "responsemetadata"),
    *("cursors", "additionaldata", "paginator", "pager", "resultinfo"),
)
_MORE = (
    *("hasmore", "hasnext", "hasnextpage", "hasmorepages", "more", "istruncated", "truncated"),
    *("moreitemsincollection", "morerecords"),
)
_LAST = ("islast", "islastpage", "last", "endofstream")
_NEXT = (
    *("next", "nexturl", "nexturi", "nextlink", "nextpage", "nextpageurl", "nextpageuri", "nextpagelink"),
    *("odatanextlink", "nextrecordsurl", "afterurl", "lastevaluatedkey"),
)
_COUNTS = (
    *("totalcount", "totalitems", "totalresults", "totalrecords", "totalelements", "totalentries"),
    *("totalsize", "odatacount", "totalnum", "totalrows", "totalhits", "nbhits", "numfound"),
)
_PAGE_COUNTS = ("totalpages", "lastpage", "totalpage", "nbpages")
_SIZES = ("limit", "perpage", "pagesize", "maxresults")
_POSITIONS = ("page", "currentpage", "offset", "limit", "perpage", "pagesize", "startat", "pagenum", "pageno")
# The field that holds the next page's cursor, and the parameter that it usually goes back in.
_CURSORS = {
    "nextcursor": "cursor",
    "cursor": "cursor",
    "nextpagetoken": "page_token",
    "nexttoken": "next_token",
    "continuationtoken": "continuation_token",
    "nextoffset": "offset",
    "endcursor": "after",
    "after": "after",
    "aftercursor": "cursor",
    "nextmarker": "marker",
    "nextkey": "next_key",
}
_ENVELOPE = {*_SECTIONS, *_MORE, *_NEXT, *_COUNTS, *_PAGE_COUNTS, *_POSITIONS, *_CURSORS}
_ENVELOPE |= {"total", "count", "object", "url", "success", "ok", "code", "message", "msg", "previous"}
_ENVELOPE |= {
    "pages",
    "pagecount",
    "size",
    "current",
    "requestid",
    "traceid",
    "timestamp",
    "errcode",
    "errmsg",
}
_ENVELOPE |= {"maxscore"}
_WRAPPERS = ("data", "result", "response", "d", "_embedded", "payload")
# Headers by their endings, as each product has its own prefix: X-WP-Total, X-Pagination-Page-Count.
_TOTAL_HEADER = re.compile(r"(?!.*(limit|quota|time)).*-total(-?(count|items|records))?")
_PAGES_HEADER = re.compile(r".*-(total-?pages|page-count)")
_TOKEN_HEADER = re.compile(r".*-(continuation|next-?(cursor|token|page-token))")
_LINK = re.compile(r"""<([^>]*)>[^<]*?\brel\s*=\s*"?[^",;]*\bnext\b""", re.IGNORECASE)


class IncompleteError(NoAnswerError):
    def __init__(self, why: str) -> None:
        super().__init__(ToolReason.MORE_PAGES(why=why))


class _Page:
    def __init__(self, answer: Any, headers: Mapping[str, str], asked: Mapping[str, object]) -> None:
        self.headers = headers
        self.asked = {key(name): (name, value) for name, value in asked.items()}
        self.answer = answer
        self.holder = self.answer if isinstance(self.answer, dict) else {}
        self.fields = dict(_paging_fields(_header_fields(headers))) | dict(_paging_fields(self.holder))
        for wrapper in _WRAPPERS:
            if isinstance(inner := self.holder.get(wrapper), dict) and not _lists(self.holder):
                self.holder = inner
                self.fields |= dict(_paging_fields(inner))
        lists = [self.answer] if isinstance(self.answer, list) else _lists(self.holder)
        self.has_list = bool(lists)
        lists = [each for each in lists if each] or lists[:1]
        self.entries: list[Any] | None = lists[0] if len(lists) == 1 else None

    def value(self, *names: str) -> Any:
        return next((self.fields[name][1] for name in names if name in self.fields), None)

    def number(self, *names: str) -> int | None:
        value = self.value(*names)
        text = str((value.get("value") if isinstance(value, dict) else value) or "")
        return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else None

    def link(self) -> object:
        if found := _LINK.search(self.headers.get("link", "")):
            return found[1]
        links = (self.value(name) for name in _NEXT if self.has_list)
        link = next(filter(None, links), None)
        return (link.get("href") or link.get("link") or link) if isinstance(link, dict) else link

    def cursor(self) -> dict[str, object] | None:
        # A number in "offset" is this page's own, but text there is the next one's.
        is_token = isinstance(offset := self.value("offset"), str) and not offset.isdigit()
        for name, parameter in (_CURSORS | ({"offset": "offset"} if is_token else {})).items():
            if self.has_list and (value := self.value(name)) and isinstance(value, str | int):
                camel_case = not self.fields[name][0].islower()
                return {
                    re.sub(r"_(.)", lambda m: m[1].upper(), parameter) if camel_case else parameter: value
                }
        return None

    def total(self) -> int | None:
        if not self.has_list:
            return None
        if ranged := re.search(r"/([0-9]{1,18})$", self.headers.get("content-range", "")):
            return int(ranged[1])
        if (counted := self.number(*_COUNTS) or self._count()) is not None:
            # An order's "total_items" counts pieces, not lines.
            is_pieces = not self.is_listing() and counted in _sums(self.entries or [], "quantity", "qty")
            return None if is_pieces else counted
        total = self.number("total") if self.is_listing() else None
        return None if total in _sums(self.entries or [], "amount", "price", "total") else total

    def _count(self) -> int | None:
        """Beside a total, "count" is this page's own."""
        is_about_list = self.is_listing() or self._others() <= self.asked.keys()
        return self.number("count") if is_about_list and "total" not in self.fields else None

    def is_listing(self) -> bool:
        """Not a record with a list in it: an order's "total" is its price, and a book has "pages"."""
        return not self._others() or any(str(self.value(name)).isdigit() for name in _POSITIONS)

    def _others(self) -> set[str]:
        """The fields that are neither lists nor part of an envelope."""
        is_ok = str(self.value("status")).lower() in ("ok", "success", "200", "true")
        names = {key(name) for name, value in self.holder.items() if not isinstance(value, list)}
        return names - _ENVELOPE - ({"status"} if is_ok else set())

    def has_more(self, read: int, pages: int) -> bool:
        if any(self.value(name) in (True, "true") for name in _MORE):
            return True
        # Some APIs give a link on the last page too.
        if any(self.value(name) is False for name in _MORE) or self.value("endofstream") is True:
            return False
        if self.link():
            return True
        names = (*_PAGE_COUNTS, *(("pages", "pagecount") if self.is_listing() else ()))
        page_count = self.number(*names) if self.has_list else None
        return bool(
            (self.cursor() and self.entries != [])
            or (self.has_list and any(self.value(name) is False for name in _LAST))
            or (page_count or 0) > pages
            or (self.total() or 0) > read
            or (page_count is None and self.is_full())
        )

    def is_full(self) -> bool:
        """With no other mark, a page as long as was asked for may not be the last."""
        marks = (*_MORE, *_NEXT, *_CURSORS, *_LAST)
        has_mark = "link" in self.headers or self.total() or not self.fields.keys().isdisjoint(marks)
        echoed = self.fields if self.holder and self.is_listing() else {}
        sizes = {str(value) for name, (_, value) in (self.asked | echoed).items() if name in _SIZES}
        return bool(self.entries) and not has_mark and str(len(self.entries or [])) in sizes


def read_all(
    first: Reply,
    draft: RelativeRequest,
    exchange: Exchange,
    base: httpx2.URL,
    send: Callable[[RelativeRequest], Reply],
) -> Reply:
    """One reply with the entries of every page. Raises IncompleteError if they cannot all be had."""
    try:
        page = _Page(parse(first.content), first.headers, _parameters(draft))
    except UnreadableError:
        return first
    entries, pages, size = list(page.entries or []), 1, len(first.content or b"")
    while page.has_more(len(entries), pages):
        if pages == MAX_PAGES or size > MAX_ANSWER_BYTES:
            raise IncompleteError(ToolReason.TOO_MANY_PAGES())
        draft = _next_request(page, draft, base, len(entries), pages)
        reply = send(draft)
        total, page = page.total(), _following_page(reply, draft, entries)
        entries += page.entries or []
        pages, size = pages + 1, size + len(reply.content or b"")
        if not page.has_more(len(entries), pages) and (total or 0) > len(entries):
            raise IncompleteError(ToolReason.PAGE_UNREADABLE())
    if pages == 1 or page.entries is None:
        _check_inner_lists(page.answer, page, exchange)
        return first
    if page.holder.get("count") == len(page.entries):
        page.holder["count"] = len(entries)
    page.entries[:] = entries
    _check_inner_lists(page.answer, page, exchange)
    content = json.dumps(page.answer, ensure_ascii=False).encode()
    return replace(first, content=content if len(content) <= MAX_ANSWER_BYTES else None)


def _following_page(reply: Reply, draft: RelativeRequest, earlier: list[Any]) -> _Page:
    try:
        page = _Page(parse(reply.content), reply.headers, _parameters(draft)) if reply.status == 200 else None
    except UnreadableError:
        page = None
    if page is None or page.entries is None or page.holder.get("error") or page.holder.get("errors"):
        raise IncompleteError(ToolReason.PAGE_UNREADABLE())
    # A parameter that the API ignores brings the first page again, which would double every sum.
    if any(entry in earlier for entry in page.entries):
        raise IncompleteError(ToolReason.PAGE_REPEATS())
    return page


def _next_request(
    page: _Page, draft: RelativeRequest, base: httpx2.URL, read: int, pages: int
) -> RelativeRequest:
    link = page.link()
    if page.entries is None:
        raise IncompleteError(ToolReason.PAGED_LIST_UNCLEAR())
    if isinstance(link, str) and re.match(r"https?://|[/?]", link):
        if (target := same_connection(link, draft, base)) is None:
            raise IncompleteError(ToolReason.PAGE_ELSEWHERE())
        return redirected(draft, target)
    last = page.entries[-1] if page.entries else None
    if cursor := page.cursor():
        parameters = cursor
    elif isinstance(link, str | int) and not isinstance(link, bool):
        parameters = {"page" if isinstance(link, int) or "nextpage" in page.fields else "cursor": link}
    elif position := page.fields.get("offset") or page.fields.get("startat") or page.asked.get("offset"):
        parameters = {position[0]: read}
    elif "limit" in page.asked | page.fields and page.is_full() and "page" not in page.asked | page.fields:
        parameters = {"offset": read}
    elif page.value("hasmore") and "page" not in page.fields and isinstance(last, dict) and "id" in last:
        parameters = {"starting_after": last["id"]}
    else:
        parameters = {"page": (page.number("page", "currentpage") or pages) + 1}
    return _with_parameters(draft, parameters)


def _has_json_body(draft: RelativeRequest) -> bool:
    return bool(draft.body) and "json" in draft.headers.get("Content-Type", "")


def _parameters(draft: RelativeRequest) -> dict[str, object]:
    body = json.loads(draft.body) if _has_json_body(draft) else {}
    return {**dict(parse_qsl(draft.query)), **(body if isinstance(body, dict) else {})}


def _with_parameters(draft: RelativeRequest, parameters: Mapping[str, object]) -> RelativeRequest:
    if _has_json_body(draft):
        return replace(draft, body=json.dumps({**json.loads(draft.body), **parameters}).encode())
    kept = [pair for pair in parse_qsl(draft.query, keep_blank_values=True) if pair[0] not in parameters]
    return replace(draft, query=urlencode([*kept, *parameters.items()]))


def _check_inner_lists(value: object, page: _Page, exchange: Exchange, path: tuple[str, ...] = ()) -> None:
    """A list inside a record can be cut short too, as a charge's refunds are. It matters if it is used."""
    if isinstance(value, list):
        for entry in value:
            _check_inner_lists(entry, page, exchange, path)
    elif isinstance(value, dict):
        # OData marks a list in a field beside it.
        cut = [(*path, found[1]) for name in value if (found := re.fullmatch(r"(.+)@odata\.nextLink", name))]
        if path and value is not page.holder and _is_cut_short(_Page(value, {}, {})):
            cut.append(path)
        if any(map(exchange.may_use, cut)):
            raise IncompleteError(ToolReason.INNER_LIST_CUT())
        for name, part in value.items():
            _check_inner_lists(part, page, exchange, (*path, name))


def _is_cut_short(inner: _Page) -> bool:
    if not inner.has_list:
        return False
    # A record's own "next" or "total_items" need not be about its list.
    flagged = any(inner.value(name) is True for name in _MORE)
    linked = inner.value("nextcursor") or inner.value("nextpagetoken") or inner.value("nexturl")
    return bool(flagged or linked or (inner.is_listing() and inner.has_more(len(inner.entries or []), 1)))


def _header_fields(headers: Mapping[str, str]) -> dict[str, object]:
    """What the headers say of pages, under the names that a body would use."""
    names = {_TOTAL_HEADER: "total_count", _PAGES_HEADER: "total_pages", _TOKEN_HEADER: "next_cursor"}
    fields: dict[str, object] = {
        name: value
        for header, value in headers.items()
        for form, name in names.items()
        if form.fullmatch(header)
    }
    if headers.get("x-next-page", "").isdigit():
        fields["next_page"] = headers["x-next-page"]
    with suppress(UnreadableError):
        if isinstance(section := parse(headers.get("x-pagination", "").encode()), dict):
            fields["pagination"] = section
    return fields


def _paging_fields(record: Mapping[str, object]) -> Iterator[tuple[str, tuple[str, object]]]:
    for name, value in record.items():
        if isinstance(value, dict) and key(name) in _SECTIONS:
            yield from _paging_fields(value)
        elif isinstance(value, list) and key(name) in ("links", "link"):
            for link in value:
                if isinstance(link, dict) and "next" in (link.get("rel"), link.get("relation")):
                    yield "next", (name, link.get("href") or link.get("url"))
        else:
            yield key(name), (name, value)


def _lists(record: Mapping[str, object]) -> list[list[Any]]:
    notes = ("errors", "warnings", "links", "link")
    return [value for name, value in record.items() if isinstance(value, list) and key(name) not in notes]


def _sums(entries: list[Any], *names: str) -> set[float]:
    records = [entry for entry in entries if isinstance(entry, dict)]
    return {
        round(sum(record[name] for record in records), 2)
        for name in names
        if records and all(isinstance(record.get(name), int | float) for record in records)
    }
