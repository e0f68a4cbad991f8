import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.adapters.tools.scripted import ARGUMENTS, answer, read, write
from turns.adapters.tools.pagination import MAX_PAGES

A, B = {"id": "re_1", "amount": 300}, {"id": "re_2", "amount": 400}
LISTING = {"method": "GET", "path": "/refunds", "keep": {"paid": "sum(answer.data.map(r, r.amount))"}}
MORE = answer(200, {"data": [A], "has_more": True})


def fetch(tools, http=LISTING):
    return tools.call("refunds", read(http), {"order_id": "W1"})


@pytest.mark.parametrize(
    ("marks", "headers", "query"),
    [
        ({"has_more": True}, {}, "order_id=W1&starting_after=re_1"),
        ({"next": "/refunds?p=2"}, {}, "p=2"),
        ({"links": {"next": {"href": "?p=2"}}}, {}, "p=2"),
        ({}, {"Link": '</refunds?p=9>; rel="last", </refunds?p=2>; rel="next"'}, "p=2"),
        ({"meta": {"next_cursor": "c 2"}}, {}, "order_id=W1&cursor=c+2"),
        ({"nextPageToken": "t"}, {}, "order_id=W1&pageToken=t"),
        ({"next_page": 2}, {}, "order_id=W1&page=2"),
        ({"page": 1, "total_pages": 2}, {}, "order_id=W1&page=2"),
        ({"page": 0, "total_pages": 2}, {}, "order_id=W1&page=1"),
        ({"pageable": {}, "number": 0, "last": False}, {}, "order_id=W1&page=1"),
        ({"offset": 0, "total": 2}, {}, "order_id=W1&offset=1"),
        ({"total": 2}, {}, "order_id=W1&page=2"),
        ({"has_more": 1}, {}, "order_id=W1&starting_after=re_1"),
        ({"@odata.nextLink": "/refunds?$skip=1"}, {}, "$skip=1"),
        ({"@odata.count": 2}, {}, "order_id=W1&page=2"),
        ({"links": [{"rel": "next", "href": "/refunds?p=2"}]}, {}, "p=2"),
        ({"next_page_uri": "/refunds?p=2"}, {}, "p=2"),
        ({"pages": {"page": 1, "total_pages": 2}}, {}, "order_id=W1&page=2"),
        ({"offset": "itr7/rec1"}, {}, "order_id=W1&offset=itr7%2Frec1"),
        ({"startAt": 0, "total": 2}, {}, "order_id=W1&startAt=1"),
        ({}, {"Content_Range": "0-0/2"}, "order_id=W1&page=2"),
        *[({}, {name: 2}, "order_id=W1&page=2") for name in ("X_Total_Count", "X_WP_Total", "X_Next_Page")],
        ({}, {"X_WP_TotalPages": 2}, "order_id=W1&page=2"),
        ({}, {"X_Pagination": '{"HasNext": true}'}, "order_id=W1&page=2"),
        ({"status": "ok", "request_id": "r1", "total": 2}, {}, "order_id=W1&page=2"),
        ({"order_id": "W1", "count": 2}, {}, "order_id=W1&page=2"),
        ({"total": 2, "size": 1, "current": 1}, {}, "order_id=W1&page=2"),
        ({"result_info": {"total_count": 2}}, {}, "order_id=W1&page=2"),
        ({"next_key": "k"}, {}, "order_id=W1&next_key=k"),
        ({"end_of_stream": False, "after_url": "/refunds?c=1"}, {}, "c=1"),
    ],
)
def test_a_sum_counts_every_page(server, tools, marks, headers, query):
    first = answer(200, {"data": [A], **marks}, **headers)
    server.will(first, answer(200, {"data": [B]}), first)
    assert fetch(tools).result == {"paid": 700}
    assert server.arrivals[1].target == f"/refunds?{query}"


