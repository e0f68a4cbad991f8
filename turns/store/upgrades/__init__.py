"""Stored records of an older format are upgraded each time they are read, and never rewritten.

Each module here takes records from one format to the next. Its `UPGRADES` maps a type to a function from that
type's old JSON to its new JSON. The function runs wherever the type occurs, in any kind of record, before the
functions for its fields. To rename or drop an event, map `Event` or `tuple[Event, ...]`.
"""

from typing import Any

from turns.store.upgrades import format_1
from turns.store.upgrades.traversal import apply_upgrades

FORMAT = 2
_UPGRADES_FROM = {1: format_1.UPGRADES}


class UnknownFormatError(Exception):
    def __init__(self, found: object) -> None:
        super().__init__(
            f"A stored record has format {found}, but this release of Warrant reads formats 1 to {FORMAT}. "
            "Run the release that wrote it, or a later one."
        )


def check_format(found: object) -> None:
    if found not in range(1, FORMAT + 1):
        raise UnknownFormatError(found)


def upgrade(shape: object, data: Any, stored_format: int) -> Any:
    for step in range(stored_format, FORMAT):
        data = apply_upgrades(shape, data, _UPGRADES_FROM[step])
    return data
