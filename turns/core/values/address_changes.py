"""A change to part of an address: "make it suite 641", "the zip code should be 78701"."""

import re

from turns.core.contracts.base import Span, Value
from turns.core.values.address import FIELDS, STREET_KIND, address_from_fields

_TO = r" (?:to|should (?:be|read|say)|is (?:now|actually|really)|needs to be|must be):? "
_NAME = (
    r"[^\W\d_][\w.'-]*(?: (?!(?:and|please|for|on|in|with|but|not|instead|thanks)\b)[^\W\d_][\w.'-]*){0,2}"
)
_UNIT = r"(?P<kind>suite|ste|apt|apartment|unit|floor|room|flat)\b\.?"
_NUMBER = r"#? ?(?P<value>[0-9][\w-]*|[a-z][0-9]+)\b"
_STREET = rf"(?P<value>[0-9]{{1,6}}[a-z]?(?: [\w.'-]+){{0,4}}? (?:{STREET_KIND}))\b"
_PATTERNS = [
    (name, re.compile(pattern, re.IGNORECASE))
    for name, pattern in (
        ("address2", rf"\b{_UNIT}(?: number)?(?: from \S+)?(?:{_TO}| is | ?){_NUMBER}"),
        ("address2", rf"\b{_UNIT} #?\w+,? but (?:it|that)(?:{_TO}|'s | is ){_NUMBER}"),
        ("number", rf"\b(?:house|street|building) number(?: from \S+)?(?:{_TO}| is ){_NUMBER}"),
        ("address1", rf"\bstreet(?: address)?{_TO}{_STREET}"),
        (
            "address1",
            rf"\b{_STREET}(?=.*\b(?:same (?:city|zip|town)|(?:everything else|the rest) \w+ the same))",
        ),
        ("city", rf"\b(?:city|town){_TO}(?P<value>{_NAME})"),
        ("state", rf"\bstate{_TO}(?P<value>{_NAME})"),
        ("zip", rf"\b(?:zip|zip ?code|post(?:al)? ?code){_TO}(?P<value>\w{{2,5}}(?:[ -][0-9]\w{{2,3}})?)\b"),
        ("zip", r"邮编(?:改成|改为|换成|应该是)(?P<value>[0-9]{6})"),
        ("address2", r"(?:改成|改为|换成|应该是)(?P<value>[0-9]{1,5}室)"),
    )
]
_OLD = re.compile(r"\b(?:not|instead of|rather than|from|typed|wrote|put|says|entered) $", re.IGNORECASE)
_HOUSE_NUMBER = re.compile(r"^[0-9]\w*")


def changed_fields(text: str) -> dict[str, tuple[Span, str]]:
    """The last new value that the text gives for each field. "number" is the house number."""
    found = {}
    for name, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if " but " in match[0] or not _OLD.search(text, max(0, match.start() - 12), match.start()):
                kind = (match.groupdict().get("kind") or "").capitalize()
                found[name] = (match.span(), f"{kind} {match['value'].rstrip('.')}".strip())
    return found


def changed_address(base: dict[str, Value], text: str) -> Value:
    """None if the result is no whole address."""
    address = {name: str(base.get(name) or "") for name in FIELDS}
    changes = {name: value for name, (_, value) in changed_fields(text).items()}
    if number := changes.pop("number", None):
        changes["address1"], count = _HOUSE_NUMBER.subn(number, address["address1"])
        if not count:
            return None
    elif "address1" in changes and _street(changes["address1"]) != _street(address["address1"]):
        changes.setdefault("address2", "")  # the old flat is not in the new street
    try:
        return {**address_from_fields(address | changes)}
    except ValueError:
        return None


def _street(line: str) -> str:
    return _HOUSE_NUMBER.sub("", line).strip().lower()
