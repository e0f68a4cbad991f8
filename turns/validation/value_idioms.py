"""Words that look like a value and state none, as in "How can I help you today?"."""

import re

from turns.language.mentions import Mention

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
_HOLD = re.compile(
    r"(?:保留|预留|保持|持有)[^,。;]{0,6}$|(?:桌子?|座位)[^,。;]{0,4}$"
    r"|\b(?:held|hold|reserved|kept)\b[a-z ]{0,20} for $"
)
_BOOKING = re.compile(r"[餐桌座]位?|位[子置]|预[订定约]|参考[编号]|\b(?:table|seat|booking|reservation)s?\b")
_CHOICES = re.compile(r" (?:options|choices|matches|results)\b| ?(?:[家趟]|[个种](?:选择|选项|结果))")
_LIST_MARKER = re.compile(r"1[.)、](?!\d).*\n2[.)、]|(?<=\n)[2-9][.)、](?!\d) ?\S")
_DOOR = re.compile(r"[a-k]\d(?:[东南西北]{0,2}出?口|[座区层])|\d{1,3}[a-f]号")
_WISH = re.compile("(?:愉快|美好|开心)的?$")


def is_figure_of_speech(folded: str, mention: Mention) -> bool:
    start, end = mention.span
    before = folded[max(0, start - 60) : start]
    if _TODAY.fullmatch(folded, start, end):
        return bool(_COURTESY_BEFORE.search(before) or _COURTESY_AFTER.match(folded, end))
    if _LIST_MARKER.match(folded, start) and folded[start - 1 : start] in ("", "\n"):
        return True
    return mention.kind == "number" and folded.startswith("一天", start) and bool(_WISH.search(before))


def may_only_point(folded: str, mention: Mention) -> bool:
    """Whether a number may be an article (一辆车) or refer back ("these two") and so count nothing new."""
    start, end = mention.span
    return folded[start:end] in ("one", "一", "一两") or bool(
        _POINTER.search(folded[max(0, start - 16) : start])
    )


def is_door(folded: str, mention: Mention) -> bool:
    """Whether a short code is a house number (12a号) or a station's exit (B2口)."""
    return bool(_DOOR.match(folded, mention.span[0]))


def is_length_of_hold(folded: str, mention: Mention) -> bool:
    """Whether this is the stock "the table is held for 15 minutes" that follows a booking."""
    start, end = mention.span
    before = folded[max(0, start - 40) : start]
    return bool(_HOLD.search(before) and _BOOKING.search(folded[max(0, start - 60) : end + 20]))


def counts_choices(folded: str, mention: Mention) -> bool:
    """Whether a number only says how many there are to choose from."""
    return bool(_CHOICES.match(folded, mention.span[1]))