@pytest.mark.parametrize(
    ("asked", "marks", "query"),
    [
        ({"per_page": 1}, {}, "per_page=1&page=2"),
        ({"limit": 1}, {}, "limit=1&offset=1"),
        ({"limit": 1, "page": 1}, {}, "limit=1&page=2"),
        ({"all": 1}, {"limit": 1, "offset": 0}, "all=1&offset=1"),
        ({"page": 0, "size": 1}, {}, "size=1&page=1"),
        ({"pageNo": 1, "pageSize": 1}, {}, "pageSize=1&pageNo=2"),
        ({"page": {"number": 1, "size": 1}}, {}, "page%5Bsize%5D=1&page%5Bnumber%5D=2"),
    ],
)
def test_a_full_page_with_no_other_mark_is_not_taken_for_the_last(server, tools, asked, marks, query):
    server.will(*(answer(200, {"data": page, **marks}) for page in ([A], [B], [], [A])))
    assert fetch(tools, LISTING | {"query": asked}).result == {"paid": 700}
    assert server.arrivals[1].target == f"/refunds?order_id=W1&{query}"


@pytest.mark.parametrize(
    ("size", "marks"), [(2, {}), (1, {"has_more": False}), (1, {"total": 1}), (1, {"next": None})]
)
def test_a_page_that_is_short_or_marked_as_the_last_is_whole(server, tools, size, marks):
    server.will(answer(200, {"data": [A], **marks}))
    assert fetch(tools, LISTING | {"query": {"limit": size}}).result == {"paid": 300}
    assert len(server.arrivals) == 1


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        *[({"query": {name: 1}}, "unknown") for name in ("$top", "take", "maxRecords", "hits_per_page")],
        ({"method": "POST", "body": {"pagination": {"limit": 1}}}, "unknown"),
        *[({"query": {name: 1}}, "success") for name in ("size", "count", "price_limit")],
    ],
)
def test_a_full_page_is_unknown_if_the_next_cannot_be_asked_for(server, tools, asked, status):
    server.will(answer(200, {"data": [A]}))
    assert fetch(tools, LISTING | asked).status == status


def test_the_default_protocol_asks_for_the_next_page_in_its_body(server, tools):
    server.will(answer(200, {"refunds": [A], "next_cursor": "c"}), answer(200, {"refunds": [B]}))
    assert fetch(tools, {}).result == {"refunds": [A, B]}
    assert json.loads(server.arrivals[1].body) == {"order_id": "W1", "cursor": "c"}


@pytest.mark.parametrize(
    "responses",
    [
        [MORE],
        [MORE, answer(500)],
        [MORE, answer(200, {"data": [], "error": "bad cursor"})],
        [answer(200, {"data": [A], "total_count": 3}), answer(200, {"data": [B]})],
        [answer(200, {"data": [A], "total_pages": 2}), answer(200, {"data": []})],
        [answer(200, {"data": [A], "other": [B], "has_more": True})],
        [answer(200, {"data": [{"id": n, "amount": 1}], "has_more": True}) for n in range(MAX_PAGES + 5)],
    ],
)
def test_a_list_that_cannot_be_read_whole_is_unknown(server, tools, responses):
    server.will(*responses)
    observation = fetch(tools)
    assert (observation.status, observation.result) == ("unknown", None)
    assert "more pages" in observation.error
    assert len(server.arrivals) <= MAX_PAGES


def test_a_next_page_on_another_host_is_not_fetched(server, other_server, tools):
    server.will(answer(200, {"data": [A], "next": f"{other_server.url}/refunds?p=2"}))
    assert (fetch(tools).status, other_server.arrivals) == ("unknown", [])


@pytest.mark.parametrize(("keep", "status"), [(None, "unknown"), ({"id": "answer.id"}, "success")])
def test_a_list_cut_short_inside_a_record_matters_if_it_is_used(server, tools, keep, status):
    server.will(answer(200, {"id": "ch_1", "refunds": {"data": [A], "has_more": True}}))
    assert fetch(tools, {"keep": keep}).status == status


@pytest.mark.parametrize(
    "body",
    [
        {"order_id": "W1", "items": [A], "total": 640},
        {"items": [A, B], "total": 700},
        {"order_id": "W1", "items": [{"quantity": 3}], "total_items": 3},
        {"title": "Emma", "authors": ["Austen"], "pages": 474},
        {"order": {"id": "W1", "items": [A], "total": 640, "next": "ship"}},
        {"data": [A], "has_more": False, "next_cursor": "c"},
        {"data": [A], "next": None, "count": 1},
        {"data": [A], "meta": {"has_more": False}, "links": {"next": "/refunds?after=re_1"}},
        {"id": "W1", "items": [A], "metadata": {"page": "checkout"}, "total": 640},
    ],
)
def test_a_whole_answer_takes_one_request(server, tools, body):
    server.will(answer(200, body))
    assert (fetch(tools, {}).result, len(server.arrivals)) == (body, 1)


