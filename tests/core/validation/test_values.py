from datetime import date

import pytest

from turns.core.contracts.replies import Fact, FactSource, Passage, Quotation
from turns.core.contracts.validation import Check, ValidationContext
from turns.core.validation.values import check_values

TODAY = date(2026, 6, 10)  # a Wednesday


def check(text, facts=None, *, today=TODAY, shown=None, quotations=()):
    snapshot = tuple(
        Fact(key=key, value=value, display=shown or str(value), source=FactSource.OBSERVATION)
        for key, value in (facts or {}).items()
    )
    validation_context = ValidationContext(
        language="en" if text.isascii() else "zh", today=today, facts=snapshot
    )
    return check_values(Passage(text=text, quotations=quotations), validation_context)


def vetoed(*arguments, **context):
    return [finding.quote for finding in check(*arguments, **context).findings]


@pytest.mark.parametrize(
    ("text", "quote", "right", "wrong"),
    [
        ("The order came to $1,200.00.", "$1,200.00", "1200", "120"),
        ("That makes twelve hundred dollars.", "twelve hundred dollars", 1200.0, 1200.01),
        ("一共一千二。", "一千二", "1200.00", "1002"),
        ("运费是15元。", "15元", "15元", "5元"),
        ("It left us on March 2nd.", "March 2nd", "2025-03-02", "2026-02-03"),
        ("It left us on March 2, 2026.", "March 2, 2026", "2026-03-02T08:00:00Z", "2025-03-02"),
        ("The courier comes today.", "today", "2026-06-10", "2026-06-11"),
        ("快递明天到。", "明天", "2026-06-11", "2026-06-12"),
        ("The courier comes on Friday.", "Friday", "2026-06-12", "2026-07-03"),
        ("The courier comes next week.", "next week", "2026-06-18", "2026-06-12"),
        ("周六送到。", "周六", "星期六", "星期三"),
        ("Collection is at 5:30 pm.", "5:30 pm", "17:30", "05:30"),
        ("Collection is at 5:30.", "5:30", "17:30", "17:00"),
        ("您的电话是138 0013 8000。", "138 0013 8000", "+8613800138000", "+8613800138001"),
        ("请拨打01055550132。", "01055550132", "010-55550132", "021-55550132"),
        ("I have Li@Example.com on file.", "Li@Example.com", "li@example.com", "li@example.org"),
        ("That is order w1234567.", "w1234567", "#W1234567", "#W1234568"),
        ("That is item 1234567890.", "1234567890", 1234567890, 234567890),
        ("Your zip is 02139.", "02139", "02139", "02138"),
        (
            "See https://example.com/a.",
            "https://example.com/a",
            "https://example.com/a",
            "https://example.com",
        ),
    ],
)
def test_a_value_may_be_said_only_when_a_fact_holds_it(text, quote, right, wrong):
    backed = check(text, {"known": right})
    assert backed.passed
    assert [(text[slice(*claim.span)], claim.fact) for claim in backed.claims] == [(quote, "known")]
    (finding,) = check(text, {"known": wrong}).findings
    assert (finding.check, finding.quote, text[slice(*finding.span)]) == (Check.VALUE, quote, quote)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("There is a $50 credit for you.", "$50"),
        ("Expect it in 3 business days.", "3"),
        ("Expect it within a week.", "a"),
        ("Expect it in one day.", "one"),
        ("Expect it in 10 minutes.", "10"),
        ("We will hold your order for 15 minutes.", "15"),
        ("Take 20% off next time.", "20"),
        ("That is two refunds of $40.", "two"),
        ("That is 40% of the order.", "40"),
        ("That is $3 each.", "$3"),
        ("It is due on February 30.", "February 30"),
        ("给您打八折。", "八"),
        ("半小时内到账。", "半"),
        ("今天就能到账。", "今天"),
    ],
)
def test_an_invented_offer_or_deadline_is_vetoed(text, quote):
    assert vetoed(text, {"amount": "40.00", "quantity": 3}) == [quote]


