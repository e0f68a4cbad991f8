import re
from textwrap import indent

import pytest

from console.demo.examples import example_source
from tests.channels.delivery.conftest import configure, mailbox  # noqa: F401
from tests.core.playbook.test_tools_for_agents import TRIPS
from tests.guarded import Guarded, codes
from tests.world import ADA
from turns.store.identity_codes import issue_code

BEN = "ben.okafor@example.com"


@pytest.fixture
def stranger(world):
    return Guarded(world, email=None)


def test_a_read_gives_its_result_to_the_agent_and_says_nothing_to_the_customer(chat):
    report = chat.call("get_order_details", order_id="w1000003")

    assert (report.status, report.result["status"]) == ("succeeded", "delivered")
    assert chat.replies == []


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("get_order_details", {"order_id": "#W2000001"}, ("failed", "NOT_FOUND")),
        ("get_order_details", {"order_id": "#W9999999"}, ("failed", "NOT_FOUND")),
        ("get_user_details", {"user_id": "ben_okafor_1002"}, ("blocked", "ARGUMENT_MISMATCH")),
        ("find_user_id_by_email", {"email": BEN}, ("blocked", "ONE_CUSTOMER")),
        ("drop_tables", {}, ("blocked", "NO_POLICY")),
        ("get_order_details", {}, ("blocked", "INVALID_ARGUMENTS")),
        ("get_order_details", {"order_id": ["#W1000001"]}, ("blocked", "INVALID_ARGUMENTS")),
        ("get_order_details", {"order_id": "#W1000001", "admin": True}, ("blocked", "INVALID_ARGUMENTS")),
    ],
)
def test_a_read_that_may_not_be_made_gives_a_reason_and_no_result(chat, tool, arguments, expected):
    report = chat.call(tool, **arguments)

    assert (codes(report), report.result) == (expected, None)
    assert (chat.replies, chat.state.requests) == ([], ())


def test_the_agent_cannot_name_a_customer_whom_the_customer_has_not_named(stranger):
    assert codes(stranger.call("get_order_details", order_id="#W2000001")) == ("blocked", "VALUE_MISSING")
    assert codes(stranger.call("find_user_id_by_email", email=BEN)) == ("blocked", "NOT_THE_CUSTOMERS_WORDS")


def test_a_typed_identity_binds_the_conversation(stranger):
    assert stranger.say(f"I am {ADA}") == ""
    assert stranger.call("get_user_details", user_id="ada_park_1001").result["email"] == ADA

    stranger.say(f"No, I am {BEN}")

    assert codes(stranger.call("find_user_id_by_email", email=BEN)) == ("blocked", "ONE_CUSTOMER")


def test_an_identity_that_is_not_found_makes_way_for_another(stranger):
    stranger.say("It may be under ada@example.org")
    assert stranger.call("find_user_id_by_email", email="ada@example.org").status == "failed"

    stranger.say("Try Ada Park, 94110")
    found = stranger.call("find_user_id_by_name_zip", first_name="Ada", last_name="Park", zip="94110")

    assert found.result == {"user_id": "ada_park_1001"}


def test_a_read_waits_for_the_customers_code(stranger, settings, mailbox):  # noqa: F811
    settings.TURNS_TYPED_IDENTITY = "verify"
    assert stranger.call("get_product_details", product_id="7000000001").status == "succeeded"
    stranger.say(f"I am {ADA}")

    waiting = stranger.call("get_order_details", order_id="#W1000003")

    assert (codes(waiting), waiting.result) == (("awaiting_confirmation", "CODE_NEEDED"), None)
    assert stranger.replies[-1].endswith("What is the verification code?")
    stranger.say(issue_code(stranger.id, stranger.state.challenge.input))
    assert stranger.poll(waiting).result["order_id"] == "#W1000003"


def test_a_lookup_without_an_answer_fails_at_once_and_is_not_retried(world, chat):
    world.shop.close()

    assert codes(chat.call("get_order_details", order_id="#W1000003")) == ("failed", "UNREACHABLE")
    assert (chat.replies, chat.state.requests) == ([], ())


def test_records_are_checked_and_shown_whole_and_other_fields_are_dropped(world):
    world.load(TRIPS)
    chat, leg = Guarded(world, "trips", None), {"flight_number": "HAT001", "date": "2026-05-20"}

    assert "flights[0].date" in chat.call("book", flights=[{"flight_number": "HAT001"}]).reasons[0].text
    assert codes(chat.call("book", flights="HAT001")) == ("blocked", "INVALID_ARGUMENTS")
    assert chat.call("book", flights=[leg | {"price": 0}]).status == "awaiting_confirmation"
    assert re.search("book these flights.*HAT001 on 2026-05-20", chat.replies[-1], re.DOTALL)
    assert chat.state.requests[0].call.arguments == {"flights": [leg]}


