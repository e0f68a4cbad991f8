"""A person's name, as a first and a last name."""

import re

from turns.core.reasons.values import ValueReason
from turns.core.values.text import HAN

FIELDS = ("first_name", "last_name")
MAX_LENGTH = 80

_HAN_NAME = re.compile(f"(欧阳|司马|上官|诸葛|东方|皇甫|令狐|慕容|司徒|夏侯|[{HAN}]) ?([{HAN}]{{1,3}})")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['.-])*")


def name_from_line(line: str) -> dict[str, str]:
    """Raises ValueError. In Chinese the family name comes first."""
    if han := _HAN_NAME.fullmatch(line):
        return {"first_name": han[2], "last_name": han[1]}
    first, _, last = " ".join(line.split()).partition(" ")
    return name_from_fields({"first_name": first, "last_name": last})


def name_from_fields(fields: dict[str, str]) -> dict[str, str]:
    words = [fields.get(name, "").split() for name in FIELDS]
    if set(fields) != set(FIELDS) or not all(part and all(map(_WORD.fullmatch, part)) for part in words):
        raise ValueError(ValueReason.NAME_INCOMPLETE())
    if sum(map(len, fields.values())) > MAX_LENGTH:
        raise ValueError(ValueReason.NAME_TOO_LONG(limit=MAX_LENGTH))
    return {name: " ".join(part) for name, part in zip(FIELDS, words, strict=True)}


def name_line(name: dict[str, str]) -> str:
    together = name["last_name"] + name["first_name"]
    return together if _HAN_NAME.fullmatch(together) else f"{name['first_name']} {name['last_name']}"