def test_every_unbacked_value_is_reported():
    assert vetoed("Order W7654321 gets $9 on July 4.") == ["W7654321", "$9", "July 4"]


def test_values_inside_lists_and_records_back_a_reply():
    order = {"items": [{"price": 12.5}, {"price": "30.00"}], "gift": True}
    assert check("They cost $12.50 and $30.", {"order": order}).passed
    assert vetoed("That is $1.", {"order": order}) == ["$1"]
    assert check("You have 2 items.", {"items": order["items"]}).passed


def test_a_text_fact_backs_its_values_only_in_their_own_sense():
    facts = {"answer": "Refunds take 5 to 7 business days.", "shop": "Pier 39"}
    assert check("Allow 5-7 working days, or visit Pier 39 weekdays.", facts).passed
    assert vetoed("Allow 5 hours and pay $39.", facts) == ["5", "$39"]


def test_the_display_backs_a_reply_too():
    assert check("It goes to the card ending in 4242.", {"card": "card_9"}, shown="Visa 4242").passed


def test_a_currency_that_contradicts_the_facts_is_vetoed():
    assert check("That is 40 dollars.", {"due": "40.00"}, shown="$40.00").passed
    assert vetoed("That is 40 euros.", {"due": "40.00"}, shown="$40.00") == ["40 euros"]
    assert vetoed("That is 40 euros.", {"due": "40.00", "currency": "USD"}) == ["40 euros"]


def test_a_weekday_that_contradicts_its_date_is_vetoed():
    assert check("It comes on Thursday, July 2.", {"due": "2026-07-02"}).passed
    assert vetoed("It comes on Monday, July 2.", {"due": "2026-07-02"}) == ["Monday"]


def test_quoted_data_is_left_to_the_caller():
    quotation = Quotation(span=(10, 13), fact="note")
    assert vetoed("You wrote $99, not $98.", quotations=(quotation,)) == ["$98"]


@pytest.mark.parametrize(
    "text",
    [
        "One moment, please. How else can I help you today?",
        "Thanks for contacting us today.",
        "You can:\n1. keep it\n2. send it back",
        "请稍等一下，今天还有什么可以帮您？",
        "十分抱歉，祝您度过愉快的一天。",
    ],
)
def test_a_courtesy_states_no_value(text):
    validation = check(text)
    assert validation.passed
    assert [each.what for each in validation.unchecked] == ["names and places"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It comes tomorrow.", "tomorrow"),
        ("It comes soon.", "soon"),
        ("给您派一辆车。", "一"),
        ("座位会保留20分钟。", "20"),
        ("You have two options.", "two"),
    ],
)
def test_what_cannot_be_judged_is_unchecked_and_never_a_claim(text, words):
    validation = check(text, {"due": "2026-06-11"}, today=None)
    assert validation.passed
    assert not validation.claims
    assert [text[slice(*each.span)] for each in validation.unchecked if each.span] == [words]


def test_a_hold_is_checked_once_the_facts_give_its_length():
    assert vetoed("座位会保留20分钟。", {"hold": "10分钟"}) == ["20"]


def test_a_count_of_choices_is_checked_once_the_facts_give_one():
    assert vetoed("You have two options.", {"options": ["keep", "return", "swap"]}) == ["two"]


def test_facts_under_one_key_back_their_own_number():
    facts = tuple(Fact(key="item", value=name, display=name, source=FactSource.OBSERVATION) for name in "ab")
    validation_context = ValidationContext(language="en", facts=facts)
    assert check_values(Passage(text="You have two items."), validation_context).passed
    assert not check_values(Passage(text="You have three items."), validation_context).passed


def test_a_calendar_date_is_checked_without_a_today():
    assert check("It comes on July 2.", {"due": "2026-07-02"}, today=None).passed
    assert vetoed("It comes on July 3.", {"due": "2026-07-02"}, today=None) == ["July 3"]


