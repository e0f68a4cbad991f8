from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turns.core.values.mentions import DateParts, find_mentions

TODAY = date(2026, 6, 10)  # a Wednesday


def read(text, today=TODAY, region=None):
    return find_mentions(text, "en" if text.isascii() else "zh", today, region)


def only(text, **context):
    (mention,) = read(text, **context)
    return mention


def cases(table):
    return [(text, expected) for expected, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "1200 USD": "$1,200.00|1200 dollars|twelve hundred bucks|$1.2k|USD1200|1200美元|＄１，２００",
            "1200 CNY": "¥1200|一千二百元|一千二块钱|RMB 1,200|壹仟贰佰元|1千2元",
            "40.5 USD": "forty bucks and fifty cents|$40.50|40 dollars 50 cents",
            "200.5 CNY": "两百块五|200块5毛|二百点五元",
            "3.05 CNY": "三块零五分",
            "105 USD": "a hundred and five dollars",
            "5000000 USD": "$5M|five million dollars",
            "1234.56 EUR": "€1.234,56|1234,56 €",
            "8.08 GBP": "£8.08|8.08英镑|8.08 pounds",
            "40 CAD": "$40 CAD|CA$40",
            "-5 USD": "-$5|$-5",
        }
    ),
)
def test_an_amount_is_read_whole_in_any_spelling(text, expected):
    mention = only(text)
    assert (mention.kind, f"{mention.value} {mention.currency}") == ("money", expected)
    assert mention.span == (0, len(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "number 1200": "twelve hundred|1.2k|one thousand two hundred|一千二|１２００",
            "number 12000": "1万2|1.2万|一万二|1.2w",
            "number 1002": "一千零二|a thousand and two",
            "number 4.5": "four point five|four and a half",
            "date 2026-07-02": "July 2nd|2 July|the second of July|Jul. 2, 2026|2026-07-02|2026/7/2|7月2日"
            "|七月二号|二〇二六年七月二日|下个月2号|the 2nd of next month|Thursday, July 2nd",
            "date 2026-06-21": "the 21st|June twenty-first|21号|6/21|21/6/2026|Sunday next week|下周日",
            "date 2026-06-17": "next Wednesday|下周三|下个星期三",
            "date 2026-06-12": "the day after tomorrow|this Friday|Friday|后天|周五|本周五",
            "date 2026-06-11": "tomorrow|明天",
            "date 2026-05-30": "May 30",
            "date 2027-01-05": "January 5",
            "time 17:30": "5:30 pm|5.30pm|5:30 P.M.|17:30|half past 5 in the evening|five thirty pm"
            "|evening 5:30|下午5点半|傍晚五点三十分|下午５：３０",
            "time 11:45": "a quarter to 12 in the morning|上午十一点三刻",
            "time 00:00": "midnight|12 am|晚上12点",
            "time 12:00": "noon|12 pm|中午12点",
            "time 07:40": "07:40",
            "phone 13800138000": "138 0013 8000|138-0013-8000|１３８００１３８０００|幺三八零零一三八零零零",
            "phone +8613800138000": "+86 138 0013 8000|+8613800138000|(+86) 13800138000",
            "phone 4155550132": "(415) 555-0132|415.555.0132|415 555 0132",
            "phone 01055550132": "010-55550132|(010)55550132|010 - 55550132",
            "email li.wei+shop@example.com": "Li.Wei+shop@Example.com",
            "id #W1234567": "#W1234567|＃Ｗ１２３４５６７",
            "id 2J0KM65O": "2J0KM65O",
            "id 3PM4K": "3PM4K",
            "id ORD-2026-06-10": "ORD-2026-06-10",
            "id gift_card_1234567": "gift_card_1234567",
        }
    ),
)
def test_a_value_is_read_whole_in_any_spelling(text, expected):
    mention = only(text)
    assert f"{mention.kind} {mention.value}" == expected
    assert mention.span == (0, len(text))
    assert not mention.vague


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("订单W1234567退200块3天内", ["W1234567", "200", "3"]),
        ("明晚8点", ["2026-06-11", "20:00"]),
        ("tonight at 8", ["2026-06-10", "20:00"]),
        ("下午2点到4点", ["14:00", "16:00"]),
        ("open 9-5pm", ["09:00", "17:00"]),
        ("July 3-5", ["2026-07-03", "2026-07-05"]),
        ("July 3 to 5 people", ["2026-07-03", "5"]),
        ("Monday, July 2", ["2026-06-15", "2026-07-02"]),
        ("退100，200不行", ["100", "200"]),
        ("电话55550132,55550133", ["55550132", "55550133"]),
        ("9CNY4XYZ USD12AB 123456KG", ["9CNY4XYZ", "USD12AB", "123456KG"]),
        ("最晚的6:20", ["06:20"]),
        ("1000-2000", ["1000", "2000"]),
        ("参考编号是QWKZHTPA。", ["QWKZHTPA"]),
        ("Your reference is QWKZHTPA.", ["QWKZHTPA"]),
    ],
)
def test_neighbouring_values_stay_apart(text, expected):
    assert [mention.value for mention in read(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        *[
            "一起看一下",
            "我们一块去",
            "十分抱歉",
            "千万别",
            "万一呢",
            "快一点",
            "有一点问题",
            "第一个",
            "五道口",
        ],
        *["三元桥", "北七家", "二分店", "换一天"],
        *["one moment", "this one please", "no one came", "one of them", "the 5th floor", "it may be late"],
        *["as soon as you can", "your number is missing"],
    ],
)
def test_words_that_only_look_like_values_are_left_alone(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20% off", [("20", "%")]),
        ("百分之二十", [("20", "%")]),
        ("5 to 7 business days", [("5", "business days"), ("7", "business days")]),
        ("三天", [("3", "天")]),
        ("一个半小时", [("1.5", "小时")]),
        ("within a week", [("1", "week")]),
        ("2 of them", [("2", None)]),
    ],
)
def test_a_number_carries_its_unit(text, expected):
    assert [(mention.value, mention.unit) for mention in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("5:30", ("05:30", "17:30")),
        ("三点半", ("03:30", "15:30")),
        ("next Friday", ("2026-06-19", "2026-06-12")),
        ("07/08", ("2026-07-08", "2026-08-07")),
        ("the 2nd", ("2026-07-02", "2026-06-02")),
    ],
)
def test_an_ambiguous_value_lists_every_reading(text, readings):
    assert only(text).readings == readings


