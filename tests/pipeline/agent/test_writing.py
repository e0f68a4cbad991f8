import pytest

from tests.guarded import Guarded, codes, refunds
from tests.world import SAM
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.inputs import AgentDraft, CustomerMessage, StartTask
from turns.store.models import Pause
from turns.store.queries import replies_of

EXCHANGE = {"order_id": "#W1000003", "item_ids": ["8000000401"], "payment_method_id": "paypal_1001"}


def test_warrant_shows_the_summary_and_takes_the_yes(world, chat):
    report = chat.refund(25)

    assert (report.status, refunds(world)) == ("awaiting_confirmation", [])
    assert chat.replies == ["Shall I refund $25.00 on order #W1000003?"]
    assert chat.say("yes").startswith("I have refunded $25.00")
    assert (chat.poll(report).status, len(refunds(world))) == ("succeeded", 1)
    assert chat.poll(report).result["refund_id"] in chat.replies[-1]


def test_a_yes_may_refer_to_the_order(world, chat):
    chat.refund(25)
    chat.say("Yes, do it")

    assert len(refunds(world)) == 1


def test_a_gate_answers_the_agent_with_every_blocker(chat):
    report = chat.call("cancel_pending_order", order_id="#W1000004", reason="no longer needed")

    assert codes(report) == ("blocked", "ORDER_NOT_PENDING")
    assert "It shows as processed" in report.reasons[0].text
    assert chat.replies == []


def test_the_same_call_joins_and_then_gets_its_outcome(world, chat):
    first = chat.refund(25)
    assert chat.refund("25.00", "w1000003") == first
    assert len(chat.replies) == 1

    chat.say("yes", "yes", "thanks")

    assert (chat.refund(25).id, chat.refund(25).status) == (first.id, "succeeded")
    assert len(refunds(world)) == 1


def test_a_deliberate_second_call_needs_a_fresh_yes(world, chat):
    first = chat.refund(25)
    chat.say("yes", "The other lid is cracked too. Another $25, please")

    second = chat.refund(25)

    assert (second.status, len(refunds(world))) == ("awaiting_confirmation", 1)
    assert second.id != first.id
    assert "a second refund" in chat.replies[-1]
    chat.say("yes")
    assert len(refunds(world)) == 2


def test_changed_arguments_lapse_the_confirmation_and_the_approval(world, chat):
    first = chat.refund(700)
    chat.say("yes")
    assert codes(chat.poll(first)) == ("awaiting_approval", "OVER_500")

    second = chat.refund(800)

    assert codes(chat.poll(first)) == ("withdrawn", "CALL_REPLACED")
    assert (second.status, chat.decide(), refunds(world)) == ("awaiting_confirmation", "NOT_PENDING", [])


def test_calls_for_two_orders_are_confirmed_one_at_a_time(chat):
    first, second = chat.refund(10), chat.refund(20, "#W1000007")

    assert chat.say("yes").endswith("Shall I refund $10.00 on order #W1000003?")
    assert (chat.poll(first).status, chat.poll(second).status) == ("awaiting_confirmation", "succeeded")


@pytest.mark.parametrize(("ending", "status"), [(True, "succeeded"), (False, "rejected"), (None, "expired")])
def test_an_approval_ends_the_call(world, chat, ending, status):
    report = chat.refund(700)
    chat.say("yes")

    world.wait(days=2) if ending is None else chat.decide(ending)

    assert (chat.poll(report).status, len(refunds(world))) == (status, int(status == "succeeded"))


def test_a_rejection_holds_against_an_agent_in_another_conversation(world, chat):
    chat.refund(700)
    chat.say("yes")
    chat.decide(False)

    again = Guarded(world)
    report = again.refund(700)
    again.say("yes")

    assert (codes(again.poll(report)), again.approvals) == (("rejected", "ALREADY_REJECTED"), [])


@pytest.mark.parametrize("texts", [["no"], ["yes", "never mind"]])
def test_the_customer_withdraws_a_call(world, chat, texts):
    report = chat.refund(700)

    assert "won't go ahead" in chat.say(*texts)
    assert (chat.poll(report).status, chat.refund(700).status) == ("withdrawn", "withdrawn")


@pytest.mark.parametrize("text", ["yes, but make it $30", "Yes. Make it $30.", "what is the weather?"])
def test_only_a_plain_yes_confirms(world, chat, text):
    report = chat.refund(25)
    chat.say(text)

    assert (chat.poll(report).status, refunds(world)) == ("awaiting_confirmation", [])


def test_a_yes_to_the_agents_own_question_confirms_nothing(world, chat):
    chat.refund(25)
    stored = chat.post(AgentDraft(text="Is the parcel with you?"))
    world.settle()
    draft, summary = replies_of(stored.turn)
    record_fetched([draft])

    assert chat.say("yes") == summary.text == "Shall I refund $25.00 on order #W1000003?"
    assert refunds(world) == []
    chat.say("yes")
    assert len(refunds(world)) == 1


