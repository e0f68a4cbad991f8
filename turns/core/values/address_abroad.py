"""Postal addresses outside the USA. A country's name, or a form that only one country has, marks one."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale

from turns.core.contracts.base import Span
from turns.core.values.places import US_STATES
from turns.core.values.text import HAN

CHINA = "中国"
_MAX_LENGTH = 200

_BRITISH = r"[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}"
_CANADIAN = r"[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]"
_OWN_POSTCODES = {"United Kingdom": _BRITISH, "Canada": _CANADIAN}
_POSTCODE = re.compile(
    rf"(?<![\w-])(?:(?i:{_BRITISH}|{_CANADIAN})|[0-9]{{4}} ?[A-Z]{{2}}"
    r"|[0-9]{2,5}[ -][0-9]{2,4}|[0-9]{4,7})(?![\w-])"
)
_OTHER_NAMES = dict.fromkeys(("uk", "england", "scotland", "wales", "northern ireland"), "United Kingdom")
_LEAD = re.compile(r"\b(?:to|is|at|be|use|address)\b:? +|[:;!?] +|\b(?:it|that)'s +", re.IGNORECASE)
_REGION = re.compile(r"(.+) ([A-Z]{2,3})")
_UNIT = re.compile(r"(?:flat|apt|apartment|unit|suite|floor|room)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(?<!\w)[0-9]{1,5}(?![0-9])")
_PLAIN_STREET = re.compile(
    r"^[0-9]\w* .*\b(?:street|st|road|rd|avenue|ave|lane|drive|way|rue)\b", re.IGNORECASE
)
_PLACE = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'-]){1,39}")
# A name does not run back over the words that lead up to an address.
_HAN_NAME = rf"(?:(?![是为到改换址寄送在请])(?<!改)[{HAN}])"
_CHINESE = re.compile(
    rf"(?:(?<=[改换]成)|(?<![改换])(?=.))(?:{CHINA})?(?P<state>{_HAN_NAME}{{2,7}}?(?:省|自治区))?"
    rf"(?P<city>{_HAN_NAME}{{2,7}}?(?:市|自治州))"
    rf"(?P<address1>[{HAN}]{{1,24}}?[路街道巷弄村]"
    rf"[{HAN}]{{0,4}}?[0-9]{{1,5}}号)"
    rf"(?P<address2>[{HAN}0-9A-Za-z-]{{0,24}}[0-9室楼层栋座])?"
    r"(?:[, ]*(?:邮编:? ?)?(?P<zip>[0-9]{6})(?![0-9]))?"
)


@cache
def _countries() -> dict[str, str]:
    names = (name for code, name in Locale("en").territories.items() if code.isalpha() and code != "US")
    return {name.lower(): name for name in names if name not in US_STATES.values()} | _OTHER_NAMES


@cache
def _ending() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_countries(), key=len, reverse=True)))
    codes = "|".join(_OWN_POSTCODES.values())
    return re.compile(
        rf"(?:[,\n] *|(?<=[0-9]) )(?P<country>{names})\b|\b(?:{codes})\b(?!,? ?(?:{names})\b)", re.I
    )


def country_named(name: str) -> str | None:
    return CHINA if name == CHINA else _countries().get(name.lower())


def find_abroad(text: str) -> Iterator[tuple[Span, dict[str, str]]]:
    for match in _CHINESE.finditer(text) if "号" in text else ():
        yield match.span(), match.groupdict("") | {"country": CHINA}
    floor = 0
    for ending in _ending().finditer(text) if re.search("[0-9].*[,\n]", text[:4000]) else ():
        country = country_named(ending["country"] or "") or next(
            name for name, code in _OWN_POSTCODES.items() if re.fullmatch(code, ending[0], re.IGNORECASE)
        )
        end = ending.start() if ending["country"] else ending.end()
        floor = max(floor, end - _MAX_LENGTH)
        start = max([floor, *(lead.end() for lead in _LEAD.finditer(text, floor, end))])
        if fields := _fields(text[start:end]):
            yield (start, ending.end()), fields | {"country": country}
        floor = ending.end()


def _fields(written: str) -> dict[str, str] | None:
    parts = [" ".join(part.split()) for part in re.split(r"[,\n]", written) if part.strip()]
    unit = next((part for part in parts[:2] if _UNIT.match(part)), "")
    street, *rest = [part for part in parts if part != unit] or [""]
    code = _POSTCODE.search(places := ", ".join(rest))
    rest = [part.strip() for part in (_POSTCODE.sub("", places, 1)).split(",") if part.strip()]
    if len(rest) == 1 and (region := _REGION.fullmatch(rest[0])):
        rest = list(region.groups())
    if len(rest) == 3 and not unit:
        unit, *rest = rest
    # Without a postcode, only the form of the street tells an address from a sentence that names a country.
    is_street = (_NUMBERED if code else _PLAIN_STREET).search(street) and 1 < len(street.split()) <= 7
    if not is_street or len(rest) not in (1, 2) or not all(map(_PLACE.fullmatch, rest)):
        return None
    city, state = [*rest, ""][:2]
    return {
        "address1": street,
        "address2": unit,
        "city": city,
        "state": state,
        "zip": code[0].upper() if code else "",
    }
