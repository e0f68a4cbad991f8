"""Numerals in digits, English words and Han, read exactly."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from turns.core.contracts.base import Span
from turns.core.values.scan import Scan, pattern

_ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", *(f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven"))]
_TEENS += ["eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
WORD_VALUES = {word: value for value, word in enumerate(["zero", *_ONES, *_TEENS])} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS)
}
_SCALES = {"thousand": 10**3, "grand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"k": 10**3, "w": 10**4, "m": 10**6, "bn": 10**9}  # w is 万 as it is typed

_ORDINALS = """
first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
ORDINAL_VALUES = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
HAN_DIGITS = {
    character: value
    for value, forms in enumerate(
        ["零〇", "一壹幺", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
    )
    for character in forms
}
_HAN_SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}

ONES = "|".join(_ONES)
BELOW_HUNDRED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{ONES})\b)?|{'|'.join(_TEENS)}|{ONES}|zero)\b"
_HAN_BELOW_HUNDRED = "(?:[二三四五]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九]|[零〇])"

TENS_AND_UP = rf"(?!(?:{ONES}|zero)\b){BELOW_HUNDRED}"
HAN_OR_DIGITS = rf"(?:\d\d?(?!\d)|{_HAN_BELOW_HUNDRED})"  # below a hundred

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d+)(?:\.\d+)?"
_HUNDREDS = rf"(?:(?:{BELOW_HUNDRED}|a|\d\d?)[- ]hundred\b(?:(?: and)?[- ]{BELOW_HUNDRED})?|{BELOW_HUNDRED})"
_THOUSANDS = rf"(?:{_HUNDREDS}|a|{_DIGITS})[- ](?:thousand|grand(?! [a-z]{{4}})|million|billion)\b"
_SPELLED = (
    rf"\b(?:{_THOUSANDS}(?:,? {_THOUSANDS}){{0,2}}(?:(?: and)? {_HUNDREDS})?"
    rf"|{_HUNDREDS}(?: point(?: (?:{ONES}|zero)\b){{1,6}})?|a dozen\b)(?: and a half\b)?"
)
_HAN_DIGIT = f"[{''.join(HAN_DIGITS)}]"
_HAN_SCALE = f"[{''.join(_HAN_SCALES)}]"
_HAN = (
    rf"(?:{_DIGITS} ?(?={_HAN_SCALE})|(?={_HAN_DIGIT}|{_HAN_SCALE}))"
    rf"(?:{_HAN_DIGIT}|[多几]?{_HAN_SCALE}|(?<=[百千万亿零])\d{{1,4}}(?!\d)){{1,24}}"
    rf"(?:点{_HAN_DIGIT}{{1,6}}[万亿]?)?"
)
_DECIMAL_COMMA = r"\d{1,3}(?:\.\d{3})+,\d\d(?!\d)|(?<=[$£€])\d+,\d\d(?![\d,])|\d+,\d\d(?= ?(?:€|eur))"
# An article or a half is a number only where it gives a length of time.
_IMPLIED = (
    r"(?P<half>\bhalf an?(?= (?:hour|day)\b)|(?<!个)半(?=个?小时|个月|[天年]))"
    r"|(?:(?<=\bin )|(?<=\bwithin )|(?<=\btake )|(?<=\btakes )|(?<=\babout ))"
    r"(?P<article>an?)(?= (?:hour|(?:business |working )?day|week|month|year)\b)"
)
# Looking at the first letters spares trying the whole grammar at every position.
_OPENINGS = "|".join(sorted({word[:3] for word in WORD_VALUES}))
_NUMERAL = pattern(
    rf"(?=[\d.半]|{_HAN_DIGIT}|{_HAN_SCALE}|\b(?:an?\b|half|{_OPENINGS}))"
    rf"(?<!\d)(?:(?P<spelled>{_SPELLED})|(?P<han>{_HAN})|(?P<comma>{_DECIMAL_COMMA})|{_IMPLIED}"
    rf"|(?P<digits>(?<=[$£€¥]){_DIGITS}(?:m|bn)\b|(?:{_DIGITS}|(?<=[ $£€])\.\d+)(?:[kw]\b)?))"
)
_HAN_PIECE = pattern(r"[\d.]+|\S")
_WORD = pattern(r"\d*\.?\d+|[a-z]+")
_HAN_RANGE = pattern("[一二两三四五六七八九]{2}")

