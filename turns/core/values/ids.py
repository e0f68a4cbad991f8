"""Find ids: references, model numbers and links."""

from collections.abc import Iterator

from turns.core.values.scan import Mention, Scan, pattern
from turns.core.values.text import narrow

_LINK = pattern(r"\b(?:https?://|www\.)[!#-&*-;=?-z~]*[a-z0-9/]")
_CODE = pattern(r"(?<![a-z0-9_])#?[a-z0-9]+(?:[-_][a-z0-9]+)*")
_DIGIT = pattern(r"\d")
_MEASURE = pattern(
    r"(?:\d+-)?\d+$|(?:\d+-)?\d{1,5}(?:st|nd|rd|th|ish|k|x|s|m|g|l|h|d|kg|km|cm|mm|ml|mi|oz|lbs?|ft|in|[gmt]b|hrs?|mins?|pcs"
    r"|(?:minute|hour|day|night|week|month|year|star)s?)?(?:-[a-z]{2,})*$|\d+-to-\d+$|x\d\d?$"
)
_LONG_NUMBER = pattern(r"0\d{3,}$|\d{7,}(?<!00000)$|\d+(?:-\d+){2,}$")

# A code with no digit is told from a word only by what introduces it.
_INTRODUCED_IN_ENGLISH = pattern(
    r"(?i:\b(?:reference|code|number|id|ref)(?: is| was)?[:*]* [*\"]*#?)([A-Z]{5,12})(?![\w-])"
)
_INTRODUCED_IN_CHINESE = pattern(
    r"(?:[编考单订认约]号码?|[代考认惠证]码|号码)[是为就:, ]{0,4}#?([a-z]{5,12})(?![\w-]| [a-z])"
)


def find_links(scan: Scan) -> Iterator[Mention]:
    for match in _LINK.finditer(scan.rest):
        yield _code(scan, *match.span())


def find_codes(scan: Scan) -> Iterator[Mention]:
    for match in _CODE.finditer(scan.rest):
        word = match[0]
        if word.isalpha() or not _DIGIT.search(word) or scan.before(match.start())[-2:].rstrip(".").isdigit():
            continue
        if _LONG_NUMBER.match(word) or not _MEASURE.match(word):
            yield _code(scan, *match.span())
    for match in _INTRODUCED_IN_ENGLISH.finditer(narrow(scan.written)):
        if not scan.written.isupper():
            yield _code(scan, *match.span(1))
    for match in _INTRODUCED_IN_CHINESE.finditer(scan.rest):
        yield _code(scan, *match.span(1))


def _code(scan: Scan, start: int, end: int) -> Mention:
    return Mention("id", (start, end), narrow(scan.written[start:end]))