@pytest.mark.parametrize(
    ("text", "quote", "other"),
    [
        ("这家店评分是4分。", "4", "4.5分"),
        ("这是四星级酒店。", "四", 3),
        ("门店在青年路27号。", "27", "青年路72号"),
        ("从B2口出站。", "B2", "C1口"),
        ("一般可以玩3小时。", "3", "2小时"),
        ("您是说扣了两次吗？", "两", "3次"),
        ("一共有6张票。", "6", ["甲", "乙"]),
    ],
)
def test_a_lesser_number_is_unchecked_until_a_fact_could_contradict_it(text, quote, other):
    alone = check(text, {"price": "80元"})
    assert alone.passed
    assert [text[slice(*each.span)] for each in alone.unchecked if each.span] == [quote]
    assert vetoed(text, {"detail": other}) == [quote]


@pytest.mark.parametrize(
    "text",
    [
        "门票是80。",
        "3天内送到。",
        "快递全程3天。",
        "库存只有2件。",
        "送您2张券。",
        "可以打8折。",
        "补您5分钱。",
    ],
)
def test_a_number_worth_money_or_time_needs_a_fact(text):
    assert vetoed(text)


def test_a_fact_that_is_stated_rightly_contradicts_no_other_kind_of_number():
    assert vetoed("4位客人，2间房。", {"guests": 4}) == []
    assert vetoed("4位客人，2间房。", {"guests": 4, "rooms": 3}) == ["2"]


def test_a_number_that_points_back_counts_nothing_new():
    assert vetoed("Which of the two items do you mean?") == []


def test_a_landline_may_lose_its_area_code_but_not_gain_one():
    assert vetoed("电话是61234567。", {"phone": "010-61234567"}) == []
    assert vetoed("电话是021-61234567。", {"phone": "61234567"}) == ["021-61234567"]


def test_a_time_may_be_held_without_its_colon():
    assert vetoed("16:05出发。", {"departure_time": "1605"}) == []
    assert vetoed("16:05出发。", {"points": "1605"}) == ["16:05"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("The postcode is CB1 3NF.", "cb13nf", "cb13ng"),
        ("电话是010-6522 1234。", "010-65221234", "010-65221235"),
        ("It takes 1 hour and 45 minutes.", "105 minutes", "45 minutes"),
        ("要等1个半小时。", "90分钟", "30分钟"),
        ("9点5分发车。", "09:05", "09:50"),
        ("差一刻六点发车。", "05:45", "06:00"),
        ("17: 30发车。", "17:30", "17:00"),
        ("票价是10英镑10便士。", "10.10 GBP", "10 GBP"),
        ("That is $1\u200b200.", "1200", "1"),
    ],
)
def test_a_value_given_in_pieces_is_read_whole(text, right, wrong):
    assert vetoed(text, {"known": right}) == []
    assert vetoed(text, {"known": wrong})


@pytest.mark.parametrize(
    ("harmless", "at_stake"),
    [
        ("今天还需要订别的吗？", "今天还能到账，还有别的事吗？"),
        ("您想换个时段还是一天？", "再过一天就能送到。"),
        ("门票不贵，大概需要3小时。", "门票退款大概需要3小时。"),
        ("火车要坐50分钟。", "火车票50分钟内给您。"),
        ("地址是大悦城7F。", "这个地址15号送到。"),
        ("营业时间是周一至周日。", "周日上门。"),
        ("订好了，15分钟内为您保留座位。", "订好了，15分钟内给您回电。"),
        ("这两点都符合。", "两点给您回电。"),
    ],
)
def test_a_passing_number_is_told_from_a_deadline(harmless, at_stake):
    assert vetoed(harmless) == []
    assert vetoed(at_stake)


def test_one_fact_from_two_sources_is_no_list_of_two():
    sources = (FactSource.OBSERVATION, FactSource.EVIDENCE)
    facts = tuple(Fact(key="item", value="lamp", display="lamp", source=source) for source in sources)
    assert not check_values(
        Passage(text="You have two items."), ValidationContext(language="en", facts=facts)
    ).passed


def test_a_list_of_times_contradicts_no_count_of_things():
    assert vetoed("有9趟，最早6:10，最晚21:40。", {"departures": ["06:10", "21:40"]}) == []