_MINUS = pattern(r"(?:^|[^\d\s\ufffc] |[(:款退])-$")
_ROUGHLY_BEFORE = pattern(
    r"(?:\b(?:(?<!how )(?<!what )about|around|roughly|approximately|approx\.?|nearly|almost|a few|several)"
    r"|(?<![\d\ufffc])~|大约|大概|(?<![预签合])约|差不多|将近|几)[是在有要为]? ?$"
)
_ROUGHLY_AFTER = pattern(r" ?(?:左右|上下|前后|出头|多(?![少谢])|几|来[块元个天]|or so\b|-?ish\b)")


class Numeral(NamedTuple):
    span: Span
    value: Decimal
    script: str  # "digits", "spelled" or "han"
    vague: bool = False


def ordinals_up_to(last: int) -> str:
    return "|".join(word for word, value in ORDINAL_VALUES.items() if value <= last)


def find_numerals(scan: Scan) -> Iterator[Numeral]:
    for match in _NUMERAL.finditer(scan.rest):
        span, words = match.span(), match[0].replace(",", "")
        if match["han"]:
            yield _han_numeral(span, words)
        elif match["comma"]:
            yield Numeral(span, Decimal(match[0].replace(".", "").replace(",", ".")), "digits")
        elif match["half"] or match["article"]:
            yield Numeral(span, Decimal("0.5" if match["half"] else 1), "spelled")
        else:
            yield Numeral(span, english_value(words), "digits" if match["digits"] else "spelled")


def _han_numeral(span: Span, words: str) -> Numeral:
    # Two digits side by side are a range: 一两百 is one or two hundred.
    ranged = None if "点" in words or len(words) > 4 else _HAN_RANGE.search(words)
    if ranged:
        words = words[: ranged.start()] + words[ranged.start() + 1 :]
    return Numeral(span, han_value(words), "han", vague=bool(ranged) or "多" in words or "几" in words)


def is_rough(scan: Scan, span: Span) -> bool:
    """Whether the words around a value say that it is only an estimate."""
    return bool(_ROUGHLY_AFTER.match(scan.rest, span[1]) or _ROUGHLY_BEFORE.search(scan.before(span[0])))


def is_negative(scan: Scan, start: int) -> bool:
    """Whether a minus sign, and not the dash of a range, stands just before."""
    return scan.rest.endswith("-", 0, start) and bool(_MINUS.search(scan.before(start)))


def plain(value: Decimal) -> str:
    """A decimal with no exponent and no trailing zeros."""
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def small_value(words: str) -> int:
    """The hour, minute, month or day that a short numeral names, in any script."""
    return int(english_value(words) if words.isascii() else han_value(words))


def english_value(words: str) -> Decimal:
    if words.replace(".", "").isdigit():
        return Decimal(words)
    whole, _, decimals = words.removesuffix(" and a half").partition(" point ")
    total = group = Decimal(0)
    for word in _WORD.findall(whole):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
        elif word in ("hundred", "dozen"):
            group = (group or Decimal(1)) * (100 if word == "hundred" else 12)
        elif word not in ("a", "and"):
            group += WORD_VALUES[word] if word in WORD_VALUES else Decimal(word)
    fraction = "5" if words.endswith("half") else "".join(str(WORD_VALUES[word]) for word in decimals.split())
    return total + group + Decimal(f"0.{fraction}0")


def han_value(words: str) -> Decimal:
    whole, _, decimals = words.replace("多", "").replace("几", "").partition("点")
    if decimals:
        fraction = "".join(str(HAN_DIGITS[digit]) for digit in decimals if digit in HAN_DIGITS)
        return (han_value(whole) + Decimal(f"0.{fraction}")) * _HAN_SCALES.get(decimals[-1], 1)
    total = group = pending = Decimal(0)
    pieces = _HAN_PIECE.findall(whole)
    for piece in pieces:
        scale = _HAN_SCALES.get(piece)
        if scale is None:
            pending = pending * 10 + (HAN_DIGITS[piece] if piece in HAN_DIGITS else Decimal(piece))
        elif scale < 10**4:
            group, pending = group + (pending or 1) * scale, Decimal(0)
        else:
            total, group, pending = total + ((group + pending) or 1) * scale, Decimal(0), Decimal(0)
    # A last lone digit takes the next place down: 一千二 is 1,200, while 一千零二 is 1,002.
    if len(pieces) > 1 and pieces[-2] in _HAN_SCALES and len(pieces[-1]) == 1:
        pending *= _HAN_SCALES[pieces[-2]] // 10
    return total + group + pending
