from types import SimpleNamespace

import pytest

from tests.console.demo.airline.visits import AirlineVisit
from tests.console.demo.retail.visits import Visit
from tests.guarded import Guarded
from tests.pipeline.conversations.visits import CHINESE_SHOP, open_tasks, visit_after
from tests.pipeline.steps import InterceptedTools, once, refund, times_said
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.contracts.statuses import Lifecycle
from turns.core.playbook.loader import parse_playbook

CANCEL_AND_REFUND = ("cancel W1000002", "Refund $10 on W1000003")
TWO_CANCELLATIONS = ("cancel W1000002", "cancel W1000001")
TWO_REFUNDS = ("Refund $10 on W1000003", "Refund $20 on W1000007")
RETURN = ("return the desk and the headphones in W1000003", "original")
IN_CHINESE = ("取消订单W1000002", "订单W1000007退款70元")


def open_requests(visit):
    return [
        " ".join((request.task, *(request.slots[name].value for name in sorted(request.slots))))
        for request in visit.rehearsal.requests
        if request.lifecycle is Lifecycle.OPEN
    ]


def open_orders(visit):
    return [request.slots["order_id"].value for request in visit.rehearsal.state.requests]


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (CANCEL_AND_REFUND, "never mind the cancellation of order W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "never mind the cancellation I wanted for W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "never mind W1000002", "refund 10.00 #W1000003"),
        (CANCEL_AND_REFUND, "Never mind, order W1000002", "refund 10.00 #W1000003"),
        (TWO_CANCELLATIONS, "don't cancel W1000002", "cancel_order #W1000001"),
        (TWO_CANCELLATIONS, "never mind, don't cancel W1000002", "cancel_order #W1000001"),
        (TWO_CANCELLATIONS, "forget about W1000002 but keep W1000001", "cancel_order #W1000001"),
        (TWO_REFUNDS, "never mind the $10 refund", "refund 20.00 #W1000007"),
        (IN_CHINESE, "W1000002不用取消了", "refund 70.00 #W1000007"),
        (IN_CHINESE, "W1000002算了", "refund 70.00 #W1000007"),
    ],
)
def test_a_withdrawal_ends_the_request_that_it_names_and_said_again_changes_nothing(script, words, left):
    visit = visit_after(*script, words)
    assert (visit.reasons[0], open_requests(visit)) == ("WITHDRAWN", [left])
    visit.say(words)
    assert (visit.reasons[0], open_requests(visit)) == ("NOT_MADE", [left])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (CANCEL_AND_REFUND, "never mind the return of W1000001"),
        (CANCEL_AND_REFUND, "never mind the refund on W1000001"),
        (CANCEL_AND_REFUND, "never mind the $20 refund"),
        (CANCEL_AND_REFUND, "forget the $20"),
        (CANCEL_AND_REFUND, "never mind the bicycle order"),
        (IN_CHINESE, "钢琴的订单不用管了"),
        (TWO_CANCELLATIONS, "don't cancel W1000005"),
        (TWO_CANCELLATIONS, "cancel W1000005. Actually, don't"),
        (("cancel W1000002", "I want a refund"), "never mind W1000001"),
        (IN_CHINESE, "W1000001不用取消了"),
    ],
)
def test_a_withdrawal_of_what_was_never_asked_for_says_so_and_changes_nothing(script, words):
    visit = visit_after(*script)
    before = open_requests(visit)
    visit.say(words)
    assert (visit.reasons[0], open_requests(visit)) == ("NOTHING_TO_WITHDRAW", before)


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (TWO_CANCELLATIONS, "never mind W1000002 and W1000001", []),
        (TWO_CANCELLATIONS, "never mind the cancellation of the kettle", ["cancel_order #W1000001"]),
        (CANCEL_AND_REFUND, "never mind, forget the cancellation", ["refund 10.00 #W1000003"]),
        (
            TWO_CANCELLATIONS,
            "never mind W1000002, refund $10 on W1000003",
            ["cancel_order #W1000001", "refund 10.00 #W1000003"],
        ),
        (
            TWO_CANCELLATIONS,
            "don't cancel W1000002, cancel W1000005",
            ["cancel_order #W1000001", "cancel_order #W1000005"],
        ),
        (("cancel W1000002",), "don't cancel W1000002, refund $10 on it", ["refund 10.00 #W1000002"]),
        (("cancel W1000002",), "never mind, it's W1000001", ["cancel_order #W1000001"]),
        (
            CANCEL_AND_REFUND,
            "forget W1000002, I meant W1000001",
            ["cancel_order #W1000001", "refund 10.00 #W1000003"],
        ),
        (CANCEL_AND_REFUND, "never mind the lamp order", ["refund 10.00 #W1000003"]),
        (CANCEL_AND_REFUND, "never mind the whole order", ["cancel_order #W1000002"]),
        (TWO_REFUNDS, "forget the $10", ["refund 20.00 #W1000007"]),
        (TWO_REFUNDS[:1], "forget the $10, make it $15", ["refund 15.00 #W1000003"]),
        (TWO_REFUNDS[:1], "forget the $10, $15 please", ["refund 15.00 #W1000003"]),
        (TWO_REFUNDS[:1], "forget it I don't want $20", []),
        (TWO_REFUNDS, "don't refund $10", ["refund 20.00 #W1000007"]),
        (("cancel my order",), "never mind I found W1000002", ["cancel_order #W1000002"]),
        (("cancel W1000002",), "never mind the cancellation, it was a mistake", []),
        ((), "不要取消W1000002，退款10元", ["refund 10.00 #W1000002"]),
        (("cancel my order",), "never mind W1000002", []),
        (IN_CHINESE[:1], "算了，改成W1000001", ["cancel_order #W1000001"]),
    ],
)
def test_the_rest_of_the_message_goes_to_the_request_that_it_is_about(script, words, left):
    assert open_requests(visit_after(*script, words)) == left


