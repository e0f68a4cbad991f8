"""Which slots and arguments name one record, and what customers call it."""

import re

from turns.core.playbook.slots import Shorthand, Slot
from turns.core.values.text import fold

_ID_TYPES = ("id", "email", "phone")
# A text or a number finds one record only if it is named so. A search term or a count does not.
_ID_NAME = re.compile(r"(?:^|_)(?:id|ids|no|number|code|ref|reference|email|phone|username)$")
_ID_ENDING = re.compile(r"(?: (?:number|id|no|code|reference))+$|(?:编号|号码?)$")


def is_record_id(name: str, argument: str, slot: Slot | None) -> bool:
    """`slot` is None for a value that an agent gives."""
    is_named_so = any(map(_ID_NAME.search, (name, argument)))
    if slot is None:
        return is_named_so
    return slot.type in _ID_TYPES or (slot.type in ("text", "number") and is_named_so)


def without_id_ending(label: str) -> str:
    return _ID_ENDING.sub("", fold(label))


def with_default_shorthand(slots: dict[str, Slot]) -> dict[str, Slot]:
    """Where requests have only one kind of record, "it" can only be the one that was last spoken of."""
    ids = [name for name, slot in slots.items() if (slot.type, slot.scope) == ("id", "request")]
    if len(ids) != 1 or (slot := slots[ids[0]]).shorthand:
        return slots
    noun = without_id_ending(slot.label)
    if noun.isascii():
        phrases = [
            "it",
            *(f"{word} {each}" for word in ("that", "this", "the same") for each in (noun, "one")),
        ]
    else:  # not 那个, which may follow a description of another record
        phrases = ["它", "这单", *(word + noun for word in ("这个", "这笔", "该", "刚才的", "同一个"))]
    return {**slots, ids[0]: slot.model_copy(update={"shorthand": Shorthand(phrases=tuple(phrases))})}
