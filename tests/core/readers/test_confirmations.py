# ruff: noqa: E501
# The tables keep each case on one line.
import pytest

from tests.core.readers.conversations import LEADS, RETAIL, TODAY, during, rows, understood
from turns.core.contracts.state import Question
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rules.pipeline import is_exact_answer

REFUND = during("refund", "confirm", order_id="#W1234567", amount="200.00")
CANCELLATION = during("cancel_order", "confirm", order_id="#W1234567", reason="no longer needed")
MOVE = during("change_address", "confirm", order_id="#W1234567")
LEAD = during("request_contact", "confirm", need="服务器", organization_region="上海", phone="13800138000")


def split(messages):
    return [message.strip() for line in messages.strip().splitlines() for message in line.split("|")]


PLAIN_YES = """
yes | Yes. | YES!!! | y | yep go ahead | Yes please, thanks! | yeah | sure | ok | okay do it | 👍 | 👍🏽 | ｙｅｓ
that's right | correct | confirm | I confirm | sounds good | looks good to me | go ahead please | please do
no problem | yes, that is correct | perfect, thank you | absolutely | yess | yes plese | yes that's the one
yes, refund the $200 | yes refund it | go ahead and refund $200 on W1234567 | yes, go ahead with the refund
Yes, please confirm | I can confirm that | That is what I need | Yes, no changes needed | Everything checks out
"""
CHINESE_YES = """
确认 | 对的没问题 | 是的 | 好的，谢谢 | 可以 | 嗯嗯 | 没错，提交吧 | 确认提交 | 信息无误 | 对对对 | 行 | OK | 👍 | 好的，麻烦了
对，是上海 | 都对 | 是的，电话是13800138000 | 没问题，帮我登记吧
"""
NOT_YES = """
yes if it's free | yes, as long as it goes to my card | maybe | I guess | yes? | ok? | probably | I think so
yes but wait | yes, to my other card | yeah right | yeah no | yes and no | yes, tomorrow | not sure | ok bye
yes, after I check with my wife | sure, why would I want that | yes, unless there is a fee | is that right?
no | nope | not ok | that's not right | don't | do not go ahead | I can't confirm | yesterday | thanks | hello
yes 300 | yes, W7654321 | yes, refund W7654321 | yes, cancel it | yes, all of it | right now I'm busy
yes, and refund 300 | he said "yes" | ok let me check | 👎 | yes, don't | yes, refund it twice
yes, and where is W7654321? do that first | yes, in euros | yes, my other order | yes, the other one | yes, it is wrong | 好的，电话不对 | ok so how long do refunds take?
Please confirm | confirm please | Kindly confirm | Confirm the amount | Yes, when it arrives | Sure, when pigs fly
Yes, where possible | Yes, when the item is back in stock | Yes, what a joke | Yes. Can I get it in blue? | Deal with it
ok I need to process this | ok, I need help
"""
CHINESE_NOT_YES = """
应该可以吧 | 可以吗 | 对吗？ | 是吧 | 对吧 | 好像对 | 不对 | 不确认 | 不可以 | 先别提交 | 可以，但是要免费 | 如果免费就提交
是不是 | 我再想想 | 对不起 | 好贵 | 行不行 | 是北京 | 确认一下 | 好的，等一下 | 不是很确定 | 你好 | 差不多 | 可以，别打电话
请确认 | 麻烦确认
"""


@pytest.mark.parametrize(
    ("text", "state", "playbook"),
    [(text, REFUND, RETAIL) for text in split(PLAIN_YES)]
    + [(text, LEAD, LEADS) for text in split(CHINESE_YES)],
)
def test_a_plain_yes_confirms_and_says_nothing_else(text, state, playbook):
    assert understood(text, state, playbook) == "affirm"


@pytest.mark.parametrize(
    ("text", "state", "playbook"),
    [(text, REFUND, RETAIL) for text in split(NOT_YES)]
    + [(text, LEAD, LEADS) for text in split(CHINESE_NOT_YES)],
)
def test_nothing_less_confirms(text, state, playbook):
    assert "affirm" not in understood(text, state, playbook)


