"""Postal addresses, read from one line and written back as one."""

import re
from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.reasons.values import ValueReason
from turns.core.values.address_abroad import CHINA, country_named, find_abroad
from turns.core.values.places import US_STATES
from turns.core.values.text import overlap

FIELDS = ("address1", "address2", "city", "state", "zip", "country")
COUNTRY = "USA"
MAX_LENGTH = 200

_CODES = {name.lower(): code for code, name in US_STATES.items()} | {c.lower(): c for c in US_STATES}
_STATE = "|".join(sorted(_CODES, key=len, reverse=True))
_COUNTRY = r"united states of america|united states|u\.?s\.?a\b|u\.?s\b"
_ENDING = re.compile(
    rf"(?<![a-z])(?P<state>{_STATE})\.?[,\s]{{1,4}}(?:(?:{_COUNTRY})[,\s]{{1,4}})?"
    rf"(?:zip(?: ?code)?(?: is|:)? )?(?P<zip>[0-9]{{5}}(?:-[0-9]{{4}})?)(?![0-9a-z])"
    rf"(?:[,\s]{{1,4}}(?:{_COUNTRY}))?",
    re.IGNORECASE | re.ASCII,
)
_UNIT = (
    r"(?:(?:suite|ste|apt|apartment|unit|floor|room|rm|building|bldg)\b\.? ?#? ?|# ?)"
    r"(?:[0-9][\w-]*|[a-z][0-9]*\b)"
    r"|[0-9]+(?:st|nd|rd|th) floor"
)
STREET_KIND = (
    "street|st|avenue|ave|road|rd|drive|dr|lane|ln|boulevard|blvd|way|court|ct|place|pl|terrace|circle|cir"
    "|parkway|pkwy|highway|hwy|square|trail|plaza|loop|broadway"
)
_OPENING = re.compile(
    r"(?<![\w#$.,@-])(?:[0-9]{1,6}[a-z]?(?:-[0-9]{1,4})? +\w|p\.? ?o\.? box)", re.IGNORECASE
)
_BOX = r"p\.? ?o\.? box [0-9]+"
_STREET = re.compile(rf"{_BOX}|[0-9]{{1,6}}[a-z]?(?:-[0-9]{{1,4}})?(?: [\w.'/-]+){{1,6}}", re.IGNORECASE)
_UP_TO_KIND = re.compile(
    rf"({_BOX}|\S+ .*?\b(?:{STREET_KIND})\b\.?(?: (?:[ns][ew]|[nsew])\b)?) (?:in )?(.+)", re.IGNORECASE
)
_AROUND_UNIT = re.compile(rf"(.+?)[, ]+({_UNIT})[, ]+(?:in )?(.+)", re.IGNORECASE)
_CITY = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'-]){1,39}")
_NOT_A_STREET = re.compile(r"\b(?:to|is|my|it|for|please|not|dollars|bucks)\b", re.IGNORECASE)


def find_addresses(text: str) -> Iterator[tuple[Span, dict[str, str]]]:
    """Each whole address in a text whose full-width characters are already narrowed."""
    abroad = list(find_abroad(text))
    # "Perth, WA 60000, Australia" would otherwise be in Washington.
    at_home = [each for each in _find_in_usa(text) if not any(overlap(each[0], span) for span, _ in abroad)]
    return iter(sorted([*at_home, *abroad], key=lambda each: each[0]))


def _find_in_usa(text: str) -> Iterator[tuple[Span, dict[str, str]]]:
    floor = 0
    for ending in _ENDING.finditer(text):
        for opening in _OPENING.finditer(text, max(floor, ending.start() - MAX_LENGTH), ending.start()):
            if lines := _street_unit_city(text[opening.start() : ending.start()]):
                values = (*lines, _CODES[ending["state"].lower()], ending["zip"], COUNTRY)
                yield (opening.start(), ending.end()), dict(zip(FIELDS, values, strict=True))
                break
        floor = ending.end()


def address_from_fields(fields: dict[str, str]) -> dict[str, str]:
    """Raises ValueError, naming the field that is wrong."""
    if unknown := sorted(set(fields) - set(FIELDS)):
        raise ValueError(ValueReason.ADDRESS_FIELD_UNKNOWN(name=unknown[0][:40]))
    address = {name: " ".join(fields.get(name, "").split()) for name in FIELDS}
    is_abroad = address["country"] and not re.fullmatch(
        rf"(?:{_COUNTRY})\.?", address["country"], re.IGNORECASE
    )
    for name in ("address1", "city") if is_abroad else ("address1", "city", "state", "zip"):
        if not address[name]:
            raise ValueError(ValueReason.ADDRESS_FIELD_MISSING(name=name))
    if len(address_line(address)) > MAX_LENGTH:
        raise ValueError(ValueReason.ADDRESS_TOO_LONG(limit=MAX_LENGTH))
    if is_abroad:
        if country := country_named(address["country"]):
            return address | {"country": country}
        raise ValueError(ValueReason.UNKNOWN_COUNTRY())
    if address["state"].lower() not in _CODES:
        raise ValueError(ValueReason.NOT_A_US_STATE())
    if not re.fullmatch(r"[0-9]{5}(?:-[0-9]{4})?", address["zip"]):
        raise ValueError(ValueReason.BAD_ZIP_CODE())
    return address | {"state": _CODES[address["state"].lower()], "country": COUNTRY}


def address_line(address: dict[str, str]) -> str:
    country = address.get("country", "")
    if country == CHINA:
        line = "".join(address[name] for name in ("state", "city", "address1", "address2"))
        return f"{line} {address['zip']}".strip()
    parts = (
        address["address1"],
        address["address2"],
        address["city"],
        f"{address['state']} {address['zip']}".strip(),
        "" if re.fullmatch(_COUNTRY, country, re.IGNORECASE) else country,
    )
    return ", ".join(part for part in parts if part)


def _street_unit_city(written: str) -> tuple[str, str, str] | None:
    line = ", ".join(filter(None, (" ".join(part.split()) for part in re.split(r"[,\n]", written))))
    parts = line.split(", ")
    if match := _AROUND_UNIT.fullmatch(line):
        street, unit, city = match.groups()
    elif len(parts) in (2, 3):
        street, unit, city = parts[0], "".join(parts[1:-1]), parts[-1].removeprefix("in ")
    elif match := _UP_TO_KIND.fullmatch(line):
        street, unit, city = match[1], "", match[2]
    else:
        return None
    if _STREET.fullmatch(street) and _CITY.fullmatch(city) and not _NOT_A_STREET.search(f"{street} {unit}"):
        return street, unit, city
    return None
