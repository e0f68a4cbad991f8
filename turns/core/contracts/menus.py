"""What a customer can pick from, and what they have said that may pick from it."""

from typing import Any

from turns.core.contracts.base import Record, Value


class Option(Record):
    id: Value
    label: str  # as the customer reads it: "Room 4 (view: sea, $120.00)"
    called: tuple[str, ...] = ()
    detail: str = ""  # shown once the list is narrowed, to tell similar options apart
    on_offer: bool = True  # one that is not is never listed, and is refused when named


class Menu(Record):
    options: tuple[Option, ...]
    listed: tuple[int, ...]  # the options as they are numbered for the customer, who may have narrowed them
    kept: tuple[int, ...] = ()  # those of a list that are settled while the rest is asked about
    is_narrowed: bool = False  # by the customer's words
    entry: Option | None = None  # what it is for, when there is a pick for each entry of a list


Menus = tuple[Menu, ...]

# `{id, label}`, with its entry under `for` if it is for an entry of another list.
# The labels let any page show the value without the lookup that it came from.
Pick = dict[str, Any]


def picks_in(value: Value) -> list[Pick]:
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, dict)]


class Description(Record):
    """Words that did not settle a pick when they were said: there was no menu yet, or several options fit."""

    words: str
    evidence: str
    slot: str | None = None  # None for what came with a request, and may be about any of its picks
    answers: bool = False  # the question was for that slot, so "the second" counts in its list
    tried: tuple[str, ...] = ()  # the slots that it has been held against
    previous: Value = None  # the id of the record that was under discussion, which "the other one" is not
