"""Which of a lookup's arguments name one record."""

import re

from turns.core.playbook.slots import Slot

_ID_TYPES = ("id", "email", "phone")
# A text or a number finds one record only if it is named so. A search term or a count does not.
_ID_NAME = re.compile(r"(?:^|_)(?:id|ids|no|number|code|ref|reference|email|phone|username)$")


def is_record_id(name: str, argument: str, slot: Slot | None) -> bool:
    """`slot` is None for a value that an agent gives."""
    is_named_so = any(map(_ID_NAME.search, (name, argument)))
    if slot is None:
        return is_named_so
    return slot.type in _ID_TYPES or (slot.type in ("text", "number") and is_named_so)
