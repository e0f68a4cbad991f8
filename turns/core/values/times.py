"""Times of day."""

import re
from collections.abc import Iterator

from turns.core.values.numerals import BELOW_HUNDRED, HAN_OR_DIGITS, ONES, is_rough, small_value
from turns.core.values.scan import END, START, TAKEN, Mention, Scan, pattern

_HOUR = rf"(?:\d\d?|(?:{ONES}|ten|eleven|twelve)\b)"
_MERIDIEM = r"[ap](?:\.m\.?|\.? ?m\b)"
_PERIOD = "morning|afternoon|evening|night"
_ENGLISH = pattern(
    rf"{START}(?:(?P<lead>{_PERIOD}),? (?:at |about |around )?)?"
    rf"(?:(?:a )?(?P<offset>half|quarter|(?:\d\d?|{BELOW_HUNDRED})"
    r"(?: ?min(?:ute)?s?\.?|(?= past)|(?= after)))[ -](?P<way>past|after|to|till?|before)[ -])?"
    rf"(?P<hour>{_HOUR})"
    rf"(?:(?P<colon>:)(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d+)?z?)?|[. ]?(?P<loose>[0-5]\d)(?= ?{_MERIDIEM})"
    rf"|[ -](?P<spelled>(?:oh )(?:{ONES})|(?!(?:{ONES})\b){BELOW_HUNDRED}))?"
    rf"(?P<clock> ?o[\"' ]?clock\b)?(?: ?(?P<meridiem>{_MERIDIEM}))?"
    rf"(?: (?:in the|at|this) (?P<period>{_PERIOD})\b| (?P<noon>noon|midnight)\b)?(?:(?<=\.)|{END})"
)
_MINUTES = pattern(r" ?min.*")
_PARTY_SIZE = pattern(r"\b(?:for|of) $")
_NOON = pattern(r"\b(?:noon|midday|midnight)\b")
_AT = pattern(r"\b(?:at|until|till) (?:about |around )?$")
_NOTHING_COUNTED = pattern(
    rf" ?(?:$|[.,!?;{TAKEN}])| (?:on|please|then|instead|sharp|today|tomorrow|tonight)\b"
)
_RANGE_END = pattern(rf" ?(?:-|–|to|and|or|until|till) ?(\d\d?)(?::\d\d)? ?({_MERIDIEM})")
_PERIOD_NEARBY = pattern(rf" (tonight)\b| (?:tomorrow|[a-z]+day) ({_PERIOD})\b")

_HAN_PERIODS = {
    "morning": "凌晨|清晨|早上|早晨|上午|早",
    "midday": "中午",
    "afternoon": "下午|午后|傍晚",
    "night": "晚上|晚间|夜里|夜间|半夜|深夜|午夜|晚",
}
_PERIOD_OF = {word: period for period, words in _HAN_PERIODS.items() for word in words.split("|")}
_CHINESE = pattern(
    rf"(?:(?<![最较更稍])(?P<period>{'|'.join(_PERIOD_OF)})的? ?)?(?:差(?P<short>一刻|{HAN_OR_DIGITS}分))?"
    rf"(?<![\d.百千万第])(?P<hour>{HAN_OR_DIGITS}) ?(?:(?P<mark>[点时])(?P<clock>钟|整)?"
    rf"(?:(?P<part>半|一刻|三刻)|差(?P<less>一刻|{HAN_OR_DIGITS}分)"
    rf"| ?(?:零(?=\d)|过(?=\d|{HAN_OR_DIGITS}分))?(?P<minute>{HAN_OR_DIGITS})"
    "(?![一二三四五六七八九十]*[个位人张间件])(?P<fen> ?分)?)?"
    r"|: ?(?P<digits>[0-5]\d)(?::[0-5]\d)?(?!\d)分?)"
)
_SPACED_CLOCK = pattern(r"\d\d: \d\d")
_DAY_WITH_PERIOD = pattern("[今明昨]([早晚])[上的 ]?$")
_NOT_A_TIME_AFTER = pattern("[点儿万亿元块折倍%间]|建议|要求|意见|原因|问题|说明|小时|公里")


def find_times(scan: Scan) -> Iterator[Mention]:
    if scan.may_be_chinese:
        for match in _CHINESE.finditer(scan.rest):
            if mention := _chinese(scan, match):
                yield mention
    for match in _ENGLISH.finditer(scan.rest):
        # In "a table for 2 after 6 pm" the 2 is no number of minutes.
        counts = match["way"] == "after" and _PARTY_SIZE.search(scan.before(match.start()))
        time = _ENGLISH.match(scan.rest, match.start("hour")) if counts else match
        if time and (mention := _english(scan, time)):
            yield mention
    for match in _NOON.finditer(scan.rest):
        yield Mention("time", match.span(), "00:00" if match[0] == "midnight" else "12:00")


