"""A write's answer as a flat list of fields."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turns.adapters.tools import status_words as words
from turns.adapters.tools.envelopes import unwrapped

_REFERENCE = re.compile(r"(?i)#?[a-z]+[-_]?\d[\w-]*")


class Field(NamedTuple):
    parents: tuple[str, ...]
    name: str
    value: object

    @property
    def parent(self) -> str:
        return self.parents[-1] if self.parents else ""

    @property
    def key(self) -> str:
        return words.key(self.name)

    @property
    def parts(self) -> set[str]:
        return set(words.split(self.name))

    @property
    def last_word(self) -> str:
        return "".join(words.split(self.name)[-1:])

    @property
    def is_id(self) -> bool:
        return self.last_word in words.ID_WORDS

    @property
    def is_time(self) -> bool:
        return self.last_word in ("at", "on", "date", "time")

    @property
    def subject(self) -> str:
        """What an id is of: a bare "id" takes the name of its record."""
        return self.parent if self.key in words.ID_WORDS else self.name

    @property
    def is_reference(self) -> bool:
        if isinstance(self.value, bool) or not self.value or str(self.value) in ("0", "-1"):
            return False
        return self.key not in words.CODE_FIELDS and bool(self.is_id or _REFERENCE.fullmatch(str(self.value)))


def fields_of(answer: object) -> list[Field]:
    """Without errors, and without copies of the request or of how things stood before."""
    return list(_fields((), "result", unwrapped(answer)))


def _fields(parents: tuple[str, ...], name: str, value: object) -> Iterator[Field]:
    if isinstance(value, dict):
        for field, part in value.items():
            if words.is_result_field(field) and not words.is_error_field(field):
                yield from _fields((*parents, name), field, part)
    elif isinstance(value, list) and value:
        for part in value:
            yield from _fields(parents, name, part)
    else:
        yield Field(parents, name, None if value in ([], "") else value)
