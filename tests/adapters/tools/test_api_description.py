import re

import pytest
from pydantic import ValidationError

from tests.adapters.tools.scripted import read, write

SEARCH = {"path": "/refunds", "query": {"ref": "{key}"}, "find": "answer.hits"}
ESCAPES = [
    "orders",
    "https://a.example/",
    "//a.example",
    "/../a",
    "/a/%2e%2e",
    "/a/..;/b",
    "/a\\b",
    "/%252e",
    "/a?b",
]


@pytest.mark.parametrize(
    ("http", "complaint"),
    [
        *[({"path": path}, "path") for path in ESCAPES],
        *[
            ({"headers": {name: "a"}}, f"cannot set {name}")
            for name in ("Authorization", "host", "Cookie", "Content-Length", "X_Forwarded_Host")
        ],
        ({"headers": {"X-A": "a\r\nb"}}, "one line"),
        ({"headers": {"X A": "a"}}, "not a header name"),
        ({"path": "/{order}"}, "{order} is not an argument; there are order_id, amount, key"),
        ({"query": {"a": "${WARRANT_SECRET_KEY}"}}, "is not an argument"),
        ({"query": {"a": "{amount"}}, "brace"),
        ({"query": {"{amount}": "a"}}, "not its name"),
        ({"query": {"a": "{amount:cents}"}}, ":x100"),
        ({"query": {"a": "{order_id:x100}"}}, "for money"),
        ({"body": {"a": {"amount": None}}}, 'in quotes: "{amount}"'),
        ({"body": {"a": float("nan")}}, "cannot be sent"),
        ({"body": {"a": "{order_id}"}}, "amount would be approved but never sent"),
        ({"method": "GET", "body": {}}, "no body"),
        ({"success": {"status": 302}}, "cannot mean success"),
        ({"failure": {"status": [500]}}, "cannot be listed as a refusal"),
        ({"success": {"when": "answer.ok =="}}, "http.success.when: it does not parse"),
        ({"error": "body.why"}, "http.error: body is unknown"),
        ({"keep": {"a": "lower(answer.a)"}}, "no function lower"),
        ({"keep": {"a": "arguments.sum"}}, "not one of the tool's arguments"),
        ({"lookup": False}, "lookup: none"),
        ({"lookup": {"path": "/refunds/{key}"}}, "find or success.when"),
        ({"lookup": SEARCH | {"query": {}}}, "must use the key"),
        ({"lookup": SEARCH | {"find": "hits"}}, "http.lookup.find: hits is unknown"),
        ({"lookup": SEARCH | {"failure": {"status": 404}}}, "cannot show that the write failed"),
        ({"lookup": SEARCH, "path": "/refunds"}, "the write never sends"),
        ({"lookup": SEARCH, "failure": {"when": "answer.denied"}}, "needs success.when too"),
    ],
)
def test_a_mistake_in_a_write_is_explained(http, complaint):
    with pytest.raises(ValidationError) as caught:
        write(http)
    assert complaint in caught.value.errors()[0]["msg"]


@pytest.mark.parametrize(
    ("http", "complaint"),
    [
        ({"method": "DELETE"}, "needs effect: write"),
        ({"query": {"a": "{key}"}}, "{key} is not an argument"),
        ({"lookup": SEARCH}, "only a write"),
    ],
)
def test_a_mistake_in_a_read_is_explained(http, complaint):
    with pytest.raises(ValidationError, match=re.escape(complaint)):
        read(http)


def test_a_tool_that_deduplicates_must_send_its_key():
    assert write({"path": "/refunds/{key}"}, deduplicates=True).deduplicates
    with pytest.raises(ValidationError, match="must send its key"):
        write({"path": "/refunds"}, deduplicates=True)


@pytest.mark.parametrize("http", [{"path": "/{note}"}, {"headers": {"Ref": "{key}-{note}"}}])
def test_neither_path_nor_key_may_rest_on_an_optional_argument(http):
    with pytest.raises(ValidationError, match="optional"):
        write(http, arguments={"note": {"optional": True}})
