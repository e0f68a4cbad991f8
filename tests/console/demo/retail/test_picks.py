import json
from datetime import date

import pytest

from bench.retail.customer import Customer
from bench.retail.tasks import account, drawn_tasks, replay
from console.demo.backends import Shop
from tests.console.demo.retail.visits import ADA, BEN, Visit, retail
from tests.world import LEE
from turns.adapters.llm.reader.findings import as_extraction
from turns.adapters.llm.reader.prompt import ModelFinding
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate
from turns.core.contracts.inputs import Change, Correction
from turns.core.grounding.evidence_check import check
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.interface import ReaderContext

RETURN = f"{ADA} return W1000003"
DESK, HEADPHONES = "8000000501", "8000000401"


def ids(value):
    return [pick["id"] for pick in value]


def test_what_came_with_the_request_is_not_asked_for():
    visit = Visit()
    visit.say(
        "I'm Ada Park, zip 94110. Change the lamp in order W1000002 to a blue one and use my gift card", "yes"
    )
    swap = {"item_ids": ["8000000101"], "new_item_ids": ["8000000102"], "payment_method_id": "gift_card_1001"}
    assert visit.writes == [("modify_pending_order_items", {"order_id": "#W1000002", **swap})]


def test_words_that_fit_several_options_narrow_the_question_and_pick_nothing():
    visit = Visit()
    reply = visit.say(f"{ADA} change the lamp in order W1000002 to blue", "my card")
    assert (visit.value("payment_method"), "PayPal" in reply) == (None, False)
    visit.say("the second")
    assert visit.value("payment_method") == {"id": "gift_card_1001", "label": "gift card"}


def test_a_summary_can_be_added_to_and_taken_from():
    visit = Visit()
    visit.say(RETURN, "the headphones", "visa", "and the desk too")
    assert ids(visit.value("items")) == [DESK, HEADPHONES]
    visit.say("actually I'll keep the headphones")
    assert ids(visit.value("items")) == [DESK]


@pytest.mark.parametrize("text", ["yes, the desk", "yes the headphones tomorrow", "yes, to the gift card"])
def test_a_yes_that_names_anything_else_confirms_nothing(text):
    visit = Visit()
    visit.say(RETURN, "the headphones", "visa", text)
    assert not visit.writes
    assert not visit.rehearsal.approvals


def test_changing_one_replacement_keeps_the_other():
    visit = Visit()
    visit.say(
        f"{ADA} change both items in order W1000002", "blue", "blue", "visa", "actually make the lamp black"
    )
    assert ids(visit.value("new_items")) == ["8000000103", "8000000202"]


def test_a_zip_code_that_was_not_at_hand_can_still_be_given():
    assert "shows as" in Visit().say("where is W1000002", "Ada Park", "I don't know", "oh, it's 94110")


def test_a_changed_pick_cancels_confirmation_and_approval():
    visit = Visit()
    visit.say(RETURN, "both", "visa", "yes")
    assert visit.rehearsal.approvals
    assert "going back to your gift card" in visit.say("actually, put it on the gift card")
    assert "DETAILS_CHANGED" in visit.reasons
    assert not visit.rehearsal.approvals


@pytest.mark.parametrize(
    ("change", "reason"), [({"price": 60}, "DETAILS_CHANGED"), ({"available": False}, "ITEM_UNAVAILABLE")]
)
def test_a_pick_is_held_to_what_is_read_just_before_the_write(change, reason):
    visit = Visit()
    visit.say(f"{ADA} change the lamp in order W1000002 to blue", "visa")
    lamp = next(product for product in visit.shop.products.values() if product["name"] == "Desk Lamp")
    lamp["variants"]["8000000102"].update(change)
    visit.say("yes")
    assert (reason in visit.reasons, visit.writes) == (True, [])


