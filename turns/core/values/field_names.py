"""What the name of a field in a tool's result says about its value."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turns.core.contracts.base import Value

_KINDS = {
    "name": "(first|middle|last|full|given|family|sur|customer|user|contact|recipient|holder|legal|nick)name",
    "street": "(address|street|line)1?|street(address|name)|addressline1",
    "unit": "(address|line|addressline)2",
    "city": "city|town",
    "code": "zip|zipcode|post(al)?code|last(four|4)|ssn|iban|passport.*|(card|account|id)number|ip(address)?",
    "account": "(user|customer|member|client|patient)id|username|login",
    "birth": "birth(day|date)|dateofbirth|dob",
}
_PERSONAL = re.compile(
    "|".join(_KINDS.values())
    + "|.*(address|birth|email|phone|mobile|passport|licen[cs]e|password|wechat).*"
    + "|tel|age|gender|sex|pin|cvv|lat(itude)?|lng|lon(gitude)?|(national|tax)id|idcard"
)
_CONTACT = re.compile("mail|phone|mobile|birth", re.IGNORECASE)


@lru_cache(maxsize=1024)
def personal_kind(name: str) -> str | None:
    return next((kind for kind, names in _KINDS.items() if re.fullmatch(names, _plain(name))), None)


def personal_fields(value: Value, key: str = "") -> Iterator[tuple[str, str]]:
    """The `personal_kind` and the text of each field that has one, at any depth."""
    if isinstance(value, dict):
        for name, item in value.items():
            # A bare "name" may be a product's. Treat it as a person's only next to contact or birth details.
            is_persons = name.lower() == "name" and _CONTACT.search(" ".join(value))
            yield from personal_fields(item, "fullname" if is_persons else name)
    elif isinstance(value, list):
        for item in value:
            yield from personal_fields(item, key)
    elif value and not isinstance(value, bool) and (kind := personal_kind(key)):
        yield kind, str(value)


def is_personal_field(name: str) -> bool:
    return bool(_PERSONAL.fullmatch(_plain(name)))


def is_field_name(key: str, value: object) -> bool:
    """As opposed to data. A key that holds an object may be an id with a person's name in it."""
    is_word = bool(re.fullmatch("[a-z][A-Za-z_]*[0-9]?", key))
    return is_word and (not isinstance(value, dict) or is_personal_field(key))


def _plain(name: str) -> str:
    """Of a path such as `order.user_id`, only the last name counts."""
    return re.sub("[^a-z0-9]", "", name.rpartition(".")[2].lower())
