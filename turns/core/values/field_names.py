"""What the name of a field in a tool's result says about its value."""

import re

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


def personal_kind(name: str) -> str | None:
    return next((kind for kind, names in _KINDS.items() if re.fullmatch(names, _plain(name))), None)


def is_personal_field(name: str) -> bool:
    return bool(_PERSONAL.fullmatch(_plain(name)))


def is_field_name(key: str, value: object) -> bool:
    """As opposed to data. A key that holds an object may be an id with a person's name in it."""
    is_word = bool(re.fullmatch("[a-z][A-Za-z_]*[0-9]?", key))
    return is_word and (not isinstance(value, dict) or is_personal_field(key))


def _plain(name: str) -> str:
    """Of a path such as `order.user_id`, only the last name counts."""
    return re.sub("[^a-z0-9]", "", name.rpartition(".")[2].lower())