def test_withdrawing_what_has_been_done_is_told_that_it_went_through():
    visit = visit_after("cancel W1000002, no longer needed", "yes", "don't cancel W1000002")
    assert visit.reply.startswith("The cancellation of order #W1000002 went through.")


def test_an_approver_must_read_a_withdrawal_that_matches_nothing():
    visit = visit_after("Refund $700 on W1000007", "yes", "never mind the refund on W1000070")
    assert [bool(request.unread) for request in visit.rehearsal.state.requests] == [True]


def test_no_longer_wanting_the_goods_is_a_reason_and_no_withdrawal():
    assert open_requests(visit_after("取消订单W1000002，不想要了")) == ["cancel_order #W1000002"]


def test_a_withdrawal_of_another_record_leaves_an_agents_call_open(world):
    chat = Guarded(world)
    chat.refund(10)
    chat.say("never mind the refund on W1000002")
    assert len(chat.state.requests) == 1
    chat.say("never mind the refund on W1000003")
    assert not chat.state.requests


def test_a_withdrawal_that_is_too_late_and_a_question_get_one_status(world):
    chat = refund(world)
    interrupt = once(lambda: chat.say("Never mind. Any news?"), lambda send: send())
    world.swap(tools=InterceptedTools(world.tools, interrupt))
    chat.say("yes")
    assert (times_said(chat, "too late"), times_said(chat, "I don't have")) == (1, 1)


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (TWO_CANCELLATIONS, "never mind the kettle", ["#W1000001"]),
        (TWO_CANCELLATIONS, "Oh, just forget about that lamp, thanks", ["#W1000001"]),
        (TWO_CANCELLATIONS, "never mind, the kettle order", ["#W1000001"]),
        (
            ("cancel the lamp order", "cancel the bicycle order"),
            "don't bother with the kettle",
            ["#W1000005"],
        ),
        (("Refund $700 on W1000007", "yes"), "never mind the bicycle", []),
        (("Refund $700 on W1000007", "yes"), "$700 is not needed anymore", []),
        (TWO_REFUNDS, "I don't need the $10", ["#W1000007"]),
        (RETURN, "never mind the desk and the headphones", []),
        (("return the desk in W1000003",), "forget the desk", []),
        (IN_CHINESE, "那70块不要了", ["#W1000002"]),
        (IN_CHINESE[1:], "台灯那单算了", []),
    ],
)
def test_a_request_is_withdrawn_by_its_item_or_its_amount(script, words, left):
    visit = visit_after(*script, words)
    assert (visit.reasons[0], open_orders(visit), visit.writes) == ("WITHDRAWN", left, [])


