import pytest

from tests.console.demo.retail.visits import Visit
from tests.pipeline.conversations.visits import CHINESE_SHOP, open_tasks, visit_after
from turns.core.playbook.loader import parse_playbook

BOTH_ADDRESSES = ["change_account_address", "change_address"]


@pytest.mark.parametrize(
    ("words", "tasks"),
    [
        ("cancel W1000002, also refund 10 dollars on it", ["cancel_order", "refund"]),
        ("cancel my lamp order and cancel my bicycle order", ["cancel_order", "cancel_order"]),
        ("cancel W1000002, likewise W1000005", ["cancel_order", "cancel_order"]),
        ("return W1000003, wrong size on W1000007", ["exchange_items", "return_items"]),
        ("cancel W1000002, my default address is wrong", ["cancel_order", "change_account_address"]),
        ("wrong size on W1000003", ["exchange_items"]),
        ("return the headphones. Also return the bicycle", ["return_items", "return_items"]),
        ("change my default address and the address of W1000002", BOTH_ADDRESSES),
        ("update the address on W1000002 and the address on my account", BOTH_ADDRESSES),
        ("change the address of W1000002 as well as my default address", BOTH_ADDRESSES),
        ("change the payment method and the address on W1000002", ["change_address", "change_payment"]),
        ("cancel W1000002 and change my default address", ["cancel_order", "change_account_address"]),
        ("change the address of W1000002 and the payment method should stay", ["change_address"]),
        ("取消订单W1000002，另外再退款10元", ["cancel_order", "refund"]),
    ],
)
def test_each_request_is_opened(words, tasks):
    visit = visit_after(words)
    assert (open_tasks(visit), len(visit.reasons)) == (tasks, 1)


@pytest.mark.parametrize(
    ("words", "orders"),
    [
        ("cancel W1000002 and keep W1000001", ["#W1000002"]),
        ("I want to keep order W1000001, cancel W1000002", ["#W1000002"]),
        ("cancel W1000002 but leave W1000001 alone", ["#W1000002"]),
        ("取消W1000002，W1000001保留", ["#W1000002"]),
        ("cancel W1000002, keep W1000001 and W1000005", ["#W1000002"]),
        ("I'll keep W1000003 but want $20 back, and where is W1000004?", ["#W1000003"]),
        ("cancel W1000002 and maybe W1000001 at the same time", ["#W1000001", "#W1000002"]),
        ("cancel W1000002, and I do not want to keep W1000001", ["#W1000001", "#W1000002"]),
    ],
)
def test_a_record_that_is_to_be_kept_gets_no_request(words, orders):
    requests = visit_after(words).rehearsal.state.requests
    assert sorted(request.slots["order_id"].value for request in requests) == orders


@pytest.mark.parametrize(
    "words", ["For W1000002, cancel it, and for W1000003, refund $5", "取消W1000002，W1000003的话，退款5元"]
)
def test_a_record_named_before_its_request_goes_with_that_request(words):
    requests = visit_after(words).rehearsal.state.requests
    assert sorted((request.task, request.slots["order_id"].value) for request in requests) == [
        ("cancel_order", "#W1000002"),
        ("refund", "#W1000003"),
    ]


def test_a_refund_that_the_cancellation_has_used_up_is_refused_with_the_reason():
    visit = visit_after("cancel W1000002, also refund 10 dollars on it", "no longer needed", "yes")
    assert "Sorry, there is nothing left to refund on order #W1000002." in visit.reply
    assert [tool for tool, _ in visit.writes] == ["cancel_pending_order"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("cancel W1000002 and give me $20 back", "AMOUNT_INCLUDED"),
        ("cancel W1000002 and book me a flight to Paris", "PART_MISSED"),
        ("cancel W1000002 and cancel my newsletter subscription", "PART_MISSED"),
        ("cancel W1000002 and I want a refund for my headphones order", "PART_MISSED"),
        ("cancel W1000002. Do you sell batteries?", "PART_MISSED"),
        ("cancel W1000002. Also, can you send me an invoice for W1000003?", "PART_MISSED"),
        ("cancel W1000002 and update my phone number", "PART_MISSED"),
        ("cancel W1000002 and waive fees", "PART_MISSED"),
        ("cancel W1000002 and desk W1000001", "PART_MISSED"),
        ("cancel W1000002 and leave W1000001 with a neighbour", "PART_MISSED"),
        ("cancel W1000002 plus I need a VAT receipt", "PART_MISSED"),
        ("cancel W1000002, send me an invoice for W1000003", "PART_MISSED"),
        ("cancel W1000002, expedite W1000005", "PART_MISSED"),
        ("cancel W1000002 and please insure order W1000005", "PART_MISSED"),
        ("取消订单W1000002，催一下W1000005", "PART_MISSED"),
        ("取消订单W1000002，核实一下积分", "PART_MISSED"),
        (". Apart from W1000001, cancel W1000002", "VALUE_LEFT_OUT"),
        ("除了W1000001，W1000002也取消", "VALUE_LEFT_OUT"),
        ("取消订单W1000002并退款10元", "AMOUNT_INCLUDED"),
        ("取消订单W1000002，顺便帮我开一张发票", "PART_MISSED"),
        ("取消订单W1000002，你们卖电池吗？", "PART_MISSED"),
    ],
)
def test_a_request_that_is_not_opened_is_answered(words, reason):
    visit = visit_after(words)
    assert (visit.reasons[0], open_tasks(visit)) == (reason, ["cancel_order"])
    assert visit.value("order_id") == "#W1000002"
    assert not visit.rehearsal.state.held


