"""Dates in Chinese."""

import re
from collections.abc import Iterator

from turns.core.values import days
from turns.core.values.dates import calendar_date
from turns.core.values.numerals import HAN_OR_DIGITS, small_value
from turns.core.values.scan import DateParts, Mention, Scan, pattern

_DIGIT = "[〇零一二三四五六七八九]"
_YEAR = (
    rf"(?:(?<![\d〇零一二两三四五六七八九十百千])(?P<year>\d{{4}}|\d\d|[一二]{_DIGIT}{{3}}|{_DIGIT}{{2}}"
    rf"|(?:[二两]千零?|一千九百零?)(?:{_DIGIT}?十{_DIGIT}?|{_DIGIT})?) ?年的? ?"
    "|(?<![大之以然最目提])(?P<which>[前去今明后])年的?)?"
)
_CALENDAR = pattern(
    rf"{_YEAR}(?<!\d)(?P<month>{HAN_OR_DIGITS}) ?月份?的? ?(?P<day>{HAN_OR_DIGITS})"
    "(?: ?[日号]|(?![个天次件元块点:]))"
)
_NTH_IN_MONTH = pattern(
    rf"(?:{_YEAR}(?<!\d)(?P<month>{HAN_OR_DIGITS}) ?月份?|(?P<step>[上本这下])个?月)的?"
    "(?:第(?P<nth>[1-5一二三四五])|最后一)(?:个(?:星期|礼拜|周)(?P<weekday>[一二三四五六日天])|天)"
)
# 号 also numbers houses, lines and sizes.
_DAY_ALONE = pattern(
    rf"(?:(?P<which>[上本这下])个?月的?"
    r"|(?<![\da-z.路街道巷弄院区村里园条门同甲乙第百千十])(?<!\d-)(?<!\d - ))"
    rf"(?P<day>{HAN_OR_DIGITS}) ?"
    "(?:号(?![线楼院门馆店口码房厅位柜窗桌车])|日(?![内游元]))"
)
_WEEKDAY = pattern(
    "(?P<which>上上|下下|(?<![马晚早线网以])上|(?<![一以])下|[本这])?个?(?:星期|礼拜|(?<![\\d一两二三四每])周)"
    "(?P<weekday>[一二三四五六日天]|[1-7](?![\\d:]))(?![次个起直定般共])"
)
_WEEKDAYS = {name: index for names in ("一二三四五六日", "1234567") for index, name in enumerate(names)} | {
    "天": 6
}
_DAYS_AHEAD = {"大前天": -3, "前天": -2, "昨": -1, "今": 0, "明": 1, "后天": 2, "大后天": 3}
_NEAR = pattern(
    "(大[前后]天|(?<![之以目提])前天|(?<![之以然最])后天)(?!安门)|((?<![说证表声])明|[昨今])[天日早晚]"
)
_PERIOD = pattern("(?P<which>[本这]|(?<![一以])下|(?<![马晚早线网以])上)个?(?P<period>周末|周|星期|礼拜|月)")
_PERIODS = {"周末": "weekend", "月": "month"}
_VAGUE = pattern("尽快|很快|过几天|过两天|这两天|这几天|近期|改天|月[初底]|年底|周末")
_STEPS = {"上上": -2, "上": -1, "去": -1, "本": 0, "这": 0, "今": 0, "下": 1, "明": 1, "下下": 2}
_YEAR_STEPS = _STEPS | {"前": -2, "后": 2}


def find_chinese_dates(scan: Scan) -> Iterator[Mention]:
    if scan.may_be_chinese:
        yield from _numbered(scan)
        yield from _named(scan)


def _numbered(scan: Scan) -> Iterator[Mention]:
    today = scan.today
    for match in _NTH_IN_MONTH.finditer(scan.rest):
        yield _nth_in_month(scan, match)
    for match in _CALENDAR.finditer(scan.rest):
        month, day = small_value(match["month"]), small_value(match["day"])
        yield calendar_date(scan, match.span(), _year(scan, match), month, day)
    for match in _DAY_ALONE.finditer(scan.rest):
        day, step = small_value(match["day"]), _STEPS.get(match["which"] or "")
        if 1 <= day <= 31:
            parts = DateParts(day=day) if step is None else None
            yield days.date_mention(match.span(), days.in_month(today, day, step), parts)


def _year(scan: Scan, match: re.Match[str]) -> int | None:
    if match["which"] and scan.today:
        return scan.today.year + _YEAR_STEPS[match["which"]]
    return small_value(match["year"]) if match["year"] else None


def _nth_in_month(scan: Scan, match: re.Match[str]) -> Mention:
    if match["month"]:
        year, month = _year(scan, match), small_value(match["month"])
    elif scan.today:
        year, month = days.month_from(scan.today, _STEPS[match["step"]])
    else:
        return days.date_mention(match.span(), [])
    nth = small_value(match["nth"]) if match["nth"] else -1
    found = days.nth_in_month(scan.today, year, month, nth, _WEEKDAYS.get(match["weekday"]))
    return days.date_mention(match.span(), found)


def _named(scan: Scan) -> Iterator[Mention]:
    today = scan.today
    for match in _WEEKDAY.finditer(scan.rest):
        weekday = _WEEKDAYS[match["weekday"]]
        if match["which"]:
            yield days.date_mention(match.span(), days.in_week(today, weekday, _STEPS[match["which"]]))
        else:
            yield days.date_mention(match.span(), days.upcoming(today, weekday), DateParts(weekday=weekday))
    for match in _NEAR.finditer(scan.rest):
        yield days.date_mention(match.span(), days.from_today(today, _DAYS_AHEAD[match[1] or match[2]]))
    for match in _PERIOD.finditer(scan.rest):
        period = _PERIODS.get(match["period"], "week")
        yield days.period_mention(match.span(), today, period, _STEPS[match["which"]])
    for match in _VAGUE.finditer(scan.rest):
        yield Mention("date", match.span(), "", vague=True)
