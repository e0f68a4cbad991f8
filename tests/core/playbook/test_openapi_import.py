import json

import pytest
from django.core.management import CommandError, call_command
from ruamel.yaml import YAML

from turns.adapters.tools.requests import draft_call
from turns.core.lint import check_playbook
from turns.core.playbook.errors import PlaybookError

SHOP = """\
openapi: 3.0.3
info: {title: Corner Shop}
servers: [{url: "https://shop.example/v1"}]
paths:
  /orders/{orderId}:
    parameters: [{$ref: "#/components/parameters/order"}]
    get:
      operationId: getOrder
      summary: "Read an order: all of it"
      responses:
        200: &order
          content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
    head: {}
  /orders/{orderId}/refunds:
    post:
      tags: [Money]
      parameters:
        - $ref: "#/components/parameters/order"
        - {in: header, name: Idempotency-Key, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema:
              required: [amountDue]
              properties:
                id: {type: string, readOnly: true}
                amountDue: {type: number, minimum: 0.01}
                key: {type: string, enum: [no, "on", 1.10]}
      responses:
        "202": {}
        "203": {<<: *order}
  /photos:
    put: {requestBody: {content: {image/png: {}}}}
components:
  parameters:
    order: {in: path, name: orderId, required: true, schema: {type: string}}
  schemas:
    Order:
      allOf:
        - $ref: "#/components/schemas/Order"
        - properties: {replaces: {type: array, items: {type: object}}}
        - properties:
            total: {type: [number, "null"]}
            note: {oneOf: [{type: string}, {type: integer}]}
            prices: {type: object, additionalProperties: {type: number}}
            replaces: {type: array, items: {$ref: "#/components/schemas/Order"}}
"""
REST_OF_PLAYBOOK = """
format: 1
name: shop
language: en
slots:
  order_id: {type: id, label: order number, pattern: "A[0-9]{4}", ask: What is the order number?}
tasks:
  total:
    label: order lookup
    examples: [what did I pay]
    steps:
      - collect: [order_id]
      - {read: get_order, as: order}
      - report: Order {order_id} comes to {order.total}.
"""


@pytest.fixture
def imported(tmp_path, capsys):
    def run(content, *options, name="shop.yaml"):
        (tmp_path / name).write_text(content, "utf-8")
        call_command("playbook", "import", str(tmp_path / name), *options)
        return capsys.readouterr().out

    return run


def tools_in(output):
    return check_playbook(output + REST_OF_PLAYBOOK, "shop.yaml").tools


def test_get_is_a_read_and_every_other_method_a_write_that_does_not_deduplicate(imported):
    tools = tools_in(output := imported(SHOP))
    assert {name: (tool.effect, tool.deduplicates, tool.connection) for name, tool in tools.items()} == {
        "get_order": ("read", False, "corner_shop"),
        "post_orders_order_id_refunds": ("write", False, "corner_shop"),
    }
    assert "WARRANT_CONNECTION_CORNER_SHOP_URL to https://shop.example/v1" in output
    assert "# Left out: HEAD /orders/{orderId}" in output
    assert "# Left out: PUT /photos: its body is not a JSON object" in output


def test_a_write_is_sent_under_the_apis_own_names(imported):
    tool = tools_in(imported(SHOP))["post_orders_order_id_refunds"]
    request = draft_call("refund", tool, {"order_id": "A1", "amount_due": "5.10", "key_2": "no"}, "k1")
    assert (request.method, request.path, request.headers["Idempotency-Key"]) == (
        "POST",
        "/orders/A1/refunds",
        "k1",
    )
    assert json.loads(request.body) == {"amountDue": 5.1, "key": "no"}
    assert tool.arguments["key_2"].options == ("no", "on", "1.10")
    assert (str(tool.arguments["amount_due"].min), tool.arguments["key_2"].optional) == ("0.01", True)
    assert tool.http.success.status == (203,)
    assert tool.returns["total"] == "number"


@pytest.mark.parametrize("name", ["shared", "described", "today"])
def test_no_argument_is_named_so_that_a_built_in_value_would_fill_it(imported, name):
    tool = tools_in(imported(SHOP.replace("amountDue", name)))["post_orders_order_id_refunds"]
    assert tool.http.body[name] == f"{{{name}_2}}"


def test_a_result_that_contains_itself_has_a_shape_that_the_check_uses(imported):
    output = imported(SHOP)
    shape = tools_in(output)["get_order"].returns
    assert (shape["note"], shape["prices"], shape["replaces"][0]["total"]) == (
        "any",
        {"*": "number"},
        "number",
    )
    with pytest.raises(PlaybookError, match="`order` has no field `totl`"):
        check_playbook(output + REST_OF_PLAYBOOK.replace("order.total", "order.totl"), "shop.yaml")


def test_json_and_a_description_in_two_files_give_the_same_tools(imported, tmp_path):
    whole = YAML(typ="safe").load(SHOP.replace("1.10", '"1.10"'))
    assert imported("\ufeff" + json.dumps(whole), name="shop.json") == imported(SHOP)
    paths, components = SHOP.split("components:\n")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/shared.yaml").write_text(f"components:\n{components}")
    assert imported(paths.replace('"#/', '"parts/shared.yaml#/')) == imported(SHOP)


@pytest.mark.parametrize("only", ["money", "*/refunds", "post_orders*"])
def test_operations_are_chosen_by_tag_path_or_name(imported, only):
    output = imported(SHOP, "--only", only, "--connection", "shop")
    assert {name: tool["connection"] for name, tool in YAML().load(output)["tools"].items()} == {
        "post_orders_order_id_refunds": "shop"
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("openapi: 3.0.3", "swagger: '2.0'", "Swagger 2"),
        ("openapi: 3.0.3", "", "not OpenAPI 3"),
        ("paths:", "webhooks:", "no operations"),
        ("head: {}", "head: {", r"shop.yaml:\d+: this is not valid YAML"),
        ("#/components/parameters/order", "https://shop.example/parts.yaml#/order", "is remote"),
        ("#/components/parameters/order", "../parts.yaml#/order", "outside the folder"),
        ("#/components/parameters/order", "parts.yaml#/order", "parts.yaml cannot be read"),
        ("#/components/parameters/order", "#/components/parameters/ordr", "leads nowhere"),
    ],
)
def test_a_description_that_cannot_be_used_names_the_cause(imported, old, new, cause):
    with pytest.raises(CommandError, match=cause):
        imported(SHOP.replace(old, new))


def test_more_than_a_playbook_holds_is_refused_with_a_way_to_choose(imported):
    paths = {f"/{'long' * 100}/{number}": {"get": {"summary": "word " * 40}} for number in range(2000)}
    with pytest.raises(CommandError, match=r"2,000 operations are too much .* --only"):
        imported(json.dumps({"openapi": "3.1.0", "paths": paths}), name="large.json")
