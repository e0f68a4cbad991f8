"""Words that look like a value and state none, as in "How can I help you today?"."""

import re

from turns.core.values.mentions import Mention
from turns.core.values.text import inside

_TODAY = re.compile("today|tonight|this (?:morning|afternoon|evening)|今[天日晚]")
_COURTESY_BEFORE = re.compile(
    r"(?:\b(?:help|assist|serve)(?:ing)?(?: you)?(?: out)?(?: with)?"
    r"(?: anything| something)?(?: else| further)?"
    r"|\b(?:do|be all|that all|be it|be everything) for(?: you)?|\b(?:be|that) (?:all|it|everything)"
    r"|\b(?:anything|something|what) (?:else|more|further)"
    r"(?: (?:that )?(?:you|i|do you) (?:need|want|can do))?"
    r"|\b(?:assistance|service|help)(?: to you)?|\bhow are you(?: doing)?|\bbrings you (?:here|in)"
    r"|\bthank(?:s| you) for (?:[a-z]+ing(?: with| to| out to| in touch)?(?: us| me)?|your [a-z]+)"
    r"|\b(?:talking|speaking|chatting) (?:to|with) you|\b(?:do|did) you need"
    r"|\byour total(?: charge| cost| price)?(?: for)?"
    r"|(?:感谢|谢谢)您?你?|祝[您你]) ?$"
)
_COURTESY_AFTER = re.compile(
    "[,我您你还]{0,4}(?:有什么|有其[他它]|有别的|需要(?:我?帮|什么|其[他它]|别的)"
    "|(?:能|可以)(?:为[您你](?:做|效劳|提供.{0,6}帮)|帮[您你]?(?:什么|做|的|些|忙))"
    "|(?:能|可以|会)?(?:提供.{0,4}帮|有其[他它])|所?需要的|就这样|就到这"
    "|很高兴|过得|愉快|就这些|美术馆|头条"
    r"|[^,。]{0,8}(?:别的|其[他它]|更多|进一步)的?(?:什么)?(?:事|需[要求]|问题|帮|协助|服务))"
)
_POINTER = re.compile(r"(?:\b(?:these|those|(?:which|either|one|each|both) of (?:the|your)) |[这那哪])$")
_HOLD_BEFORE = re.compile(
    r"(?:保留|预留|保持|持有|留[位座桌]?)[^,。;]{0,6}$|(?:桌子?|[座餐]位|位[子置])[^,。;]{0,4}$"
    r"|\b(?:held|hold|reserved|kept)\b[a-z ]{0,20} for $"
)
_HOLD_AFTER = re.compile("分钟[^,。;]{0,5}(?:保留|预留|桌|[座餐]位|位[子置]|到店|入座)")
_BOOKING = re.compile(
    r"[餐桌座]位?|位[子置]|预[订定约]|订[好到了]|参考[编号]|\b(?:table|seat|booking|reservation)s?\b"
)
_CHOICES = re.compile(r" (?:options|choices|matches|results)\b| ?(?:[家趟]|[个种](?:选择|选项|结果))")
_DOOR = re.compile(r"[a-k]\d(?:[东南西北]{0,2}出?口|[座区层])|\d{1,3}[a-f]号|\d/\d{1,2}号线|[1-5]a级?景区")
# An address runs from its lead-in to the next punctuation, or to the next label of another value.
_ADDRESS_BEFORE = re.compile(
    "(?:地址|位于|坐落[于在]|地点[是在为]|地铁)(?:(?!电话|邮|编号|单号|[价费票])[^,。;?!])*$"
)
_PART_OF_ADDRESS = re.compile(r"[a-z]{0,2}\d{1,4}[a-z]?(?:-\d{1,3})?号?|[一二三四五六七八九十]{1,3}号")
_SOMETHING_HAPPENS = re.compile("[送寄发改退]|到[达货]|生效|上门|开[业门始]")
_EVERY_DAY = re.compile("(?:周|星期)一 ?[至到~-] ?(?:周|星期)[日天]")
# 一天 is also "a day" as in "another day" and "all day", which is no length of time.
_SOME_DAY_BEFORE = re.compile(
    "(?:愉快|美好|开心|其[他它]|别|不同|另外|适合[您你]?)的?$|(?:或者?|还是|[多少再]住)$"
)
_SOME_DAY_AFTER = re.compile("一天(?:或|还是|都有|中|里的)")
_CLOSING_QUESTION = re.compile(
    "(?=.*(?:还[需要想有能可]|别的|其[他它]|全部|所有))(?=.*(?:[吗呢]|什么))(?!.*(?:[退送发寄取]|到[账货达]|[有没]票|位))"
)
_CLAUSE_END = re.compile("[,。;?!]")


def is_idiom(folded: str, mention: Mention) -> bool:
    start, end = mention.span
    before = folded[max(0, start - 60) : start]
    if _TODAY.fullmatch(folded, start, end):
        return bool(
            _COURTESY_BEFORE.search(before)
            or _COURTESY_AFTER.match(folded, end)
            or _CLOSING_QUESTION.match(clause_around(folded, mention))
        )
    if mention.kind != "number" or not folded.startswith("一天", start):
        return False
    at_stake = _SOMETHING_HAPPENS.search(clause_around(folded, mention)) or folded.startswith("内", start + 2)
    return not at_stake and bool(_SOME_DAY_BEFORE.search(before) or _SOME_DAY_AFTER.match(folded, start))


def clause_around(folded: str, mention: Mention) -> str:
    """The nearby words of a mention's clause, without the mention."""
    start, end = mention.span
    before, after = folded[max(0, start - 20) : start], folded[end : end + 20]
    return _CLAUSE_END.split(before)[-1] + _CLAUSE_END.split(after)[0]


def is_every_day(folded: str, mention: Mention) -> bool:
    """Whether a weekday is one end of 周一至周日, which is how opening hours say "daily"."""
    start, end = mention.span
    spans = (found.span() for found in _EVERY_DAY.finditer(folded, max(0, start - 8), end + 8))
    return any(inside(mention.span, span) for span in spans)


def may_be_determiner(folded: str, mention: Mention) -> bool:
    """Whether a number may be an article (一辆车) or refer back ("these two") and so count nothing new."""
    start, end = mention.span
    return folded[start:end] in ("one", "一", "一两") or bool(
        _POINTER.search(folded[max(0, start - 16) : start])
    )


def is_in_address(folded: str, mention: Mention) -> bool:
    """Whether a short number or code is a house (12a号), a floor (7F), a line or a station's exit (B2口)."""
    start, end = mention.span
    if mention.kind != "number" and _DOOR.match(folded, start):
        return True
    return bool(
        mention.kind in ("id", "number", "date")
        and mention.unit in (None, "f")
        and _PART_OF_ADDRESS.fullmatch(folded, start, end)
        and _ADDRESS_BEFORE.search(folded, max(0, start - 40), start)
        and not _SOMETHING_HAPPENS.search(clause_around(folded, mention))
    )


def is_length_of_hold(folded: str, mention: Mention) -> bool:
    """Whether this is the standard "the table is held for 15 minutes" after a booking."""
    start, end = mention.span
    before = folded[max(0, start - 40) : start]
    holds = _HOLD_BEFORE.search(before) or _HOLD_AFTER.match(folded, end)
    return bool(holds and _BOOKING.search(folded[max(0, start - 60) : end + 20]))


def counts_choices(folded: str, mention: Mention) -> bool:
    """Whether a number only says how many there are to choose from."""
    return bool(_CHOICES.match(folded, mention.span[1]))
