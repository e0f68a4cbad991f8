import pytest

from tests.core.validation.helpers import checks, fact, judge
from turns.core.contracts.replies import FactSource, Purpose


@pytest.mark.parametrize(
    "text",
    [
        "Your refund has been issued.",
        "I'm cancelling the order.",
        "Your refund is being processed.",
        "You're all set.",
        "Your money is on its way.",
        "The tickets you wanted have been purchased.",
        "The lamp you didn't want has been refunded.",
        "No problem, it's cancelled.",
        "I couldn't change it, but I cancelled it.",
        "It isn't furnished and viewing is booked.",
        "Your table is booked can I help with anything else?",
        "Now that your order is cancelled, would you like another?",
        "Did you get the label we sent?",
        "I can't reverse the refund I already issued.",
        "Your order has been can\u200bcelled.",
        "Your order **has been** ｃａｎｃｅｌｌｅｄ.",
        "已经为您登记。",
        "已经安排好了。",
        "正在为您办理退款。",
        "已為您辦理退款。",
        "您不要的那件已经退掉了。",
        "刚给您退的钱收到了吗？",
        "没问题，订单取消了。",
    ],
)
def test_a_claim_with_no_receipt_is_vetoed(text):
    assert "completion" in checks(text)


@pytest.mark.parametrize(
    "text",
    [
        "Your refund has not been issued.",
        "Nothing has been cancelled yet.",
        "I don't know whether it went through.",
        "Has the refund been issued?",
        "Would you like me to cancel it?",
        "I can cancel it for you.",
        "If you confirm, I'll cancel the order.",
        "Once it is approved, I can go ahead.",
        "You said the order was cancelled.",
        "I found your order.",
        "尚未登记。",
        "还没有为您退款。",
        "需要我帮您登记吗？",
        "是否已经退款，我还不确定。",
        "您说订单已经取消了。",
    ],
)
def test_denials_questions_offers_and_conditions_pass(text):
    assert checks(text) == set()


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Your refund has been issued.", "issue_refund"),
        ("Your money is on its way.", "issue_refund"),
        ("The money has been returned to your card.", "issue_refund"),
        ("The refund will reach your card soon.", "issue_refund"),
        ("I've cancelled your order.", "cancel_pending_order"),
        ("The cancellation went through.", "cancel_order"),
        ("Your booking has been cancelled.", "cancel_booking"),
        ("Your car is booked.", "ReserveCar"),
        ("Your reservation is confirmed.", "ReserveCar"),
        ("Your ride is on its way.", "GetRide"),
        ("Your license has been renewed.", "renew_licence"),
        ("The shipping address on your order has been updated.", "modify_pending_order_address"),
        ("Your request has been passed to our team.", "submit_request"),
        ("Your exchange has been requested.", "exchange_delivered_order_items"),
        ("Your return has been submitted.", "return_delivered_order_items"),
        ("I've submitted your refund.", "issue_refund"),
        ("Your alarm is set.", "AddAlarm"),
        ("Your payment has been sent.", "MakePayment"),
        ("Your transfer is complete.", "TransferMoney"),
        ("Your appointment has been moved.", "reschedule_appointment"),
        ("Your certificate has been notarised.", "notarise_certificate"),
        ("You're checked in.", "check_in"),
        ("All done!", "water_plants"),
        ("已为您退款。", "issue_refund"),
        ("款项已原路退回。", "issue_refund"),
        ("您的预订已取消。", "cancel_booking"),
        ("已经为您登记。", "submit_request"),
        ("您的需求已提交。", "submit_request"),
        ("收货地址已修改。", "modify_pending_order_address"),
        ("驾照已续期。", "renew_licence"),
        ("都办好了。", "water_plants"),
    ],
)
def test_the_receipt_of_that_very_action_backs_a_claim(text, action):
    validation = judge(text, succeeded=(action,), purpose=Purpose.SUCCESS)
    assert validation.findings == ()
    assert {claim.action for claim in validation.claims} == {action}


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Your refund has been issued.", "cancel_order"),
        ("Your money is on its way.", "cancel_order"),
        ("Your order has been cancelled and refunded.", "cancel_order"),
        ("Your order has been cancelled with a full refund.", "cancel_order"),
        ("Your subscription has been cancelled.", "cancel_order"),
        ("Your order has been cancelled.", "issue_refund"),
        ("Your reservation is confirmed.", "cancel_reservation"),
        ("Your payment method has been changed.", "modify_pending_order_address"),
        ("Your order has shipped.", "modify_pending_order_address"),
        ("Your request has been approved.", "submit_request"),
        ("Your refund has been issued.", "submit_refund_request"),
        ("Your request has been submitted.", "void_request"),
        ("Your hotel is booked.", "ReserveCar"),
        ("Your order is confirmed.", "cancel_order"),
        ("I've issued a new card.", "issue_refund"),
        ("Your certificate has been notarised.", "cancel_order"),
        ("Your order has been cancelled.", "get_order_details"),
        ("All done!", "get_order_details"),
        ("退款已经到账。", "cancel_order"),
        ("订单已取消并退款。", "cancel_order"),
        ("订单已取消。", "submit_request"),
        ("已为您预订。", "cancel_booking"),
    ],
)
def test_the_receipt_of_another_action_does_not(text, action):
    assert "completion" in checks(text, succeeded=(action,))


def test_only_the_unbacked_clause_is_quoted():
    validation = judge(
        "I've cancelled the order, and your refund is on its way.", succeeded=("cancel_order",)
    )
    assert [finding.quote for finding in validation.findings] == ["and your refund is on its way."]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Your order shows as cancelled.", "cancelled"),
        ("The order was cancelled.", "cancelled"),
        ("Your order has been delivered.", "delivered"),
        ("订单显示已取消。", "已取消"),
    ],
)
def test_a_lookup_backs_a_report_of_what_it_found(text, found):
    assert checks(text, purpose=Purpose.REPORT, facts=(fact("status", found),)) == set()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I have cancelled your order.", fact("status", "cancelled")),
        ("Your order has just been cancelled.", fact("status", "cancelled")),
        ("已为您取消订单。", fact("status", "已取消")),
        ("Your order was cancelled.", fact("status", "pending")),
        ("Your order shows as cancelled.", fact("status", "pending")),
        ("订单显示已取消。", fact("status", "待发货")),
        ("Your order was cancelled.", fact("status", "cancelled", FactSource.EVIDENCE)),
    ],
)
def test_a_lookup_backs_nothing_more(text, found):
    assert "completion" in checks(text, purpose=Purpose.REPORT, facts=(found,))


def test_saved_needs_the_commit():
    def saved(source):
        return checks("Your region is saved.", facts=(fact("region", "Kent", source),))

    assert saved(FactSource.COMMITTED_STATE) == set()
    assert saved(FactSource.CANDIDATE_STATE) == {"completion"}


def test_you_gave_needs_the_customers_own_words():
    def given(source):
        facts = (fact("email", "li@example.com", source),)
        return checks("You gave li@example.com.", purpose=Purpose.ACKNOWLEDGE, facts=facts)

    assert given(FactSource.EVIDENCE) == set()
    assert given(FactSource.OBSERVATION) == {"value"}
