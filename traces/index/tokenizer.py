"""Splits texts and queries into normalised search terms."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

import phonenumbers

from turns.core.values.contacts import find_emails, find_phones
from turns.core.values.scan import Scan
from turns.core.values.text import HAN, fold

MAX_TERM = 100
# Enough to distinguish national numbers, and few enough to drop a country code typed without "+".
PHONE_DIGITS = 10
_PHONE_LENGTHS = range(7, 16)
_MAX_GROUPS = 6

WORD = re.compile(rf"(?P<han>[{HAN}]+)|[^\W_{HAN}]+")
_LONG_NUMBER = re.compile(r"\d{5,}")
_PREFIXED_NUMBER = re.compile(r"(?<![a-z])([a-z]{1,4})[ _-]?(\d{5,})")
_DIGIT_GROUPS = re.compile(r"\d+(?:[ ()./–—-]{1,3}\d+)*")
_MAY_HOLD_A_CONTACT = re.compile(r"@|(?:[\d零〇一幺二三四五六七八九]\W{0,3}){7}")


def terms_of_text(text: str) -> set[str]:
    """Every term by which the text can be found."""
    plain = _plain(text)
    terms = {term for term, _ in _contacts(plain)}
    for match in WORD.finditer(plain):
        if match["han"]:
            terms.update(match[0], _pairs(match[0]))
        else:
            terms.add(_singular(match[0]))
            # So that the digits alone find "W1000001" or "tel13800138000".
            for digits in _LONG_NUMBER.findall(match[0]):
                terms.update((digits[:MAX_TERM], _national(digits)))
    # So that "W-1000001", "W 1000001" and "W1000001" find each other.
    for prefix, digits in _PREFIXED_NUMBER.findall(plain):
        terms.update((_singular(prefix), (prefix + digits)[:MAX_TERM]))
    return terms.union(_possible_phones(plain)) - {""}


def terms_of_query(query: str) -> set[str]:
    """The terms that a match must contain. An e-mail address or a phone number is one term."""
    plain, terms = _plain(query), set()
    for term, (start, end) in list(_contacts(plain)):
        terms.add(term)
        plain = plain[:start] + " " * (end - start) + plain[end:]
    for match in WORD.finditer(plain):
        terms.update(_pairs(match[0]) or [match[0]] if match["han"] else [_singular(match[0])])
    return terms - {""}


def _plain(text: str) -> str:
    return fold(unicodedata.normalize("NFKC", text).casefold())


def _pairs(han: str) -> list[str]:
    """Chinese has no spaces, so it is indexed by character bigrams."""
    return [han[start : start + 2] for start in range(len(han) - 1)]


def _singular(word: str) -> str:
    # Not Snowball: stored terms would need a reindex, and it costs about 30 µs a word in every commit.
    return (word.removesuffix("s") if len(word) > 3 and word.isalpha() else word)[:MAX_TERM]


def _contacts(plain: str) -> Iterator[tuple[str, tuple[int, int]]]:
    if not _MAY_HOLD_A_CONTACT.search(plain):
        return
    scan = Scan(plain, plain, "en", None, None)
    emails = list(find_emails(scan))
    yield from ((email.value[:MAX_TERM], email.span) for email in emails)
    if emails:
        scan.take([email.span for email in emails])
    yield from ((_national(phone.value), phone.span) for phone in find_phones(scan))


def _possible_phones(plain: str) -> Iterator[str]:
    """Nothing marks where a phone number ends when another number stands next to it, so try each place."""
    for run in _DIGIT_GROUPS.findall(plain):
        groups = re.findall(r"\d+", run)
        for start in range(len(groups)):
            joined = accumulate(groups[start : start + _MAX_GROUPS])
            yield from (_national(digits) for digits in joined if len(digits) in _PHONE_LENGTHS)


def _national(phone: str) -> str:
    if phone.startswith(("+", "00")):
        try:
            phone = str(phonenumbers.parse("+" + phone.lstrip("+0")).national_number)
        except phonenumbers.NumberParseException:
            phone = phone.lstrip("+")
    return phone.lstrip("0")[-PHONE_DIGITS:]