@pytest.mark.parametrize(
    "text",
    ["about 200", "$200 or so", "200左右", "大概两百块", "一两百", "一百多块", "soon", "next week", "尽快"],
)
def test_an_estimate_is_vague(text):
    assert only(text).vague


def test_a_suggestion_is_not_an_estimate():
    assert not only("how about $200").vague


def test_the_region_settles_what_the_words_leave_open():
    assert only("07/08", region="GB").readings == ("2026-08-07",)
    assert only("$5", region="CA").currency == "CAD"
    assert only("4155550132", region="US").kind == "phone"
    assert only("415555013299", region="US").kind == "id"


def test_a_date_that_cannot_be_placed_has_no_value():
    assert only("February 30").value == ""
    assert only("tomorrow", today=None).value == ""
    assert only("July 2", today=None).parts == DateParts(month=7, day=2)


FRAGMENTS = [
    *"0123456789 .,:-/+#$@()k一二两十百千万亿零点半块毛分月日号周多几",
    "12",
    "000",
    "pm",
    "one ",
    "twenty ",
]
FRAGMENTS += [
    "hundred ",
    "thousand ",
    "a ",
    "and ",
    "may ",
    "th",
    " to ",
    "half ",
    "past ",
    "cents",
    "point ",
]


@settings(max_examples=500, deadline=None)
@given(st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)))
def test_any_text_gives_ordered_mentions_that_do_not_overlap(text):
    edges = [0, *(edge for mention in read(text) for edge in mention.span), len(text)]
    assert all(left <= right for left, right in pairwise(edges))
