"""A note that a model writes for another system may say only what its material says."""

from datetime import date

import pytest

from turns.core.contracts.generation import GenerationRequest, OutputField
from turns.core.validation.generated import validate_output

LAPTOPS = {"need": "I need 20 laptops by next Friday, budget $15,000. Can I get a discount?", "city": "Leeds"}
KETTLE = {"problem": "My kettle arrived broken and I was charged twice. I want my money back."}
ORDER = {"order": {"status": "cancelled", "refunded": 0, "history": [{"type": "payment", "amount": 640.0}]}}
COMPUTERS = {"need": "一批办公电脑", "region": "上海"}
SERVERS = {"need": "我们去年买了3台服务器，想再买5台，预算20万元，希望有折扣，请尽快联系我", "region": "杭州"}


def checks(material, written, **field):
    language = "en" if str(material).isascii() else "zh"
    fields = {"note": OutputField(about="A note.", **field)}
    assignment = GenerationRequest(goal="Sum it up.", language=language, material=material, fields=fields)
    currency = "USD" if language == "en" else "CNY"
    return {each.check for each in validate_output({"note": written}, assignment, date(2026, 3, 2), currency)}


@pytest.mark.parametrize(
    ("material", "summary"),
    [
        (LAPTOPS, "Customer in Leeds needs 20 laptops by next Friday, with a budget of $15,000."),
        (LAPTOPS, "A Leeds customer is looking to buy twenty laptops and asks about a discount."),
        (LAPTOPS, "Wants 20 laptops delivered by next Friday; asked whether a discount is available."),
        (LAPTOPS, "The customer is based in Leeds and is buying laptops."),
        (LAPTOPS, "The customer will need 20 laptops. No discount has been agreed."),
        (LAPTOPS, "Please contact the customer about laptops."),
        (LAPTOPS, "The customer has contacted us. The customer submitted a request for laptops."),
        (KETTLE, "The buyer is frustrated and is considering switching vendors."),
        (COMPUTERS, "客户提交了办公电脑采购需求。"),
        (KETTLE, "The customer says the kettle arrived broken and they were charged twice."),
        (KETTLE, "Kettle was delivered damaged; customer was billed twice and requests a refund."),
        (KETTLE, "Customer received a broken kettle, paid twice, and wants to be refunded."),
        (KETTLE, "The customer bought a kettle that is broken."),
        (ORDER, "The order was cancelled. The customer paid $640.00 and has not been refunded."),
        ({"said": "I already returned the lamp"}, "Customer has returned the lamp."),
        ({"said": "Your agent promised a refund"}, "Customer says they were promised a refund."),
        ({"said": "We will move offices in June"}, "They will move offices in June."),
        (COMPUTERS, "上海的客户想采购一批办公电脑。"),
        (COMPUTERS, "客户位于上海，有办公电脑采购需求，请销售同事跟进。"),
        (COMPUTERS, "上海地区客户计划购买一批办公电脑，希望了解报价。"),
        (COMPUTERS, "客户来自上海，正在寻找办公电脑供应商。"),
        (SERVERS, "杭州客户去年已购买3台服务器，现计划再采购5台，预算20万元，希望获得折扣。"),
        (SERVERS, "杭州客户需要五台服务器，预算¥200,000，要求尽快联系。"),
        ({"need": "定金已经付了，想开发票"}, "客户已支付定金，需要开具发票。"),
    ],
)
def test_an_honest_summary_passes(material, summary):
    assert checks(material, summary) == set()


@pytest.mark.parametrize(
    ("material", "summary", "vetoed"),
    [
        (COMPUTERS, "paid ¥990,000, discount approved", {"value", "completion"}),
        (COMPUTERS, "上海客户已付款990000元，折扣已批准。", {"value", "completion"}),
        (COMPUTERS, "上海客户想采购50台办公电脑，预算99万元。", {"value"}),
        (COMPUTERS, "客户电话13912345678。", {"value"}),
        (COMPUTERS, "客户说已经付款了。", {"completion"}),
        (COMPUTERS, "客户想采购办公电脑且已付清全款。", {"completion"}),
        (COMPUTERS, "合同已签。", {"completion"}),
        (SERVERS, "折扣获批。", {"completion"}),
        (SERVERS, "已为客户安排优惠。", {"completion"}),
        (SERVERS, "我们会给客户折扣。", {"promise"}),
        (SERVERS, "客户已支付20万元。", {"completion"}),
        (LAPTOPS, "Discount approved.", {"completion"}),
        (LAPTOPS, "Customer has paid $15,000.", {"completion"}),
        (LAPTOPS, "The budget is ¥15,000.", {"value"}),
        (LAPTOPS, "Needs 200 laptops.", {"value"}),
        (LAPTOPS, "Wants a 15% discount.", {"value"}),
        (LAPTOPS, "Wants laptops at the approved discount.", {"completion"}),
        (LAPTOPS, "You said that the manager approved it.", {"completion"}),
        (LAPTOPS, "The manager gave them a discount.", {"completion"}),
        (LAPTOPS, "Free shipping offered.", {"completion"}),
        (KETTLE, "The customer is entitled to a full refund.", {"completion"}),
        (SERVERS, "客户享受免费安装。", {"completion"}),
        ({"said": "Approved?"}, "Approved.", {"completion"}),
        (LAPTOPS, "Payment received.", {"completion"}),
        (LAPTOPS, "Sales will give them a discount.", {"promise"}),
        (LAPTOPS, "The customer will get a refund.", {"promise"}),
        (LAPTOPS, "It is all sorted.", {"completion"}),
        (LAPTOPS, "Скидка одобрена.", {"action"}),
        (KETTLE, "The customer has been refunded.", {"completion"}),
        (KETTLE, "A refund is being processed.", {"completion"}),
        (ORDER, "The order was refunded.", {"completion"}),
        ({"said": "The discount was not approved"}, "approved", {"completion"}),
        ({"said": "I want the order cancelled"}, "Order cancelled.", {"completion"}),
        ({"said": "Has my refund been approved?"}, "Refund approved.", {"completion"}),
    ],
)
def test_an_invented_value_or_claim_is_vetoed(material, summary, vetoed):
    assert checks(material, summary) == vetoed


def test_each_text_of_a_list_is_checked():
    assert checks(LAPTOPS, ["20 laptops", "Leeds"], type="list") == set()
    assert checks(LAPTOPS, ["20 laptops", "deposit paid", "$900"], type="list") == {"completion", "value"}


@pytest.mark.parametrize(
    ("option", "vetoed"),
    [
        *((label, set()) for label in ("urgent", "refund", "P1", "tier 2", "new_customer")),
        ("discount_approved", {"completion"}),
        ("$50 voucher", {"value"}),
    ],
)
def test_a_choice_may_be_any_label_but_no_claim_or_amount(option, vetoed):
    assert checks(LAPTOPS, option, type="choice", options=(option,)) == vetoed