def test_another_order_number_drops_the_items_of_the_first():
    visit = Visit()
    reply = visit.say(RETURN, "the headphones", "visa", "sorry, I meant W1000007")
    assert (visit.value("items"), "Bicycle" in reply) == (None, True)


def test_one_item_bought_twice_can_become_two_different_ones():
    visit = Visit()
    lines = visit.shop.orders["#W1000002"]["items"]
    lines[1] = json.loads(json.dumps(lines[0], default=float))
    visit.say(f"{ADA} change both lamps in order W1000002", "black", "blue", "paypal", "yes")
    assert [line["options"]["color"] for line in lines] == ["black", "blue"]


def test_an_order_is_found_without_its_number():
    visit = Visit()
    visit.say(f"{ADA} cancel my order", "I don't have the number", "the one with the kettle")
    assert visit.value("order_id") == "#W1000002"


def test_an_address_can_be_taken_from_another_order():
    visit = Visit()
    visit.shop.orders["#W1000005"]["address"] = visit.shop.users["ben_okafor_1002"]["address"]
    visit.say(f"{ADA} change the address of W1000002 to the same as on W1000005", "yes")
    assert [(values["order_id"], values["city"]) for _, values in visit.writes] == [("#W1000002", "Chicago")]


def test_a_customer_found_by_zip_code_is_still_known_after_moving():
    visit = Visit()
    visit.say("Ada Park, 94110", "change my default address to 9 Oak Lane, Denver, CO 80202", "yes")
    assert "shows as pending" in visit.say("where is W1000002?")


def correct(visit, slot, value, scope="r1"):
    changes = (Change(scope=scope, slot=slot, value=value),)
    return visit.take(
        Correction(base_version=visit.rehearsal.state.version, reason="x", changes=changes, by=LEE)
    )


@pytest.mark.parametrize("value", [DESK, [DESK], "the desk", [{"id": DESK, "label": "anything"}]])
def test_a_supervisor_corrects_a_pick_by_id_or_in_words(value):
    visit = Visit()
    visit.say(RETURN, "the headphones", "visa")
    correct(visit, "items", value)
    assert visit.value("items") == [{"id": DESK, "label": "Standing Desk (top: oak, width: 120 cm, $640.00)"}]


def test_a_correction_to_what_is_no_option_lists_the_options():
    visit = Visit()
    visit.say(RETURN, "the headphones", "visa")
    correct(visit, "items", ["8000000302"])
    assert f"[{DESK}]" in visit.stages.refusal.why
    assert ids(visit.value("items")) == [HEADPHONES]


def test_only_a_supervisor_gives_the_conversation_to_another_customer():
    visit = Visit()
    visit.say(f"{ADA} where is W1000002")
    correct(visit, "email", BEN, scope=None)
    assert "shows as pending" in visit.say("where is W2000001")


def understood(visit, text, extraction):
    rehearsal = visit.rehearsal
    context = ReaderContext(text, rehearsal.state, retail(), rehearsal.now.date())
    return check(extraction, context.message, 9)


def test_a_models_quote_is_read_in_its_whole_sentence():
    visit = Visit()
    visit.say(RETURN)
    text = "Would everything but the desk be possible"
    found = [ModelFinding(quote="the desk", label="gives_items", value="the desk")]
    context = ReaderContext(text, visit.rehearsal.state, retail(), date(2026, 3, 2))
    signals = understood(visit, text, as_extraction(found, context)).signals
    assert DESK not in str(signals)


def test_a_pick_that_does_not_follow_from_its_quote_is_rejected():
    visit = Visit()
    visit.say(RETURN)
    event = EventCandidate(kind="inform", quote="q", subject="items", value=[DESK])
    extraction = Extraction(quotes=(QuoteCandidate(id="q", text="the headphones"),), events=(event,))
    understanding = understood(visit, "the headphones", extraction)
    assert [rejection.reason for rejection in understanding.rejections] == ["VALUE_NOT_IN_QUOTE"]


