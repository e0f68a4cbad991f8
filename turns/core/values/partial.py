"""Mark the mentions that are only part of a longer expression, such as the Monday of "a week from Monday".

No parser knows every way to build a date or an amount. This looks at what adjoins each match, so that an
unknown construction leads to a question and not to a wrong value.
"""

from dataclasses import replace
from typing import NamedTuple

from turns.core.values.dates import MONTH_NAMES, ORDINAL_WORDS
from turns.core.values.lazy_pattern import LazyPattern
from turns.core.values.numerals import HAN_DIGITS
from turns.core.values.scan import Mention, pattern

# The patterns run over folded text in which each mention is one capital: M money, D date, P a period such as
# "next month", T time, N a bare number, Y a number like a year, C a number that counts something, R a
# percentage, X any other.
_LETTERS = {"money": "M", "date": "D", "time": "T"}
_LOOKAROUND = 48

_COUNT = r"(?:[NC]|an?|half an?|a (?:few|couple)(?: of)?|several)"
_HAN_COUNT = f"(?:[NC]|[{''.join(HAN_DIGITS)}十半几]+)"
_DAYS = r"(?:business |working )?(?:day|week|fortnight|month|year)s?\b"
_MINUTES = r"(?:min|minute|hr|hour)s?\b"
_OFFSET = "after|before|from|following|preceding|past|prior to|ahead of|later than|earlier than"
_HAN_OFFSET = "(?:[之以]?[前后]|往[前后](?:推|数)?|再?过|再?加上?|推迟|提前)"
_HAN_DAYS = "个?(?:工作日|天|日|周|星期|礼拜|月|年)"
_HAN_MINUTES = "个?半?(?:分钟?|刻钟?|小时|钟头)"
_YEAR = r"(?:(?:next|last|this|that|the following) year|(?:the )?year (?:after|before)|Y)"
_MONTH = rf"(?:(?!may\b(?! ?(?:$|[^a-z ]|D)))(?:{MONTH_NAMES})\b)"  # "may" is also a verb
_FRACTION = r"(?:half|thirds?|quarters?|fifths?|tenths?)"
_DIFFERENCE = "(?:(?:less|more) than|short of|off(?: of)?|on top of)"
_CHARGES = "(?:the )?(?:tax|vat|shipping|postage|delivery|fees?|interest|tip)"
_OPERATOR = r"(?:plus|minus|times|divided by|multiplied by)\b"
# "For 3 days from Monday" and "a table for 2 after 6 pm" state a second value, and leave the first whole.
_NOT_A_QUANTITY = r"(?<!\bfor )(?<!\bof )"


class _Adjoining(NamedTuple):
    before: LazyPattern
    after: LazyPattern


def _adjoining(before: list[str], after: list[str]) -> _Adjoining:
    return _Adjoining(pattern(f"(?:{'|'.join(before)})$"), pattern("|".join(after)))


