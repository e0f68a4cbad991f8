"""Dates in digits and in English."""

import re
from collections.abc import Iterator

from turns.core.values import days
from turns.core.values.numerals import ORDINAL_VALUES, ordinals_up_to, small_value
from turns.core.values.scan import END, FUNCTION_WORDS, START, DateParts, Mention, Scan, pattern
from turns.core.values.years import FULL_YEAR, SHORT_YEAR, english_year, full_years

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]

MONTH_NAMES = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
ORDINAL_WORDS = ordinals_up_to(30)
_WEEKDAY_NAME = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = rf"(?P<month>{MONTH_NAMES})(?![a-z])"
_NTH = rf"[0-3]?\d(?:st|nd|rd|th)|(?:twenty|thirty)[ -](?:{ordinals_up_to(9)})|{ORDINAL_WORDS}"
_DAY = rf"(?P<day>{_NTH}|[0-3]?\d)"
# A number that may be a year is one only where it counts nothing, and starts no time.
_YEAR_ENDS = r"(?= ?(?:$|[,;!?)\n]|\.(?!\d))| (?:and|but|is|was|please|thanks)\b(?! (?:\d|a half)))"
_YEAR = (
    rf"(?:(?:,? (?:of |in )?|,|-)(?P<year>(?:19|20)\d\d{END}|(?:{FULL_YEAR}){_YEAR_ENDS})"
    rf"|(?:,? |,)(?P<short>'\d\d{END}|(?:{SHORT_YEAR}){_YEAR_ENDS})|(?<=-[a-z]{{3}})-"
    rf"(?P<dashed>\d\d){END}|,? (?:of )?(?P<which>this|next|last) year\b)?"
)
_ANY_MONTH = pattern(rf"(?<![a-z]){_MONTH}")
_MONTH_FIRST = pattern(rf"\b{_MONTH}\.? ?(?:the )?{_DAY}{END}(?!:\d){_YEAR}")
_DAY_FIRST = pattern(rf"{START}(?:the )?{_DAY}(?: of |[ -])?{_MONTH}(?! \d\d?(?:st|nd|rd|th)){_YEAR}")
_NTH_IN_MONTH = pattern(
    r"\b(?:the )?(?P<nth>first|second|third|fourth|fifth|last|final|[1-5](?:st|nd|rd|th)) "
    rf"(?:(?P<weekday>{_WEEKDAY_NAME})|day) (?:of|in) "
    rf"(?:(?:the month of )?{_MONTH}(?! \d\d?(?:st|nd|rd|th)?\b){_YEAR}|(?P<step>this|next|last) month\b)"
)
_MAY_AS_VERB = pattern(
    r"may (?:be|have|not|take|need|still|also|i|we|apply|arrive)\b|may (?:first|second) [a-z]"
)
_NOTHING_COUNTED = (
    rf"(?= ?(?:$|[^a-z0-9 %])| (?:{FUNCTION_WORDS}|(?:leav|return|pick|arriv|depart|start)ing)\b)"
)
_DAY_ALONE = pattern(
    rf"\b(?:(?:the )?(?P<day>{_NTH}) (?:of )?(?P<which>this|next|last|the) month\b"
    rf"|(?:the |(?<=\bon )|(?<=day )|(?<=day, )|(?<=\d[a-z][a-z] and )|(?<=\d[a-z][a-z] to ))"
    r"(?P<bare>[0-3]?\d(?:st|nd|rd|th))"
    rf"{_NOTHING_COUNTED}(?! (?:and|or) \d+[a-z]+ (?:street|st|ave)))"
)
_YEAR_FIRST = pattern(
    rf"{START}(?P<year>(?:19|20)\d\d)([-/.])(?P<month>[01]?\d)\2(?P<day>[0-3]?\d)(?:t(?=\d\d:)|{END}(?!-\d+\b(?![-/])))"
)
_YEAR_LAST = pattern(
    rf"{START}(?<!/)([0-3]?\d)(?:/([0-3]?\d)(?:/(\d{{4}}|\d\d))?|[-.]([0-3]?\d)[-.]((?:19|20)\d\d)){END}(?!/)"
)
_FRACTION = pattern(r"24/7|\d/\d (?:of|stars?|off|price|inch|cup|size|hour|mile)\b")
_WEEKDAY = pattern(
    r"\b(?:(?P<before>this coming|this|next|last|coming)(?P<week> week,?(?: on)?|'s)? )?"
    rf"(?P<weekday>{_WEEKDAY_NAME}|(?:mon|tues?|wed|thu(?:rs?)?|fri)(?![a-z']))\b"
    r"(?:,? (?:of )?(?P<after>this|next|last) week\b)?"
)
_DAYS_AHEAD = {"day after tomorrow": 2, "day before yesterday": -2, "tomorrow": 1, "tmrw": 1, "yesterday": -1}
_NEAR = pattern(
    rf"\b(?:(?:the )?({'|'.join(_DAYS_AHEAD)})|today|tonight|this (?:morning|afternoon|evening))\b"
)
_VAGUE = pattern(
    r"\b(?:(?<!as )soon|shortly|asap|sometime|one of these days|in a (?:few|couple of) (?:days|weeks))\b"
)
_PERIOD = pattern(r"(?<!the )\b(this|next|last) (weekend|week|month)\b")
_RANGE_END = pattern(
    rf" ?(?:-|–|to|through|until|and|or) ?(?:the )?([0-3]?\d(?:st|nd|rd|th)?){END}(?!:\d){_NOTHING_COUNTED}"
)
_STEPS = {"last": -1, "this": 0, "the": 0, "next": 1}
_MONTH_FIRST_REGIONS = ("US", "CN", "TW", "JP", "KR", "PH")