@pytest.mark.parametrize("words", ["台灯那单算了", "那个水壶就算了吧", "别管台灯了", "算了，台灯那单"])
def test_a_request_is_withdrawn_by_what_its_lookup_shows_in_chinese(words):
    lookup = "tools:\n  get_order: {connection: shop, effect: read, public: true, arguments: {order_id: {}}}"
    step = "      - {read: get_order, as: order}\n      - confirm:"
    goods = {"#W1000002": ["台灯", "水壶"], "#W1000007": ["自行车"]}
    shop = SimpleNamespace(get_order=lambda order_id: {"items": [{"name": each} for each in goods[order_id]]})
    visit = Visit(
        shop, parse_playbook(CHINESE_SHOP.replace("tools:", lookup).replace("      - confirm:", step))
    )
    visit.say(*IN_CHINESE, words)
    assert (visit.reasons[0], open_orders(visit)) == ("WITHDRAWN", ["#W1000007"])


@pytest.mark.parametrize(
    "words",
    [
        "never mind the price",
        "never mind the desk",
        "never mind the kettle color",
        "don't forget the kettle",
        "never mind the kettle, only the lamp",
        "I don't need the kettle",
    ],
)
def test_other_words_about_its_items_withdraw_nothing(words):
    assert open_orders(visit_after("cancel W1000002", words)) == ["#W1000002"]


@pytest.mark.parametrize("words", ["never mind the desk", "scratch the desk", "no, disregard the desk"])
def test_calling_off_one_of_several_items_drops_only_that_one(words):
    visit = visit_after(*RETURN, words)
    assert [pick["label"].split()[0] for pick in visit.value("items")] == ["Headphones"]
    assert visit.reasons == ["CONFIRMATION_NEEDED"]


@pytest.mark.parametrize(
    "script",
    [
        ("Refund $700 on W1000007", "yes", "never mind the wait"),
        ("Refund $700 on W1000007", "yes", "I don't want the $700 on my card"),
        (*RETURN, "yes", "cancel W1000001", "never mind the desk"),
        ("cancel W1000001, no longer needed", "yes", "Apart from W1000001, cancel W1000002"),
    ],
)
def test_a_waiting_write_is_held_if_the_words_may_be_about_it(script):
    visit = visit_after(*script[:-1])
    before = visit.rehearsal.state.requests
    visit.say(script[-1])
    after = [visit.rehearsal.state.request(request.scope) for request in before]
    assert all(after)
    assert len(after[0].unread) == len(before[0].unread) + 1


@pytest.mark.parametrize(
    "script",
    [
        ("cancel my order", "forget the order number"),
        ("cancel my order", "I forget the order number"),
        ("cancel my order", "I always forget my order number"),
        ("cancel my order. Forget about the order number",),
        ("我要取消订单", "别管订单号了"),
    ],
)
def test_forgetting_the_number_declines_it_and_keeps_the_request(script):
    visit = visit_after(*script)
    assert (visit.reasons[0], open_tasks(visit)) == ("DECLINED", ["cancel_order"])


@pytest.mark.parametrize("words", ["forget the order", "forget it, I can't find the order number"])
def test_forgetting_the_order_still_withdraws(words):
    assert open_tasks(visit_after("cancel my order", words)) == []


@pytest.mark.parametrize(
    ("script", "words", "left"),
    [
        (TWO_REFUNDS[:1], "Don't refund $10, refund $5", ["refund 5.00 #W1000003"]),
        (TWO_REFUNDS[:1], "never mind the $10 refund, give me $5 back", ["refund 5.00 #W1000003"]),
        (TWO_REFUNDS[:1], "don't refund $10, refund everything", ["refund 900.00 #W1000003"]),
        (TWO_REFUNDS[:1], "don't refund $10, refund $5 on W1000007", ["refund 5.00 #W1000007"]),
        (TWO_REFUNDS[:1], "don't refund $10, refund $5 on my other order", ["refund 5.00"]),
        (TWO_REFUNDS, "don't refund $10, refund $5", ["refund 5.00 #W1000003", "refund 20.00 #W1000007"]),
        (("Refund $700 on W1000007", "yes"), "don't refund $700, refund $5", ["refund 5.00 #W1000007"]),
        (IN_CHINESE[1:], "不要退款70元，退款50元就行", ["refund 50.00 #W1000007"]),
    ],
)
def test_a_request_asked_for_again_with_a_new_value_keeps_its_record_and_needs_a_yes(script, words, left):
    visit = visit_after(*script, words)
    assert (open_requests(visit), visit.writes) == (left, [])
    assert not any(request.confirmation for request in visit.rehearsal.requests)


