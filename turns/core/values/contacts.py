"""E-mail addresses and phone numbers."""

from collections.abc import Iterator

import phonenumbers

from turns.core.values.numerals import HAN_DIGITS
from turns.core.values.scan import Mention, Scan, pattern

_EMAIL = pattern(r"(?<![\w.%+-])\w[\w.%+'-]{0,63}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?![a-z0-9])")
_PHONE = pattern(
    r"(?:(?<![\w#])|(?<=\btel)|(?<=\bphone))(?<!\d[.,](?=\d{1,3}\b(?!-)))(?<![a-z]-)(?:"
    r"\(?\+ ?\d{1,3}\)?[ .-]?(?:\(\d{1,4}\) ?|\d[ .-])?\d{2,12}(?:[ .-]\d{2,8}){0,4}"
    r"|(?:1[ -]?)?\(\d{2,5}\)[ -]?\d{3,8}(?:[ .-]\d{3,4})?"
    r"|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}"
    r"|(?:00)?86[ -]1\d\d[ -]?\d{4}[ -]?\d{4}"
    r"|0\d{2,3} ?- ?\d{7,8}"
    r"|\d{2,5}(?:[-–—]\d{2,8}){1,4}"
    r"|(?:0\d{1,4}|\d{3,4})(?: \d{2,8}){1,4}"
    r"|\d{7,15}"
    r")(?![a-z0-9_]|\.\d|-[a-z])"
)
_SPOKEN = pattern("(?:[零〇一幺二三四五六七八九][ -]?){6,14}[零〇一幺二三四五六七八九]")
_ROUND_RANGE = pattern(r"[1-9]\d*0[-–— ]\d+00$")
_NOT_DIGIT = pattern(r"\D")


def find_emails(scan: Scan) -> Iterator[Mention]:
    if "@" in scan.rest:
        for match in _EMAIL.finditer(scan.rest):
            yield Mention("email", match.span(), match[0])


def find_phones(scan: Scan) -> Iterator[Mention]:
    for match in _PHONE.finditer(scan.rest):
        digits = _NOT_DIGIT.sub("", match[0])
        if 7 <= len(digits) <= 15 and _is_phone(match[0], scan.region):
            start, end = match.span()
            if match[0][0] == "(" and ")" not in match[0]:
                start += 1
            yield Mention("phone", (start, end), "+" + digits if "+" in match[0] else digits)
    for match in _SPOKEN.finditer(scan.rest):
        digits = "".join(str(HAN_DIGITS[spoken]) for spoken in match[0] if spoken in HAN_DIGITS)
        yield Mention("phone", match.span(), digits)


def _is_phone(written: str, region: str | None) -> bool:
    if not written.isdigit():
        return not _ROUND_RANGE.match(written)
    # Bare digits may as well be a code or a large number.
    if region:
        return phonenumbers.is_possible_number_string(written, region)
    return len(written) > 7 and not written.endswith("000000")


def same_phone(one: str, other: str) -> bool:
    """Whether two phone values are one number, though only one may carry its country code."""
    if one.lstrip("+") == other.lstrip("+"):
        return True
    if one[-7:] != other[-7:]:
        return False
    return phonenumbers.is_number_match(one, other) >= phonenumbers.MatchType.NSN_MATCH