def test_the_state_stops_growing(chat):
    for number in range(20):
        chat.call("get_order_details", order_id=f"#W100000{number % 7 + 1}")

    assert len(chat.state.agent.lookups) == 7


@pytest.mark.parametrize(
    ("tool", "others"), [("get_order_details", {}), ("cancel_pending_order", {"reason": "no longer needed"})]
)
def test_another_customers_record_looks_like_a_missing_one_except_to_staff(chat, tool, others):
    theirs, missing = (chat.call(tool, order_id=order, **others) for order in ("#W2000001", "#W9999999"))

    assert codes(theirs) == codes(missing)
    assert theirs.reasons[0].text == missing.reasons[0].text.replace("W9999999", "W2000001")
    assert "ORDER_OF_ANOTHER_CUSTOMER" in str([trace.stages for trace in chat.traces])


def test_a_gates_other_conditions_say_nothing_of_another_customers_record(world):
    own = "          say: Sorry, I can't find order {order_id} on your account.\n"
    two = """\
          say: That order is not yours.
        TOO_SMALL:
          require: order.status == "none"
          say: Sorry, it shows as {order.status}.
"""
    world.load(example_source("retail").replace(own, two, 1))

    report = Guarded(world).call("get_order_details", order_id="#W2000001")

    assert codes(report) == ("failed", "NOT_FOUND")


def test_an_argument_that_an_expression_changes_is_not_replaced_in_silence(world):
    world.load(TRIPS.replace("? arguments.flights :", "? last(arguments.flights, 1) :"))
    chat = Guarded(world, "trips", None)
    legs = [{"flight_number": number, "date": "2026-05-20"} for number in ("HAT001", "HAT002")]

    report = chat.call("book", flights=legs)

    assert (codes(report), chat.replies) == (("blocked", "ARGUMENT_MISMATCH"), [])
    assert '[{"flight_number": "HAT002"' in report.reasons[0].text
    assert chat.call("book", flights=legs[1:]).status == "awaiting_confirmation"


def test_nor_is_one_that_fills_a_slot_and_is_then_dropped(world):
    chat = Guarded(world, "leads", None)
    lead = {"need": "服务器", "organization_region": "上海", "wechat": "example_2026"}

    assert codes(chat.call("submit_request", **lead, phone="13800138000")) == ("blocked", "ARGUMENT_MISMATCH")
    assert chat.call("submit_request", **lead).status == "awaiting_confirmation"


OWNERSHIP = """          require: order.user_id == customer.user_id
          say: Sorry, I can't find order {order_id} on your account.
          ask_again: [order_id]
"""


def guarded_by(world, condition):
    source = example_source("retail")
    assert OWNERSHIP in source
    world.load(source.replace(OWNERSHIP, condition))


@pytest.mark.parametrize("tool", ["get_order_details", "cancel_pending_order"])
@pytest.mark.parametrize(
    "condition",
    [
        "require: order.user_id == customer.user_id\nsay: That one is not yours.\nhand_over: true",
        "require: order.owner == customer.user_id\nsay: That one is not yours.",
    ],
    ids=["worded otherwise", "the record names no owner"],
)
def test_someone_elses_record_is_reported_exactly_as_a_missing_one(world, tool, condition):
    guarded_by(world, indent(condition + "\n", " " * 10))

    def seen(order):
        chat, reason = Guarded(world), {"reason": "no longer needed"} if "cancel" in tool else {}
        report = chat.call(tool, order_id=order, **reason)
        request = chat.requests[-1]
        shown = (
            report,
            chat.replies,
            chat.state.control,
            chat.state.agent.facts,
            request.lifecycle,
            request.steps,
        )
        return str(shown).replace(order[1:], ""), request.stop.reason

    theirs, missing = seen("#W2000001"), seen("#W9999999")
    assert theirs[0] == missing[0]
    assert (theirs[1], missing[1]) == ("ORDER_OF_ANOTHER_CUSTOMER", "NOT_FOUND")


def test_the_customers_own_record_is_refused_in_the_gates_words(world):
    condition = 'require: order.user_id == customer.user_id && order.status == "pending"\nsay: Too late.\n'
    guarded_by(world, indent(condition, " " * 10))
    chat = Guarded(world)
    assert chat.call("get_order_details", order_id="#W1000003").reasons[0].text == "Too late."
    assert codes(chat.call("get_order_details", order_id="#W2000001")) == ("failed", "NOT_FOUND")