IN_CHINESE = """
format: 1
name: shop
language: zh
identity: [full_name, zip]
slots:
  full_name: {type: name, label: 姓名, scope: conversation, ask: 请问您的姓名是？}
  zip: {type: id, label: 邮编, pattern: "[0-9]{5}", scope: conversation, ask: 请问您的邮编是？}
  order_id: {type: id, label: 订单号, pattern: "W[0-9]{7}", prefix: "#", ask: 请问订单号是多少？}
  items:
    {type: pick, label: 商品, many: true, from: order.items, id: item_id, show: "{this.name}", ask: 换哪些？}
  new_items:
    type: pick
    label: 款式
    for_each: items
    from: products.filter(p, p.product_id == each.product_id)[0].variants
    id: item_id
    show: "{this.options}"
    ask: "{each}要换成哪个款式？"
tools:
  find_user_id_by_name_zip:
    {connection: shop, effect: read, arguments: {first_name: {}, last_name: {}, zip: {}}}
  get_order_details: {connection: shop, effect: read, arguments: {order_id: {}}}
  get_product_details: {connection: shop, effect: read, arguments: {product_id: {}}}
facts:
  chosen: {value: "new_items.map(i, i.item_id)"}
tasks:
  exchange:
    label: 换货
    examples: [换货, 换成]
    steps:
      - collect: [full_name, zip]
      - read: find_user_id_by_name_zip
        with: {first_name: full_name.first_name, last_name: full_name.last_name}
        identifies: true
      - collect: order_id
      - {read: get_order_details, as: order}
      - collect: items
      - {read: get_product_details, for_each: items, with: {product_id: each.product_id}, as: products}
      - collect: new_items
      - report: 您选的是{chosen}。
"""


@pytest.mark.parametrize(
    "messages",
    [
        ["我要换货", "王小明", "94110", "W1000002", "两个都要", "蓝色的", "第三个"],
        ["我叫王小明，邮编94110，订单W1000002要换货，把台灯换成蓝色的，水壶换成黑色的"],
    ],
)
def test_picks_work_in_chinese(messages):
    visit = Visit(playbook=parse_playbook(IN_CHINESE))
    visit.shop.users["ada_park_1001"]["name"] = {"first_name": "小明", "last_name": "王"}
    colours = {"white": "白色", "blue": "蓝色", "black": "黑色", "red": "红色", "silver": "银色"}
    for line, name in zip(visit.shop.orders["#W1000002"]["items"], ("台灯", "水壶"), strict=True):
        line["name"] = name
        for variant in visit.shop.products[line["product_id"]]["variants"].values():
            variant["options"] = {"颜色": colours[variant["options"]["color"]]}
    assert "8000000102和8000000203" in visit.say(*messages)


@pytest.mark.parametrize("task", drawn_tasks(Shop.sample(), 6, seed=1), ids=lambda task: task.id)
def test_a_scripted_customer_leaves_the_shop_as_a_replay_does(task):
    shop = Shop.sample()
    visit = Visit(account(shop, task.user_id))

    def say(text):
        reply = visit.say(text)
        while visit.rehearsal.approvals:
            reply = visit.approve()
        return reply

    Customer(task, account(shop, task.user_id), say).talk()
    expected, _ = replay(task, shop)
    assert (visit.shop.orders, visit.shop.users) == (expected.orders, expected.users)


@pytest.mark.parametrize("words", ["my gift card", "my visa ending in 1234"])
def test_a_method_that_is_not_on_file_is_not_taken_for_one_that_is(words):
    shop = Shop.sample()
    methods = next(user for user in shop.users.values() if user["email"] == ADA)["payment_methods"]
    del methods["gift_card_1001"]
    visit = Visit(shop)
    reply = visit.say(f"{ADA} return the headphones in W1000003 to {words}")
    assert (visit.value("refund_method"), "Shall I" in reply) == (None, False)