@pytest.mark.parametrize(
    "words",
    [
        "never mind the headphones, the desk is the problem",
        "don't worry about the headphones, I've thrown them out",
        "scrap the headphones",
        "I don't want the $10, that's too little",
        "I don't need the $10 now",
        "I never said I don't want the $10",
        "if you charge a fee I don't want the $10",
        "不要70元",
        "70元不要了，退全款",
        "谁说我不要那70元了",
    ],
)
def test_a_refund_stays_open_if_the_message_says_more_than_that_it_is_off(words):
    visit = visit_after(TWO_REFUNDS[0] if words.isascii() else IN_CHINESE[1], words)
    assert (open_tasks(visit), visit.writes) == (["refund"], [])


@pytest.mark.parametrize(
    ("first", "words", "left"),
    [
        (TWO_REFUNDS[0], "forget the refund, the shop already refunded $650", []),
        (TWO_REFUNDS[0], "forget the refund, it's only $10", []),
        (TWO_REFUNDS[0], "never mind, I got $40 from my bank", []),
        (TWO_REFUNDS[0], "never mind, how about $40", ["refund 40.00 #W1000003"]),
        (TWO_REFUNDS[0], "never mind, the right amount is $40", ["refund 40.00 #W1000003"]),
        ("cancel W1000002", "forget it, I already have W1000001", []),
        ("cancel W1000002", "scratch that, the order is W1000001", ["cancel_order #W1000001"]),
        (IN_CHINESE[1], "算了，商家已经退了650元", []),
        (IN_CHINESE[1], "不退了，商家已经退了650元", []),
        ("取消订单W1000002", "不订了", ["cancel_order #W1000002"]),
        (IN_CHINESE[1], "商家说，不退了", ["refund 70.00 #W1000007"]),
        (IN_CHINESE[1], "70元算了，退80元", ["refund 80.00 #W1000007"]),
    ],
)
def test_a_value_that_explains_a_withdrawal_is_not_proposed(first, words, left):
    assert open_requests(visit_after(first, words)) == left


def test_calling_off_an_order_by_one_of_its_items_withdraws_the_whole_return():
    assert open_tasks(visit_after(*RETURN, "never mind the desk order")) == []


@pytest.mark.parametrize("words", ["don't forget the desk", "I can't keep the desk"])
def test_an_item_that_is_not_to_be_left_out_stays_on_the_list(words):
    assert len(visit_after(*RETURN, words).value("items")) == 2


def test_forgetting_a_number_for_another_is_no_request_that_was_missed():
    visit = visit_after(TWO_REFUNDS[0], "forget the order number, it's W1000007")
    assert (visit.reasons, open_orders(visit)) == (["CONFIRMATION_NEEDED"], ["#W1000007"])


@pytest.mark.parametrize(
    ("words", "count"), [("never mind the scratch on the desk", 2), ("forget the pair of headphones", 1)]
)
def test_calling_off_a_fault_of_an_item_keeps_the_item(words, count):
    visit = visit_after("return the desk and the headphones from W1000003", words)
    assert len(visit.value("items")) == count


@pytest.mark.parametrize(
    ("words", "cabins"),
    [
        ("forget the booking, business is too expensive", []),
        ("never mind, my wife prefers economy", ["economy"]),
        ("business is too good to pass up", ["business"]),
        ("business is too expensive", [None]),
        ("business class is too expensive, economy please", ["economy"]),
        ("never mind, economy is fine", ["economy"]),
    ],
)
def test_an_option_that_is_only_spoken_of_is_not_chosen(words, cabins):
    visit = AirlineVisit()
    visit.say("Upgrade reservation PK8M2B, ada_park_1001", words)
    assert [each.slots.get("cabin", UNKNOWN_SLOT).value for each in visit.rehearsal.state.requests] == cabins
