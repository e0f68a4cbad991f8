"""Amounts: a numeral with a currency before or after it."""

from collections.abc import Iterator
from decimal import Decimal

from babel.numbers import is_currency

from turns.core.values.numerals import (
    BELOW_HUNDRED,
    ONES,
    TENS_AND_UP,
    Numeral,
    find_numerals,
    is_negative,
    is_rough,
    plain,
    small_value,
)
from turns.core.values.scan import Mention, Scan, pattern
from turns.core.values.text import HAN

_NAMES = {
    "USD": "$|us$|usd|dollar|dollars|buck|bucks|us dollars|美元|美金|刀|块美金",
    "CNY": "¥|cn¥|cny|rmb|yuan|元|圆|块|块钱|人民币|元人民币",
    "EUR": "€|eur|euro|euros|欧元",
    "GBP": "£|gbp|pound|pounds|quid|英镑|镑|磅",
    "JPY": "jp¥|jpy|yen|日元",
    "HKD": "hk$|hkd|港币|港元",
    "CAD": "ca$|c$|cad|canadian dollars|加元",
    "AUD": "a$|au$|aud|australian dollars|澳元",
    "NZD": "nz$|nzd",
    "SGD": "s$|sgd|新加坡元",
    "TWD": "nt$|twd|新台币",
    "MXN": "mx$|mxn",
    "BRL": "r$|brl",
    "INR": "₹|inr|rupee|rupees",
    "KRW": "₩|krw|韩元",
    "CHF": "chf",
}
_CURRENCIES = {name: code for code, names in _NAMES.items() for name in names.split("|")}
_LOCAL_DOLLARS = {"AU": "AUD", "CA": "CAD", "HK": "HKD", "MX": "MXN", "NZ": "NZD", "SG": "SGD", "TW": "TWD"}


def _any_of(names: list[str]) -> str:
    return "|".join(name.replace("$", r"\$") for name in sorted(names, key=len, reverse=True))


_PREFIXES = [
    name for name in _CURRENCIES if name[-1] in "$¥€£₹₩" or name.upper() in (*_NAMES, "RMB", "人民币")
]
_BEFORE = pattern(rf"((?<![a-z0-9])(?:{_any_of(_PREFIXES)})|[$¥€£]) ?(-?)$")
_AFTER = pattern(rf"(?:多|几|来)?[ -]?({_any_of(list(_CURRENCIES))})(?![a-z])(?<![$¥€£a-z](?=\d))")
_ANY_CURRENCY = pattern(rf"{_any_of(list(_CURRENCIES))}|cent|毛|角|分钱")
_ISO_AMOUNT = pattern(r"((?<![^ ])-|)\b([A-Z]{3}) (\d[\d,]*\.\d{2,})\b")
_LETTER = pattern("[a-z]")
_CENTS = pattern(
    rf",?(?: and)? (\d\d?|{BELOW_HUNDRED}) (?:cents?|pence)\b| ?(\d\d?)(?: ?(?:便士|美分)|[cp]\b)"
)
# "Nine dollars forty". Any other number after an amount makes it partial.
_BARE_CENTS = pattern(
    rf"(?<=[a-z])(?: and)? (?:oh (?P<ones>{ONES})\b|(?P<tens>\d\d|{TENS_AND_UP})"
    r"|(?<=and )(?P<half>a half))"
    r"(?= ?(?:$|[!?;)\n]|[.,](?!\d))| (?:please|back|thanks|for|on|to (?:my|the))\b)"
)
_SMALL = r"[\d一二两三四五六七八九]"
_JIAO_AND_FEN = pattern(
    rf"(?:零(?P<lone>{_SMALL})分?|(?P<jiao>{_SMALL})(?:[毛角](?:(?P<fen>{_SMALL})分?)?|(?P<next>\d)?"
    r"(?!\.\d|[\d一二两三四五六七八九十百千万个位人张件份晚天次小斤起共直般定下样])))钱?"
)
_HALF = pattern("半(?![个天年月小价])钱?")
_WITHOUT_CENTS = ("JPY", "KRW")
_COINS = pattern(rf"(?P<cents> cents?\b)|(?P<jiao>[毛角]钱|毛(?![{HAN}]))|分钱")
_IDIOM = pattern("一块(?![钱零一二两三四五六七八九\\d])|一刀|[一三]元(?:[桥里]|化)|(?<=大)三元")