def test_a_playbook_can_ask_for_the_first_page_only(server, tools):
    server.will(MORE)
    assert fetch(tools, LISTING | {"pages": "first"}).result == {"paid": 300}


@pytest.mark.parametrize(("first", "status"), [(A, "success"), (A | {"ref": "k1"}, "unknown")])
def test_a_lookup_searches_every_page(server, tools, first, status):
    server.will(answer(200, {"data": [first], "has_more": True}), answer(200, {"data": [B | {"ref": "k1"}]}))
    lookup = {"path": "/refunds", "find": "answer.data.filter(r, has(r.ref) && r.ref == key)"}
    arguments = ARGUMENTS | {"amount": "400"}
    assert tools.look_up("refund", write({"lookup": lookup}), arguments, "k1").status == status


@pytest.mark.parametrize(
    "wrap",
    [
        lambda entries, link: {
            "_embedded": {"refunds": entries},
            "_links": {"next": link and {"href": link}},
        },
        lambda entries, link: {"d": {"results": entries, "__next": link}},
    ],
    ids=["HAL", "OData 2"],
)
def test_a_wrapped_list_is_read_whole(server, tools, wrap):
    server.will(answer(200, wrap([A], "/refunds?p=2")), answer(200, wrap([B], None)))
    assert fetch(tools, {}).result == wrap([A, B], None)


@pytest.mark.parametrize("keep", [None, {"order": "answer.data"}])
@pytest.mark.parametrize(
    "order",
    [
        {"refunds": {"edges": [{"node": A}], "pageInfo": {"hasNextPage": True}}},
        {"refunds": {"nodes": [A], "totalCount": 2}},
        {"refunds": {"results": [A], "next": "/refunds?p=2"}},
        {"refunds": [A], "refunds@odata.nextLink": "/refunds?p=2"},
    ],
)
def test_a_list_cut_short_deep_in_a_kept_record_is_unknown(server, tools, order, keep):
    server.will(answer(200, {"data": {"order": order}}))
    assert "cut short" in fetch(tools, {"keep": keep}).error


def test_a_list_cut_short_on_an_earlier_page_is_unknown(server, tools):
    cut = A | {"fees": {"data": [B], "has_more": True}}
    server.will(answer(200, {"data": [cut], "has_more": True}), answer(200, {"data": [B]}))
    assert "cut short" in fetch(tools, {}).error


def test_a_rate_limit_is_no_count_of_entries(server, tools):
    server.will(answer(200, {"data": [A]}, X_RateLimit_Total=3000))
    assert fetch(tools).result == {"paid": 300}


def numbered(pages, start, marks):
    """An API whose answers never give their own page's number."""

    def respond(handler):
        at = int(parse_qs(urlsplit(handler.path).query).get("page", [start])[0]) - start
        entries = [{"id": at, "amount": 1, "link": handler.path}] if at < pages else []
        answer(200, {"data": entries, **marks(at + 1 < pages)})(handler)

    return respond


@pytest.mark.parametrize("marks", [lambda more: {}, lambda more: {"last": not more}], ids=["none", "last"])
@pytest.mark.parametrize(
    ("pages", "start", "asked", "paid"),
    [(3, 1, {}, 3), (3, 0, {}, None), (2, 0, {}, None), (1, 0, {}, 1), (3, 0, {"page": 0}, 3)],
)
def test_pages_that_may_count_from_0_are_whole_or_unknown(server, tools, marks, pages, start, asked, paid):
    server.will(numbered(pages, start, marks))
    observation = fetch(tools, LISTING | {"query": {"per_page": 1, **asked}})
    assert (observation.status, observation.result) == (
        ("success", {"paid": paid}) if paid else ("unknown", None)
    )