def find_numeric_dates(scan: Scan) -> Iterator[Mention]:
    for match in _YEAR_FIRST.finditer(scan.rest):
        yield calendar_date(scan, match.span(), int(match["year"]), int(match["month"]), int(match["day"]))
    for match in _YEAR_LAST.finditer(scan.rest):
        if not _FRACTION.match(scan.rest, match.start()) and (mention := _either_order(scan, match)):
            yield mention


def find_english_dates(scan: Scan) -> Iterator[Mention]:
    for match in _NTH_IN_MONTH.finditer(scan.rest):
        yield _nth_in_month(scan, match)
    if _ANY_MONTH.search(scan.rest):
        yield from _with_named_month(scan)
    for match in _DAY_ALONE.finditer(scan.rest):
        day = _day(match["day"] or match["bare"])
        step = _STEPS.get(match["which"] or "")
        parts = DateParts(day=day) if step is None else None
        yield days.date_mention(match.span(), days.in_month(scan.today, day, step), parts)
    for match in _WEEKDAY.finditer(scan.rest):
        yield _weekday(scan, match)
    for match in _NEAR.finditer(scan.rest):
        yield days.date_mention(match.span(), days.from_today(scan.today, _DAYS_AHEAD.get(match[1], 0)))
    for match in _PERIOD.finditer(scan.rest):
        yield days.period_mention(match.span(), scan.today, match[2], _STEPS[match[1]])
    for match in _VAGUE.finditer(scan.rest):
        yield Mention("date", match.span(), "", vague=True)


def calendar_date(scan: Scan, span: tuple[int, int], year: int | None, month: int, day: int) -> Mention:
    found = days.on_calendar(scan.today, year, month, day)
    return days.date_mention(span, found, DateParts(_likeliest(scan, year), month, day))


def _likeliest(scan: Scan, year: int | None) -> int | None:
    return None if year is None else full_years(year, scan.today)[0]


def _year(scan: Scan, match: re.Match[str]) -> int | None:
    if match["which"]:
        return scan.today.year + _STEPS[match["which"]] if scan.today else None
    written = match["year"] or match["short"] or match["dashed"]
    return english_year(written.lstrip("'")) if written else None


def _nth_in_month(scan: Scan, match: re.Match[str]) -> Mention:
    if match["month"]:
        year, month = _year(scan, match), _MONTHS.index(match["month"][:3]) + 1
    elif scan.today:
        year, month = days.month_from(scan.today, _STEPS[match["step"]])
    else:
        return days.date_mention(match.span(), [])
    nth = -1 if match["nth"] in ("last", "final") else _day(match["nth"])
    weekday = _WEEKDAYS.index(match["weekday"][:3]) if match["weekday"] else None
    return days.date_mention(match.span(), days.nth_in_month(scan.today, year, month, nth, weekday))


def _with_named_month(scan: Scan) -> Iterator[Mention]:
    for match in (*_MONTH_FIRST.finditer(scan.rest), *_DAY_FIRST.finditer(scan.rest)):
        if _MAY_AS_VERB.match(scan.rest, match.start("month")):
            continue
        year = _year(scan, match)
        month, day = _MONTHS.index(match["month"][:3]) + 1, _day(match["day"])
        yield calendar_date(scan, match.span(), year, month, day)
        closing = _RANGE_END.match(scan.rest, match.end())
        if closing and _day(closing[1]) > day and not _DAY_FIRST.match(scan.rest, closing.start(1)):
            yield calendar_date(scan, closing.span(1), year, month, _day(closing[1]))


def _either_order(scan: Scan, match: re.Match[str]) -> Mention | None:
    first, second = int(match[1]), int(match[2] or match[4])
    written_year = match[3] or match[5]
    year = int(written_year) if written_year else None
    orders = [(first, second), (second, first)]
    if scan.region and scan.region not in _MONTH_FIRST_REGIONS:
        orders.reverse()
    orders = [(month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31]
    if not orders:
        return None
    if scan.region or scan.language == "zh":
        orders = orders[:1]
    found = [each for month, day in orders for each in days.on_calendar(scan.today, year, month, day)]
    return days.date_mention(match.span(), found, DateParts(_likeliest(scan, year), *orders[0]))


def _day(words: str) -> int:
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    tens, _, ordinal = words.replace("-", " ").rpartition(" ")
    return small_value(tens or "0") + ORDINAL_VALUES[ordinal]


def _weekday(scan: Scan, match: re.Match[str]) -> Mention:
    today, weekday = scan.today, _WEEKDAYS.index(match["weekday"][:3])
    week = match["after"] or (match["before"] if match["week"] else None)
    if week in _STEPS:
        return days.date_mention(match.span(), days.in_week(today, weekday, _STEPS[week]))
    if match["before"] == "next":
        return days.date_mention(match.span(), days.in_week(today, weekday, 1) + days.coming(today, weekday))
    if match["before"] == "last":
        return days.date_mention(
            match.span(), days.previous(today, weekday) + days.in_week(today, weekday, -1)
        )
    parts = None if match["before"] else DateParts(weekday=weekday)
    return days.date_mention(match.span(), days.upcoming(today, weekday), parts)