@pytest.mark.parametrize(
    "words",
    [
        "I want to cancel W1000002. Can you help me?",
        "Hi, how are you today? I need to cancel W1000002",
        "cancel W1000002 and refund everything straight away please",
        "exchange the bicycle and I'd like a red medium frame",
        "return W1000003 and my headphones",
        "exchange the desk, do you have walnut?",
        "return the headphones and send the money to my original card",
        "取消订单W1000002，可以吗？",
    ],
)
def test_more_words_about_the_same_request_are_not_another(words):
    assert "PART_MISSED" not in visit_after(words).reasons


@pytest.mark.parametrize(
    ("words", "orders"),
    [
        ("cancel the bicycle order", ["#W1000002", "#W1000005"]),
        ("cancel the kettle order", ["#W1000002"]),
        ("cancel the whole order", ["#W1000002"]),
    ],
)
def test_the_open_task_is_opened_again_only_for_another_record(words, orders):
    visit = visit_after("cancel W1000002", words)
    assert [request.slots["order_id"].value for request in visit.rehearsal.requests] == orders


@pytest.mark.parametrize(
    "words",
    ["can you just cancel the refund?", "could we drop that refund please", "how do I cancel my refund?"],
)
def test_asking_to_cancel_the_open_request_ends_it_and_opens_no_cancellation(words):
    assert open_tasks(visit_after("Refund $700 on W1000007", "yes", words)) == []


def test_wondering_about_cancelling_the_open_request_keeps_it():
    visit = visit_after("Refund $700 on W1000007", "yes", "if it takes long can I cancel the refund?")
    assert "refund" in open_tasks(visit)


def test_a_second_object_that_no_task_takes_is_answered():
    visit = visit_after("change my default address and my password")
    assert (visit.reasons[0], open_tasks(visit)) == ("PART_MISSED", ["change_account_address"])


@pytest.mark.parametrize(
    "words",
    [
        *(
            f"Cancel W1000002{joint}send me a catalogue"
            for joint in (", ", ". ", "; ", " - ", " & ", " ", "\n")
        ),
        *(f"取消订单W1000002{joint}寄一本目录给我" for joint in ("，", "。", " ", "然后", "并")),
        "Send me a catalogue, cancel W1000002",
        "1) cancel W1000002 2) wrap my next parcel",
        "Cancel W1000002. I need a receipt",
        "Cancel W1000002, a catalogue please",
        "Cancel W1000002, unsubscribe me",
        "Cancel W1000002, stop sending newsletters",
        "Cancel W1000002, send me an invoice for it",
        "return the headphones, send me a catalogue",
        "return the headphones, send me a return label",
        "Refund $10 on W1000003 and I need a refund receipt",
        "订单W1000007退款70元，给我一张退款凭证",
        "取消订单W1000002；我要发票",
        "请寄一本目录，取消订单W1000002",
    ],
)
def test_a_request_that_nothing_covers_is_answered_however_it_is_joined(words):
    visit = visit_after(words)
    assert (visit.reasons[0], len(open_tasks(visit))) == ("PART_MISSED", 1)


@pytest.mark.parametrize("words", ["No longer needed.", "Never mind.", "Any news?"])
def test_a_request_that_nothing_covers_is_answered_in_a_later_message(words):
    assert "PART_MISSED" in visit_after("cancel W1000002", f"{words} Post me a catalogue").reasons


@pytest.mark.parametrize(
    "words",
    [
        "Cancel W1000002, I ordered it by mistake",
        "Cancel W1000002, found a cheaper one elsewhere",
        "Cancel W1000002, have a nice day",
        "Cancel W1000002, wrong size",
        "Wrong address, cancel W1000002",
        "Cancel W1000002, I moved",
        "W1000003 doesn't fit, I want to return it",
        "Refund $10 on W1000003 because it's the wrong colour",
        "Cancel W1000002, excuse my English",
        "Cancel W1000002, I need the money for rent",
        "Cancel W1000002 because I want a bigger model",
        "Cancel W1000002, please do it today",
        "Cancel W1000002, put the money back on my card",
        "I really need some help here. Cancel W1000002",
        "exchange the desk, give me walnut with metal legs",
        "Cancel W1000002, hit the wrong button",
        "Cancel W1000002, I need a bigger one",
        "return the headphones, give me a full refund",
        *(
            f"取消订单W1000002，{why}"
            for why in ("改主意了", "把地址填错了", "加班没空收货", "送人的不需要了")
        ),
        "取消订单W1000002，我买错了",
        "我要取消订单，订单号 W1000002",
        "我要取消订单，预订编号 W1000002",
        "取消订单W1000002，发货太慢了",
        "取消订单W1000002，我要搬家了",
        "取消订单W1000002，因为我需要用钱",
        "取消订单W1000002，请尽快处理，谢谢",
    ],
)
def test_a_reason_or_a_remark_is_no_request(words):
    visit = visit_after(words)
    assert "PART_MISSED" not in visit.reasons
    assert len(open_tasks(visit)) == 1


