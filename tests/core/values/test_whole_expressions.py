"""An expression is read whole or leads to a question. A part of it is never taken for all of it."""

from datetime import date

import pytest

from turns.core.values.mentions import find_mentions

TODAY = date(2026, 3, 2)  # a Monday


def usable(text, kind):
    """The values of this kind that a slot would take without a question."""
    kinds = {"money": ("money", "number")}.get(kind, (kind,))
    mentions = find_mentions(text, "en" if text.isascii() else "zh", TODAY, "US")
    return [
        each.value
        for each in mentions
        if each.kind in kinds and each.value and not (each.partial or each.vague or each.alternatives)
        if not (kind == "money" and each.unit)
    ]


def rows(table):
    return [(text, *key.split()) for key, texts in table.items() for text in texts.split("|")]


WHOLE = {
    "money 9.4": "nine dollars forty|9 dollars 40|nine pounds forty, please|nine euros and forty|九块四"
    "|$9 and 40 cents|9 dollars 40c"
    "|send nine bucks forty to my card|I'd like nine dollars forty back.",
    "money 9.05": "nine dollars oh five|九块零五分",
    "money 12.99": "twelve dollars ninety-nine|twelve quid ninety nine",
    "money 9.5": "nine dollars and a half|nine and a half dollars|九块半",
    "date 2026-06-08": "the second Monday of June|2nd Monday in June|the second Monday of June 2026"
    "|六月的第二个星期一|6月第2个周一|今年六月份第二个礼拜一",
    "date 2026-03-27": "the last Friday of this month|the final Friday in March|这个月最后一个周五",
    "date 2026-04-30": "the last day of April|the last day of next month|下个月的最后一天|4月最后一天",
    "date 2027-06-05": "June 5 next year|the 5th of June of next year|June 5th of 2027|June 5, 27"
    "|明年的6月5日|June fifth, twenty twenty-seven",
    "date 2009-05-06": "两千零九年五月六日|二千零九年5月6号|二零零九年五月六日|09年5月6日|零九年五月六号"
    "|May 6, two thousand nine|May sixth two thousand and nine|May 6, twenty oh nine|May 6, 09|May 6 '09",
    "date 1990-04-05": "April 5, 90|April 5 '90|5 April 90|5-Apr-90|4/5/90|April fifth, nineteen ninety"
    "|April 5th, ninety|born April 5, 90 and my name is Jo|90年4月5日|九〇年四月五日|一千九百九十年四月五日",
    "date 1985-12-01": "December 1st nineteen eighty-five|Dec 1, 85.|八五年十二月一日",
    "date 2000-01-02": "两千年一月二日|January 2, two thousand|Jan 2, 00",
    "date 2028-05-06": "后年5月6日",
    "time 18:20": "20 min past six in the evening|20 mins after 6 pm|twenty past six in the evening"
    "|20min past 6pm|晚上六点过二十分|晚上6点20",
    "time 17:50": "10 min to six in the evening|ten minutes til 6 pm|晚上六点差十分|晚上差十分六点",
    "time 18:05": "晚上六点过五分|晚上六点零五",
}

PARTS = {
    "money": "nine dollars five|$9 forty|nine forty|nine ninety-nine|one fifty dollars|1 200 dollars"
    "|nine oh five"
    "|half a million dollars|a quarter of $80|twice $20|double the $15|10% of $200|$20 plus tax|$50 minus $5"
    "|$20 each|$2 mil|twenty dollars and change|two and a quarter|forty-odd|half a dozen"
    "|a dollar fifty|two lots of $20|$20 twice|ten dollars short of $50|$5 less than $50|$50 less shipping"
    "|两百块的一半|一百块加五十|三百块减去二十块|一百块打八折|200元的三分之一|80元加运费|50元的两倍",
    "date": "a week from Monday|two weeks from tomorrow|3 days after June 5|the day before June 5"
    "|the day after Friday|the Monday after next|the Friday before June 5|the Monday after Easter|Friday week"
    "|a week on Tuesday|Friday in two weeks|the following Tuesday|this past Friday|every Friday"
    "|the third Friday"
    "|a Friday in June|the 5th in June|in June, on the 5th|Friday of next month|Friday of the following week"
    "|next year, June 5|2027 June 5|last June 5|May 6, nine|May 6, 11|May 6, 31|the eve of June 5"
    "|the fifth Monday of April|the 3rd of last year|five business days from today|Friday two weeks ago"
    "|last Monday of the year|the second to last Friday of June|Tuesday the week after next|Friday next"
    "|the week after next on Tuesday|a month ago today|today next week|April 5 in 90|next month on the 5th"
    "|5月的倒数第二个周五|腊月二十三号|两千零九年，五月六日"
    "|农历五月六日|5月6日的前一天|明天的后一天|5月6日之后三天|三天后的周五|春节后的第一个周一|六月的周五|大大后天"
    "|下下下周五|下下个月5号|每周五|周五再过两天|大后年5月6日|民国九十八年五月六日|5月6日后的那个周五|5月6日的第二天",
    "time": "an hour before noon|half an hour after 6pm|ten to six pm|quarter past noon|ten past midnight"
    "|2 hours before 9 am|half six in the evening|quarter of six pm|6 pm and 20 minutes|six five pm"
    "|just after 6 pm|6 pm, twenty past|twenty past, 6 pm"
    "|6 pm plus an hour|晚上六点前十分钟|下午三点的半小时后|下午三点又一刻|下午三点之后两个小时|晚上六点差五",
}

AMONG_OTHER_WORDS = {
    "money 50": "order 12345 $50|I paid $50 2 weeks ago|$50 for 2 lamps|$50, plus I want an apology|退50元吧"
    "|50 dollars 10 minutes ago|50 dollars, 10 am is fine|$50 and a new lamp",
    "date 2026-06-05": "June 5, 20 people|for 3 days from June 5|June 5 at 11|June 5, 11 am|June 5 may work"
    "|a table for 2 June 5th|June 5, 14 of us|2 nights from June 5|6月5日之前|6月5日下午3点|6月5日两个人"
    "|June 5th 14:30|on June 5 for a week|first, June 5|我想6月5日住三天",
    "date 2026-03-03": "tomorrow before I leave|tomorrow asap"
    "|tomorrow after 6pm|for 2 tomorrow|看一下明天|马上明天就要",
    "time 18:00": "a table for 2 after 6 pm|party of 4 6pm|6 pm for 2 hours|6pm, 4 people|晚上六点三个人",
}


@pytest.mark.parametrize(("text", "kind", "value"), rows(WHOLE))
def test_a_compound_expression_is_read_whole(text, kind, value):
    assert usable(text, kind) == [value]


@pytest.mark.parametrize(("text", "kind"), rows(PARTS))
def test_no_part_of_an_unknown_expression_is_a_value(text, kind):
    assert usable(text, kind) == []


@pytest.mark.parametrize(("text", "kind", "value"), rows(AMONG_OTHER_WORDS))
def test_unrelated_words_next_to_a_value_leave_it_whole(text, kind, value):
    assert usable(text, kind)[-1:] == [value]


def test_a_two_digit_year_a_little_ahead_may_be_in_either_century():
    [mention] = find_mentions("May 6, 31", "en", TODAY)
    assert mention.readings == ("2031-05-06", "1931-05-06")