def test_the_summarys_button_confirms_after_the_agent_has_spoken(world, chat):
    chat.refund(25)
    yes = chat.state.asked.buttons[0]
    chat.draft("Take your time.")

    chat.act(CustomerMessage(text="", choice=yes.id))

    assert len(refunds(world)) == 1


def test_a_message_after_the_yes_must_be_read_by_the_approver_whatever_the_agent_says(world, chat):
    chat.refund(700)
    chat.say("yes", "Hmm, that card was stolen last week")
    chat.draft("Thanks for telling me.")

    assert (chat.decide(), refunds(world)) == ("MESSAGE_UNREAD", [])
    assert (chat.approve_having_read(), len(refunds(world))) == (None, 1)


def test_thanks_after_the_yes_holds_nothing(world, chat):
    chat.refund(700)
    chat.say("yes", "thanks")

    assert (chat.decide(), len(refunds(world))) == (None, 1)


def test_a_message_ahead_of_a_write_has_the_summary_asked_again(world, chat):
    chat.refund(25)
    chat.post("yes")
    chat.post("Hmm, that card was stolen last week")
    world.settle()

    assert refunds(world) == []
    assert chat.replies[-1].endswith("Shall I refund $25.00 on order #W1000003?")


def test_a_gate_that_blocks_after_the_yes_tells_both_sides(world, chat):
    report = chat.call("cancel_pending_order", order_id="#W1000001", reason="ordered by mistake")
    chat.say("yes")
    world.store.orders["#W1000001"]["status"] = "processed"

    chat.decide()

    assert codes(chat.poll(report)) == ("blocked", "ORDER_NOT_PENDING")
    assert "It shows as processed" in chat.replies[-1]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"new_item_ids": ["8000000401"]}, "SAME_ITEM"),
        ({"new_item_ids": ["8000000101"]}, "NOT_AN_OPTION"),
        ({"new_item_ids": ["8000000402", "8000000403"]}, "INVALID_ARGUMENTS"),
        ({"new_item_ids": ["8000000402"], "payment_method_id": "credit_card_1002"}, "NOT_AN_OPTION"),
    ],
)
def test_a_pick_is_checked_against_its_options(chat, change, code):
    assert codes(chat.call("exchange_delivered_order_items", **EXCHANGE | change)) == ("blocked", code)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("exchange_delivered_order_items", EXCHANGE | {"new_item_ids": ["8000000402"]}),
        (
            "modify_user_address",
            {"user_id": "ada_park_1001", "address1": "8 Sample Road", "address2": "", "city": "Austin"}
            | {"state": "TX", "country": "USA", "zip": "78701"},
        ),
    ],
)
def test_the_write_is_sent_with_the_agents_arguments(world, chat, tool, arguments):
    chat.call(tool, **arguments)
    chat.say("yes")

    assert [(effect.tool, effect.arguments) for effect in world.shop.ledger] == [(tool, arguments)]


def test_a_lead_keeps_the_customers_refusal_of_calls(world):
    chat = Guarded(world, "leads", None)
    lead = {"need": "实验室设备", "organization_region": "杭州", "phone": "13800138000"}
    chat.say("电话是138 0013 8000，不过别打电话")

    assert codes(chat.call("submit_request", **lead, may_call=True)) == ("blocked", "ARGUMENT_MISMATCH")
    assert codes(chat.call("void_request", request_id="1")) == ("blocked", "NO_POLICY")
    chat.call("submit_request", **lead)
    assert "已提交" in chat.say("确认")
    assert world.crm.ledger[0].arguments["may_call"] is False


def test_a_paused_write_has_no_outcome_yet(world, chat):
    Pause.objects.create(tool="issue_refund", reason="outage")
    report = chat.refund(25)
    chat.say("yes")

    assert (codes(chat.poll(report)), refunds(world)) == (("unknown", "NO_OUTCOME_YET"), [])


def test_pausing_the_assistant_stops_the_agent_too(world, chat):
    Pause.objects.create(tool=Pause.ASSISTANT, reason="outage")

    assert codes(chat.refund(25)) == ("blocked", "PERSON_IN_CONTROL")


@pytest.mark.parametrize("who", ["agent", "customer"])
def test_a_person_takes_over_and_hands_back_to_the_agent(chat, who):
    if who == "agent":
        assert chat.call("transfer_to_human_agents", summary="Angry").status == "succeeded"
    else:
        chat.say("I want to talk to a person")

    assert "A colleague will take over" in chat.replies[-1]
    assert codes(chat.refund(25)) == ("blocked", "PERSON_IN_CONTROL")
    chat.say("hello?")
    chat.hand_back()
    assert chat.refund(25).status == "awaiting_confirmation"


def test_warrant_collects_the_values_of_a_task_that_staff_start(world, chat):
    chat.act(StartTask(task="refund", values={"order_id": "#W1000003"}, by=SAM))
    assert chat.replies[-1].startswith("How much")

    chat.say("$25", "yes")

    assert len(refunds(world)) == 1