TO_A_REFUND = """
yes if it's free -> ?conditional
maybe -> ?conditional
I guess -> ?conditional
yes? -> ?conditional
Please confirm -> ?conditional
Yes and how long do refunds take? -> affirm | question:refund_time
no -> deny
no thanks -> deny
that's not right -> deny
hold on -> deny
there is no fee, is there? ->
yes but make it 300 -> amend | amount=$300.00
no, 300 -> amend | amount=$300.00
300 -> amount=$300.00
no, the full amount -> amend | shorthand:amount
sorry, I meant W7654321 -> amend | order_id=#W7654321
yes, and also where is W7654321? -> affirm | start:order_status | order_id=#W7654321
yes and also cancel W7654321 -> affirm | start:cancel_order | order_id=#W7654321
yes. how long do refunds take? -> affirm | question:refund_time
how long do refunds take? -> question:refund_time
no, cancel -> withdraw
cancel that -> withdraw
never mind -> withdraw
no refund -> withdraw:refund
let me talk to a person -> person
"""
TO_A_CANCELLATION = """
yes, cancel it -> affirm
yes cancel that -> affirm
go ahead and cancel the order -> affirm
yes, I don't need it -> affirm
yes, cancel it and give me my money back -> affirm
yes, and cancel W7654321 too -> affirm | start:cancel_order | order_id=#W7654321 | another
yes, cancel W7654321 -> start:cancel_order | order_id=#W7654321
no, cancel -> deny
cancel it -> ?ambiguous
cancel that -> withdraw
don't cancel it -> withdraw:cancel_order
no, don't cancel -> withdraw:cancel_order
no, I'll keep it -> withdraw
ok, keep it -> withdraw
I want to keep my order -> withdraw
I changed my mind -> withdraw
actually it was a mistake -> amend | reason=ordered by mistake
actually I want a refund instead -> withdraw | start:refund
"""
TO_A_NEW_ADDRESS = """
yes change it -> affirm
yes please update the address -> affirm
wrong address -> deny
yes, wrong address -> ?conditional
yes, apt 5 -> ?conditional
"""
TO_A_LEAD = """
应该可以吧 -> ?conditional
可以，但是要免费 -> ?conditional
不对 -> deny
先别提交 -> deny
地区写错了 -> deny
不对，是北京 -> amend | organization_region=北京
电话错了，是13900139000 -> amend | phone=13900139000
电话改成13900139000 -> amend | phone=13900139000
可以，但别打电话 -> refuse:call
确认，另外你们几点上班？ -> affirm | question:working_hours
算了 -> withdraw
取消吧 -> withdraw
"""


@pytest.mark.parametrize(
    ("state", "text", "expected"),
    rows(
        (REFUND, TO_A_REFUND), (CANCELLATION, TO_A_CANCELLATION), (MOVE, TO_A_NEW_ADDRESS), (LEAD, TO_A_LEAD)
    ),
)
def test_other_answers_to_a_summary(state, text, expected):
    assert understood(text, state, LEADS if state is LEAD else RETAIL) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("可以", "grant:call"), ("不要", "refuse:call"), ("不方便", "refuse:call"), ("看情况", "?conditional")],
)
def test_an_answer_about_a_permission_grants_or_refuses_it(text, expected):
    state = LEAD.replace(asked=Question(kind="permission", since=1, subject="call"))
    assert understood(text, state, LEADS) == expected


@pytest.mark.parametrize(
    ("text", "state", "settled"),
    [
        ("Yes please", REFUND, True),
        ("no", REFUND, True),
        ("yes if it's free", REFUND, False),
        ("no, my sister wanted it", REFUND, False),
        (" $200. ", during("refund", "amount"), True),
        ("200, the lamp came broken", during("refund", "amount"), False),
        ("W1234567", during("refund", "amount"), False),
        ("yes", during("refund", None), False),
    ],
)
def test_only_the_bare_answer_needs_no_model(text, state, settled):
    assert is_exact_answer(ReaderContext(text, state, RETAIL, TODAY).scan) is settled
