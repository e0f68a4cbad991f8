"""Numbers that are not amounts, with what they count."""

from collections.abc import Iterator
from decimal import Decimal

from turns.core.values.numerals import Numeral, find_numerals, is_negative, is_rough, plain
from turns.core.values.scan import FUNCTION_WORDS, Mention, Scan, pattern
from turns.core.values.text import HAN

_ENGLISH_UNIT = pattern(
    rf" ?(%)|[ -]?(?:more |extra )?(?!(?:{FUNCTION_WORDS})\b)((?:business |working |calendar |per )?[a-z]+)"
)
_HAN_UNIT = pattern(
    "[多几来]? ?(?:个半)?(个?工作日|个?自然日|个?小时|个?星期|个?礼拜"
    "|个月|(?<=半)月|分钟|公里|公斤|千克|星级|折|天|周|年|秒"
    "|晚|夜|日内|岁|米|斤|倍|分|个|位|人|名|件|张|台|套|份|笔|次|间"
    "|家|辆|趟|条|只|双|箱|瓶|本|部|款|种|单|项|班|座|星"
    # After a Han numeral these mostly spell a name, such as 五道口.
    r"|(?<=[\d多])(?:号线|[号层楼室站道处所列场环]))"
)
_PER_CENT = pattern(r" per ?cent\b")
_ORDINAL_ENDING = pattern(r"(?:st|nd|rd|th)\b")
_PRONOUN_BEFORE = pattern(
    r"\b(?:this|that|the|which|no|any|another|each|every|other|new|old|same|last|first|second|next|right"
    r"|wrong|good|an? [a-z]+|the [a-z]+) $"
)
_PRONOUN_AFTER = pattern(
    r"[ -](?:moment|second|sec|of|another|way|time|(?:more |last |other )?(?:thing|question))\b"
)
_COUNT_BEFORE = pattern(r"(?:^|\b(?:for|just|only|of|is|be|it|yes,?) )$")
_HAN_IDIOM = pattern(
    "十分(?!钟)|一一|万一|三星(?![级期])|一次性|一家人|一分[也都]|一条龙|一部分|一本正|一只手"
    "|.分(?:店|公司)|(?<=[换改某])一天"
)
_HAN_ENDING = pattern(f"[^{HAN}]|$|左右|上下|以[内上下]|[多几吧的就到至啊呢了吗]")
_HAN_LEAD = pattern(f"(?:^|[^{HAN}]|[是要共为有概约退就成到])$")


def find_counts(scan: Scan) -> Iterator[Mention]:
    for numeral in find_numerals(scan):
        start, end = numeral.span
        unit = _unit(scan, numeral)
        if not _is_count(scan, numeral, unit):
            continue
        value = numeral.value + (Decimal("0.5") if scan.rest.startswith("个半", end) else 0)
        if scan.rest.endswith("百分之", 0, start):
            start, unit = start - 3, "%"
        elif numeral.script == "digits" and is_negative(scan, start):
            start, value = start - 1, -value
        beyond = end + len(unit) + (scan.rest[end : end + 1] == " ") if unit else end
        vague = numeral.vague or is_rough(scan, (start, end)) or is_rough(scan, (start, beyond))
        yield Mention("number", (start, end), plain(value), unit=unit, vague=vague)


def _unit(scan: Scan, numeral: Numeral) -> str | None:
    end = numeral.span[1]
    if _PER_CENT.match(scan.rest, end):
        return "%"
    if unit := _HAN_UNIT.match(scan.rest, end):
        return unit[1]
    if numeral.script != "han" and (unit := _ENGLISH_UNIT.match(scan.rest, end)):
        return unit[1] or unit[2]
    return None


def _is_count(scan: Scan, numeral: Numeral, unit: str | None) -> bool:
    start, end = numeral.span
    before = scan.before(start)
    if before.endswith("第") or _ORDINAL_ENDING.match(scan.rest, end):
        return False
    if numeral.script == "han":
        return _is_han_count(scan, numeral, unit)
    if scan.rest[start:end] != "one":
        return True
    if _PRONOUN_BEFORE.search(before) or _PRONOUN_AFTER.match(scan.rest, end):
        return False
    return bool(unit or _COUNT_BEFORE.search(before))


def _is_han_count(scan: Scan, numeral: Numeral, unit: str | None) -> bool:
    """Han numerals also spell names and idioms, so one counts only with a unit or standing alone."""
    start, end = numeral.span
    words, before = scan.rest[start:end], scan.before(start)
    if words[0].isdigit() or before.endswith("百分之"):
        return True
    if words[0] in "百佰千仟万亿" and not before.endswith("几"):
        return False
    if _HAN_IDIOM.match(scan.rest, start) or (
        words == "一" and before.endswith(tuple("这那哪每另同上下唯统"))
    ):
        return False
    if before.endswith(tuple("东南西北")) and not before.endswith("东西"):
        return False  # part of a place's name, as in 北七家
    if unit:
        return True
    if len(words) > 1:
        return bool(_HAN_ENDING.match(scan.rest, end))
    return bool(_HAN_LEAD.search(before) and _HAN_ENDING.match(scan.rest, end))