_ARITHMETIC_BEFORE = [
    rf"\b(?:{_FRACTION}|double|twice|triple|R(?: ?%| per ?cent))(?: of| off)?(?: the| my| that| an?)? ",
    rf"[MNC] (?:{_OPERATOR}|point|less|x|(?:lots|sets) of) |M {_DIFFERENCE} ",
    r"[MN](?:再?[加减][上去掉]?|[乘除]以?)",
]
_ARITHMETIC_AFTER = [
    rf",? (?:{_OPERATOR}|less) (?:[MNCR]|{_CHARGES})",
    rf" (?:point|x) [MNC]| {_DIFFERENCE} M| twice\b",
    rf" and (?:an?|[NC]) {_FRACTION}\b| and (?:change|some|a bit)(?! ?[a-z])",
    rf"[ -](?:{_FRACTION}|dozen|hundreds?|thousands?|mil|k|lakhs?|crores?|odd|something)\b",
    rf"的?(?:一半|C半|{_HAN_COUNT}(?:分之|倍|成)|R)|分之",
    "(?:再?[加减][上去掉]?|[乘除]以?)(?:[MNCR]|运费|邮费|税)",
]
_NUMBER = _adjoining(
    [
        *_ARITHMETIC_BEFORE,
        "[NY][ -](?:oh )?",
        "M(?: and | oh | |零|又)?",
        "分之",
        r"\ban? (?:dollar|buck|pound|quid|euro) (?:and )?",
    ],
    [*_ARITHMETIC_AFTER, "[ -](?:oh )?[NY]", " [NYM]"],
)
_RULES = {
    "N": _NUMBER,
    "Y": _NUMBER,
    "C": _adjoining([*_ARITHMETIC_BEFORE, "分之"], _ARITHMETIC_AFTER),
    "M": _adjoining(
        [*_ARITHMETIC_BEFORE, "[NY][ -](?:oh )?"],
        [
            *_ARITHMETIC_AFTER,
            "(?: and | oh | |零|又)?N",
            r" (?:each|apiece)\b",
            f"的?打?{_HAN_COUNT}折|[零又]{_HAN_COUNT}",
        ],
    ),
    "D": _adjoining(
        [
            rf"{_NOT_A_QUANTITY}\b(?:{_COUNT}|the(?: next)?) {_DAYS} (?:{_OFFSET}) (?:the )?",
            rf"(?:^|[^a-zNC] )(?:day|week) (?:{_OFFSET}) ",
            rf"(?:D|\beve|\bweekend|\bnight) (?:{_OFFSET}|of) (?:the )?",
            rf"{_NOT_A_QUANTITY}\b{_COUNT} (?:week|fortnight)s? (?:on |come )?",
            rf"\b(?:the|every) (?:{ORDINAL_WORDS}|\d(?:st|nd|rd|th)|last|final|other) ",
            r"\b(?:following|previous|preceding|past|every|each|next|last) ",
            rf"\b(?:{_MONTH}|{_YEAR})(?:'s|,)? (?:on )?(?:the )?",
            r"(?:P|\bafter next|\bbefore last|\bago)(?:'s|,)? (?:on )?(?:the )?",
            rf"\b(?:{ORDINAL_WORDS}|next)[ -](?:to|from)[ -]|\bpenultimate ",
            "农历|阴历|旧历|闰|[正冬腊]月|每个?|(?:第.|最后.)个?",
            f"(?:{_HAN_COUNT}|Y|[今明去前后])年[的,]? ?|{_HAN_COUNT}月份?的?|P的",
            f"(?:D|节|{_HAN_COUNT}{_HAN_DAYS})[之以]?[前后]的?(?:那个?)?",
        ],
        [
            rf",? (?:of |in )?(?:the month of |early |late |mid[ -])?(?:{_MONTH}|{_YEAR})",
            r",? (?:(?:of|in) )?(?:P|the (?:[a-z]+ )?(?:week|month|year)\b)| (?:next|last)\b(?! ?[a-z])",
            r" (?:after|before|following|preceding) (?:next|last|that|this\b(?! [a-z])|[DP])",
            rf",? (?:in|plus|minus) {_COUNT} {_DAYS}|,? {_COUNT} {_DAYS} (?:from now|later|ago|time)",
            r" (?:week|fortnight)\b",
            rf"的?{_HAN_OFFSET}的?(?:第?{_HAN_COUNT}(?:{_HAN_DAYS}|个D)|那?个?D)",
            f"的?(?:第{_HAN_COUNT}天|次日|隔天|前夕)|的D|再X",
        ],
    ),
    "T": _adjoining(
        [
            rf"{_NOT_A_QUANTITY}\b(?:{_COUNT} ?{_MINUTES}|(?:half|quarter)) (?:{_OFFSET}|to|till?|of) ",
            rf"{_NOT_A_QUANTITY}\b(?:N|half|quarter)[ -](?:(?:past|to|till?|of|oh) )?",
            r"[NC](?: ?min[a-z]*)? past,? |\b(?:just|shortly|a little|a bit) (?:after|before|past) ",
            f"{_HAN_COUNT}{_HAN_MINUTES}(?:[之以]?[前后]的|到)|差{_HAN_COUNT}",
        ],
        [
            rf" (?:and|plus|minus|less) {_COUNT} (?:{_MINUTES}|{_FRACTION})| [NC] ?min",
            r"(?: oh |[ .:-])N|,? [NC](?: ?min[a-z]*)? past\b",
            f"的?(?:{_HAN_OFFSET}|[差又零])?{_HAN_COUNT}(?:分|刻)|的?{_HAN_OFFSET}{_HAN_COUNT}{_HAN_MINUTES}",
            f"的{_HAN_COUNT}{_HAN_MINUTES}|[差过又]{_HAN_COUNT}",
        ],
    ),
}
# A year that could not be read, as in "May 6, nine".
_UNREAD_YEAR = pattern(r",? (?:of |in )?'?N(?= ?(?:$|[.,;!?]))")
_ANCHORED = pattern(r" (?:after|before|following|preceding)\b")


def mark_partial(folded: str, mentions: list[Mention]) -> list[Mention]:
    shape, positions, reached = "", [], 0
    for mention in mentions:
        shape += folded[reached : mention.span[0]]
        positions.append(len(shape))
        shape += _letter(mention)
        reached = mention.span[1]
    shape += folded[reached:]
    return [
        replace(mention, partial=True) if _is_partial(mention, folded, shape, at) else mention
        for mention, at in zip(mentions, positions, strict=True)
    ]


def _letter(mention: Mention) -> str:
    if mention.kind == "date" and mention.vague:
        return "P" if mention.value else "X"  # "soon" names no period
    if mention.kind != "number":
        return _LETTERS.get(mention.kind, "X")
    # The word after a number is taken for its unit, but in "nine dollars forty cheers" it is none.
    unit = mention.unit
    if unit == "%":
        return "R"
    if unit and (unit.endswith("s") or not (unit.isascii() and unit.isalpha()) or mention.value == "1"):
        return "C"
    return "Y" if len(mention.value) == 4 and mention.value.startswith(("19", "20")) else "N"


def _is_partial(mention: Mention, folded: str, shape: str, at: int) -> bool:
    rules = _RULES.get(shape[at])
    if rules is None:
        return False
    written = folded[slice(*mention.span)]
    if rules.after.match(shape, at + 1):
        return True
    if before := rules.before.search(shape, max(0, at - _LOOKAROUND), at):
        # A currency sign shows where an amount starts, as in "order 12345 $50".
        return not (shape[at] == "M" and before[0] in ("N ", "Y ") and written[0] in "$£€¥")
    if shape[at] != "D":
        return False
    if mention.parts and mention.parts.month and not mention.parts.year:
        return bool(_UNREAD_YEAR.match(shape, at + 1))
    if written[0] in "上下大" and shape.endswith(written[0], 0, at):
        return True  # one step more than a parser takes, as in 大大后天
    return shape.endswith("the ", 0, at) and bool(_ANCHORED.match(shape, at + 1))  # "the Monday after Easter"