def find_money(scan: Scan) -> Iterator[Mention]:
    yield from _with_iso_code(scan)
    if not _ANY_CURRENCY.search(scan.rest):
        return
    reached = 0
    for numeral in find_numerals(scan):
        if numeral.span[0] >= reached and (
            mention := _amount(scan, numeral, reached) or _coins(scan, numeral)
        ):
            reached = mention.span[1]
            yield mention


def _with_iso_code(scan: Scan) -> Iterator[Mention]:
    """Any other currency. Capitals and decimals keep "TRY 3 times" from being lira."""
    for match in _ISO_AMOUNT.finditer(scan.written):
        if is_currency(match[2]):
            amount = plain(Decimal(match[1] + match[3].replace(",", "")))
            yield Mention(
                "money", match.span(), amount, currency=match[2], vague=is_rough(scan, match.span())
            )


def _amount(scan: Scan, numeral: Numeral, reached: int) -> Mention | None:
    start, end = numeral.span
    before = _BEFORE.search(scan.rest, max(reached, start - 6), start)
    after = _AFTER.match(scan.rest, end)
    if not before and (not after or _is_no_amount(scan, start)):
        return None
    if before and before[1].isalpha() and _LETTER.match(scan.rest, end):
        return None  # a code that happens to start like a currency
    amount = numeral.value
    # Of "$40 CAD" the code says more than the sign.
    name = after[1] if after else before[1] if before else ""
    if before:
        start = before.start()
    if after or (_CENTS.match(scan.rest, end) and scan.rest[end] == " "):
        change, end = _small_change(scan, after.end() if after else end, name)
        amount += change
    if is_negative(scan, start):
        start, amount = start - 1, -amount
    elif before and before[2]:
        amount = -amount
    vague = numeral.vague or is_rough(scan, (start, end)) or is_rough(scan, numeral.span)
    return Mention("money", (start, end), plain(amount), currency=_currency(name, scan.region), vague=vague)


def _is_no_amount(scan: Scan, start: int) -> bool:
    inside_code = start > 0 and scan.rest[start - 1].isascii() and scan.rest[start - 1].isalpha()
    return inside_code or bool(_IDIOM.match(scan.rest, start))


def _small_change(scan: Scan, position: int, name: str) -> tuple[Decimal, int]:
    """The "and fifty cents" or 五毛 that follows the currency, and where it ends."""
    if cents := _CENTS.match(scan.rest, position):
        return Decimal(small_value(cents[1] or cents[2])) / 100, cents.end()
    if _currency(name, None) not in _WITHOUT_CENTS and (cents := _BARE_CENTS.match(scan.rest, position)):
        return Decimal(
            50 if cents["half"] else small_value(cents["ones"] or cents["tens"])
        ) / 100, cents.end()
    if name == "块" and (half := _HALF.match(scan.rest, position)):
        return Decimal("0.5"), half.end()
    if name in ("块", "元") and (change := _JIAO_AND_FEN.match(scan.rest, position)):
        fen = change["lone"] or change["fen"] or change["next"] or "0"
        return Decimal(small_value(change["jiao"] or "0") * 10 + small_value(fen)) / 100, change.end()
    return Decimal(0), position


def _coins(scan: Scan, numeral: Numeral) -> Mention | None:
    coins = _COINS.match(scan.rest, numeral.span[1])
    if not coins:
        return None
    amount = numeral.value / (10 if coins["jiao"] else 100)
    currency = None if coins["cents"] else "CNY"
    return Mention("money", (numeral.span[0], coins.end()), plain(amount), currency=currency)


def _currency(name: str, region: str | None) -> str:
    if name in ("$", "dollar", "dollars", "buck", "bucks"):
        return _LOCAL_DOLLARS.get(region or "", "USD")
    return "JPY" if name == "¥" and region == "JP" else _CURRENCIES[name]
