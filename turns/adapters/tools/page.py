"""One page of an answer: its entries, and what its fields and headers say of other pages."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from turns.adapters.tools.response_body import UnreadableError, parse
from turns.adapters.tools.status_words import key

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
_SIZE = re.compile(r"(page|sysparm)?limit|.*perpage|pagesize|max(results|items|records|count)|top|take")
_PAGE_NUMBERS = ("page", "currentpage", "pagenum", "pageno", "pagenumber", "pageindex")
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
_ENVELOPE = {
    *(*_SECTIONS, *_MORE, *_NEXT, *_COUNTS, *_PAGE_COUNTS, *_POSITIONS, *_CURSORS),
    *("total", "count", "object", "url", "success", "ok", "code", "message", "msg", "previous", "pagecount"),
    *("size", "current", "requestid", "traceid", "timestamp", "errcode", "errmsg", "maxscore"),
}
_WRAPPERS = ("data", "result", "response", "d", "_embedded", "payload")
# Headers by their endings, as each product has its own prefix: X-WP-Total, X-Pagination-Page-Count.
_TOTAL_HEADER = re.compile(r"(?!.*(limit|quota|time)).*-total(-?(count|items|records))?")
_PAGES_HEADER = re.compile(r".*-(total-?pages|page-count)")
_TOKEN_HEADER = re.compile(r".*-(continuation|next-?(cursor|token|page-token))")
_LINK = re.compile(r"""<([^>]*)>[^<]*?\brel\s*=\s*"?[^",;]*\bnext\b""", re.IGNORECASE)


class Page:
    def __init__(self, answer: Any, headers: Mapping[str, str], asked: Mapping[str, object]) -> None:
        self.headers = headers
        self.asked = {key(name): (name, value) for name, value in asked.items()}
        self._asked_at_any_depth = dict(_paging_fields(asked))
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

    def page_count(self) -> int | None:
        names = (*_PAGE_COUNTS, *(("pages", "pagecount") if self.is_listing() else ()))
        return self.number(*names) if self.has_list else None

    def own_number(self) -> int | None:
        """As the request or the answer gives it."""
        _, asked = self._number_parameter()
        # Spring calls it "number", which in any other answer is a record's own.
        echoed = self.value(*_PAGE_NUMBERS, *(["number"] if "pageable" in self.fields else []))
        known = (int(str(each)) for each in (asked, echoed) if re.fullmatch(r"[0-9]{1,18}", str(each)))
        return next(known, None)

    def next_number(self, pages: int) -> dict[str, object]:
        """The parameter for the next page by number. Where nothing gives one, pages count from 1."""
        own = self.own_number()
        return {self._number_parameter()[0]: (pages if own is None else own) + 1}

    def _number_parameter(self) -> tuple[str, object]:
        return next((self.asked[each] for each in _PAGE_NUMBERS if each in self.asked), ("page", None))

    def is_count_reached(self, read: int, pages: int) -> bool:
        if total := self.total():
            return read >= total
        return 0 < (self.page_count() or 0) <= pages

    def has_more(self, read: int, pages: int) -> bool:
        if any(self.value(name) in (True, "true") for name in _MORE):
            return True
        # Some APIs give a link on the last page too.
        if any(self.value(name) is False for name in _MORE) or self.value("endofstream") is True:
            return False
        if self.link():
            return True
        page_count = self.page_count()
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
        given = self._asked_at_any_depth | echoed
        # Without a page's number, "size" may be that of a shoe.
        is_numbered = not self.asked.keys().isdisjoint(_PAGE_NUMBERS)
        sizes = {
            str(value)
            for name, (_, value) in given.items()
            if _SIZE.fullmatch(name) or (name == "size" and is_numbered)
        }
        return bool(self.entries) and not has_mark and str(len(self.entries or [])) in sizes

    def is_cut_short(self) -> bool:
        """For a record inside an answer."""
        if not self.has_list:
            return False
        # A record's own "next" or "total_items" need not be about its list.
        flagged = any(self.value(name) is True for name in _MORE)
        linked = self.value("nextcursor") or self.value("nextpagetoken") or self.value("nexturl")
        return bool(flagged or linked or (self.is_listing() and self.has_more(len(self.entries or []), 1)))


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