@pytest.mark.parametrize(
    ("words", "orders"),
    [
        ("Change the address and the payment method of W1000002", ["#W1000002", "#W1000002"]),
        ("Change the address of W1000002 and the payment method", ["#W1000002", "#W1000002"]),
        ("For W1000002, change the address and the payment method", ["#W1000002", "#W1000002"]),
        ("Change my address and my payment method on my lamp order", ["#W1000002", "#W1000002"]),
        ("给W1000007退款70元并取消", ["#W1000007", "#W1000007"]),
        ("Change the address of W1000002 and cancel my other order", ["#W1000002", None]),
        ("cancel my order and return W1000003", [None, "#W1000003"]),
        ("cancel W1000002 and return the headphones", ["#W1000002", "#W1000003"]),
    ],
)
def test_a_record_named_once_serves_each_request_that_names_no_other(words, orders):
    held = (request.slots.get("order_id") for request in visit_after(words).rehearsal.requests)
    assert [slot and slot.value for slot in held] == orders


TWO_CHANGES = "Change the address and the payment method"


@pytest.mark.parametrize(
    ("script", "orders"),
    [
        ((TWO_CHANGES, "W1000002"), ["#W1000002", "#W1000002"]),
        ((TWO_CHANGES, "the lamp one"), ["#W1000002", "#W1000002"]),
        ((TWO_CHANGES, "W9999999", "W1000002"), ["#W1000002", "#W1000002"]),
        (("where is W1000001?", TWO_CHANGES, "W1000002"), ["#W1000002", "#W1000002"]),
        (("where is W1000001?", TWO_CHANGES, "never mind"), [None]),
        (("cancel my order and return an item", "W1000002"), [None, "#W1000002"]),
    ],
)
def test_requests_about_one_unnamed_record_ask_for_it_once(script, orders):
    held = (request.slots.get("order_id") for request in visit_after(*script).rehearsal.state.requests)
    assert [slot and slot.value for slot in held] == orders


def test_a_problem_that_answers_the_question_for_a_reason_opens_nothing():
    visit = visit_after("cancel W1000002", "it's the wrong color")
    assert (visit.reasons[0], open_tasks(visit)) == ("INVALID_VALUE", ["cancel_order"])


def test_a_problem_is_a_reason_in_chinese_too():
    playbook = parse_playbook(
        CHINESE_SHOP.replace("申请退款", "质量不好").replace("cancel_order, issue_refund", "cancel_order")
    )
    visits = [Visit(playbook=playbook) for _ in range(2)]
    visits[0].say("W1000002质量不好")
    visits[1].say("质量不好，取消订单W1000002")
    assert [open_tasks(visit) for visit in visits] == [["refund"], ["cancel_order"]]


def test_a_record_that_is_set_apart_needs_no_remark_if_the_same_was_asked_for_it():
    visit = visit_after("cancel W1000001", "Apart from W1000001, cancel W1000002")
    assert (visit.reasons, open_tasks(visit)) == (["VALUE_MISSING"], ["cancel_order", "cancel_order"])


@pytest.mark.parametrize(
    ("script", "task"),
    [
        (
            ["refund $20 on W1000002, wrong address, it should be 1 Main St, Austin, TX 78701"],
            "change_address",
        ),
        (["refund $20 on W1000002. Wrong payment method too"], "change_payment"),
        (["return the desk from W1000003, different size for the headphones"], "exchange_items"),
        (["cancel W1000002", "no wait, the address is wrong, fix that instead"], "change_address"),
    ],
)
def test_a_problem_that_is_more_than_a_reason_opens_its_task(script, task):
    assert task in open_tasks(visit_after(*script))


@pytest.mark.parametrize(
    ("script", "opened"),
    [
        (["cancel W1000002, also W1000001 has the wrong address"], "cancel_order 2, change_address 1"),
        (["cancel W1000002 and W1000001 has the wrong address"], "cancel_order 2, change_address 1"),
        (["W1000002取消，W1000003退款20元"], "cancel_order 2, refund 3"),
        (["I want a refund", "W1000003 is the wrong size"], "refund 3"),
    ],
)
def test_an_id_that_is_the_subject_of_a_clause_goes_to_one_request(script, opened):
    requests = visit_after(*script).rehearsal.state.requests
    assert ", ".join(sorted(f"{r.task} {r.slots['order_id'].value[-1]}" for r in requests)) == opened