def _english(scan: Scan, match: re.Match[str]) -> Mention | None:
    hour = small_value(match["hour"])
    period = _english_period(scan, match, hour)
    marked = match["colon"] or match["clock"] or match["offset"]
    if not (period or marked or _follows_at(scan, match)):
        return None
    if match["lead"] and not (marked or match["meridiem"] or _NOTHING_COUNTED.match(scan.rest, match.end())):
        return None
    minutes = small_value((match["minute"] or match["loose"] or match["spelled"] or "0").removeprefix("oh "))
    if offset := match["offset"]:
        minutes = {"half": 30, "quarter": 15}.get(offset) or small_value(_MINUTES.sub("", offset))
        minutes *= 1 if match["way"] in ("past", "after") else -1
    # The "evening" of "this evening" belongs to the date as well.
    start = (
        match.start("hour")
        if match["lead"] and scan.before(match.start()).endswith("this ")
        else match.start()
    )
    return _time(scan, (start, match.end()), match["hour"], minutes, period)


def _english_period(scan: Scan, match: re.Match[str], hour: int) -> str | None:
    if match["meridiem"]:
        return f"{match['meridiem'][0]}m"
    if match["noon"]:
        return "pm" if match["noon"] == "noon" else "am"
    if stated := match["period"] or match["lead"]:
        return stated
    if closing := _RANGE_END.match(scan.rest, match.end()):
        # In "9 to 5 pm" the opening hour lies on the other side of noon.
        same_side = hour % 12 <= int(closing[1]) % 12
        return "pm" if (closing[2][0] == "p") == same_side else "am"
    if not (match["colon"] or match["clock"] or match["offset"] or _AT.search(scan.before(match.start()))):
        return None
    if nearby := _PERIOD_NEARBY.match(scan.rest, match.end()):
        return nearby[2] or "night"
    return "night" if "tonight" in scan.before(match.start())[-12:] else None


def _follows_at(scan: Scan, match: re.Match[str]) -> bool:
    return bool(_NOTHING_COUNTED.match(scan.rest, match.end()) and _AT.search(scan.before(match.start())))


def _chinese(scan: Scan, match: re.Match[str]) -> Mention | None:
    period = _PERIOD_OF.get(match["period"] or "")
    # 明晚 has been read as a date, and still says which half of the day it is.
    if not period and (
        day := _DAY_WITH_PERIOD.search(scan.written, max(0, match.start() - 3), match.start())
    ):
        period = _PERIOD_OF[day[1]]
    if match["digits"] and not period and not _SPACED_CLOCK.fullmatch(match[0]):
        return None  # read as in English, where "pm" may follow
    if match["mark"] and _is_no_hour(scan, match):
        return None
    minutes = {"半": 30, "一刻": 15, "三刻": 45}.get(match["part"] or "")
    minutes = minutes or small_value(match["minute"] or match["digits"] or "0")
    if short := match["short"] or match["less"]:
        minutes -= 15 if short == "一刻" else small_value(short[:-1])
    return _time(scan, match.span(), match["hour"], minutes, period)


def _is_no_hour(scan: Scan, match: re.Match[str]) -> bool:
    """点 is also a decimal point, an item in a list, and "a little" (早一点)."""
    minute = match["minute"] or ""
    if match["clock"] or match["part"] or match["short"] or match["less"] or len(match["period"] or "") > 1:
        return False
    if match["fen"] and (minute.isdigit() or "过" in match[0]):
        return False
    if match["hour"] in "两三" and not minute and scan.before(match.start()).endswith(tuple("这那差")):
        return True
    if _NOT_A_TIME_AFTER.match(scan.rest, match.end()) or (len(minute) == 1 and minute not in "十"):
        return True
    return not minute and (match["hour"] == "一" or (match["mark"] == "时" and not match["hour"].isdigit()))


def _time(
    scan: Scan, span: tuple[int, int], written: str, minutes: int, period: str | None
) -> Mention | None:
    hour = small_value(written)
    if hour > 24 or abs(minutes) > 59:
        return None
    on_24_hour_clock = written.startswith("0") or (written == "12" and scan.language == "zh")
    if hour > 12 or hour == 0 or (period is None and on_24_hour_clock):
        hours = [hour]
    elif period is None:
        hours = [hour, (hour + 12) % 24]
    else:
        hours = [hour % 12 + (12 if _is_after_noon(hour, period) else 0)]
    if minutes < 0 and hour == 12 and period == "morning":
        hours = [12]  # "a quarter to 12 in the morning" is before noon
    value, *others = ("{:02}:{:02}".format(*divmod((each * 60 + minutes) % 1440, 60)) for each in hours)
    return Mention("time", span, value, tuple(others), vague=is_rough(scan, span))


def _is_after_noon(hour: int, period: str) -> bool:
    if period == "night":
        return 5 <= hour < 12
    if period == "midday":
        return hour == 12 or hour < 6
    return period not in ("am", "morning")
