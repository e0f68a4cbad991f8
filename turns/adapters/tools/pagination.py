"""Reads every page of a paged answer, so that no gate, sum or search sees only the first."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

import httpx2

from turns.adapters.tools.errors import NoAnswerError
from turns.adapters.tools.page import Page
from turns.adapters.tools.requests import RelativeRequest, redirected, same_connection
from turns.adapters.tools.response_body import UnreadableError, parse
from turns.adapters.tools.transport import MAX_ANSWER_BYTES, Reply
from turns.core.playbook.http import Exchange
from turns.core.reasons.tools import ToolReason

MAX_PAGES = 20


class IncompleteError(NoAnswerError):
    def __init__(self, why: str) -> None:
        super().__init__(ToolReason.MORE_PAGES(why=why))


def read_all(
    first: Reply,
    draft: RelativeRequest,
    exchange: Exchange,
    base: httpx2.URL,
    send: Callable[[RelativeRequest], Reply],
) -> Reply:
    """One reply with the entries of every page. Raises IncompleteError if they cannot all be had."""
    try:
        page = Page(parse(first.content), first.headers, _parameters(draft))
    except UnreadableError:
        return first
    entries, pages, size = list(page.entries or []), 1, len(first.content or b"")
    first_page, first_draft = page, draft
    while page.has_more(len(entries), pages):
        if pages == MAX_PAGES or size > MAX_ANSWER_BYTES:
            raise IncompleteError(ToolReason.TOO_MANY_PAGES())
        draft = _next_request(page, draft, base, len(entries), pages)
        reply = send(draft)
        total, page_count = page.total(), page.page_count()
        page = _following_page(reply, draft, entries)
        entries += page.entries or []
        pages, size = pages + 1, size + len(reply.content or b"")
        # A counted page that is empty shows that one was skipped, as when an API counts from 0.
        is_skipped = not page.entries and not total and (page_count or 0) >= pages
        if is_skipped or (not page.has_more(len(entries), pages) and (total or 0) > len(entries)):
            raise IncompleteError(ToolReason.PAGE_UNREADABLE())
    if pages == 1 or page.entries is None:
        _check_inner_lists(page.answer, page, exchange)
        return first
    if not first_page.is_count_reached(len(entries), pages):
        _check_numbering(first_page, first_draft, base, send, len(entries))
    if page.holder.get("count") == len(page.entries):
        page.holder["count"] = len(entries)
    page.entries[:] = entries
    _check_inner_lists(page.answer, page, exchange)
    content = json.dumps(page.answer, ensure_ascii=False).encode()
    return replace(first, content=content if len(content) <= MAX_ANSWER_BYTES else None)


def _check_numbering(
    first: Page, draft: RelativeRequest, base: httpx2.URL, send: Callable[[RelativeRequest], Reply], read: int
) -> None:
    """If page 2 was only assumed to be the second, an API that counts from 0 has an unread page 1."""
    entries = first.entries or []
    is_by_number = _next_request(first, draft, base, len(entries), 1) == _with_parameters(
        draft, first.next_number(1)
    )
    if not is_by_number or first.link() or first.own_number() is not None:
        return
    draft = _with_parameters(draft, first.next_number(0))
    page_one = _following_page(send(draft), draft, []).entries or []
    is_only_page = not page_one and read == len(entries)
    if _ids(page_one) != _ids(entries) and not is_only_page:
        raise IncompleteError(ToolReason.PAGE_SKIPPED())


def _ids(entries: list[Any]) -> list[Any]:
    """Other fields, such as a signed link, may differ between two answers."""
    return [entry.get("id", entry) if isinstance(entry, dict) else entry for entry in entries]


def _following_page(reply: Reply, draft: RelativeRequest, earlier: list[Any]) -> Page:
    try:
        page = Page(parse(reply.content), reply.headers, _parameters(draft)) if reply.status == 200 else None
    except UnreadableError:
        page = None
    if page is None or page.entries is None or page.holder.get("error") or page.holder.get("errors"):
        raise IncompleteError(ToolReason.PAGE_UNREADABLE())
    # A parameter that the API ignores brings the first page again, which would double every sum.
    if any(entry in earlier for entry in page.entries):
        raise IncompleteError(ToolReason.PAGE_REPEATS())
    return page


def _next_request(
    page: Page, draft: RelativeRequest, base: httpx2.URL, read: int, pages: int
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
        parameters = page.next_number(pages)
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


def _check_inner_lists(value: object, page: Page, exchange: Exchange, path: tuple[str, ...] = ()) -> None:
    """A list inside a record can be cut short too, as a charge's refunds are. It matters if it is used."""
    if isinstance(value, list):
        for entry in value:
            _check_inner_lists(entry, page, exchange, path)
    elif isinstance(value, dict):
        # OData marks a list in a field beside it.
        cut = [(*path, found[1]) for name in value if (found := re.fullmatch(r"(.+)@odata\.nextLink", name))]
        if path and value is not page.holder and Page(value, {}, {}).is_cut_short():
            cut.append(path)
        if any(map(exchange.may_use, cut)):
            raise IncompleteError(ToolReason.INNER_LIST_CUT())
        for name, part in value.items():
            _check_inner_lists(part, page, exchange, (*path, name))
