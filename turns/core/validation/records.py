"""The facts as records: each value with the name of its field, and the object and list that hold it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from turns.core.contracts.base import Value
from turns.core.contracts.replies import Fact, FactSource
from turns.core.contracts.validation import ValidationContext
from turns.core.values.text import fold

_ID_FIELD = re.compile(r"(?:(?<![a-z])(?:id|number|code|reference)|Id|Number|号)$")


@dataclass(eq=False, slots=True)
class Row:
    """A tool's result, or one object in a list. An object under a field name is part of its parent's row."""

    parent: "Row | None" = None
    name: str = ""  # of the list that holds it
    leaves: list["Leaf"] = field(default_factory=list)

    def lineage(self) -> Iterator["Row"]:
        row: Row | None = self
        while row:
            yield row
            row = row.parent

    @property
    def root(self) -> "Row":
        return self.parent.root if self.parent else self


@dataclass(eq=False, slots=True)
class Leaf:
    fact: Fact
    row: Row
    path: tuple[str, ...]  # field names from the row down: ("prices", "large")
    text: str

    @property
    def key(self) -> str:
        return self.path[-1]

    @property
    def is_id(self) -> bool:
        return bool(_ID_FIELD.search(self.key)) and " " not in self.text


@dataclass(eq=False, slots=True)
class Listing:
    fact: Fact
    owner: Row
    length: int
    rows: list[Row]


def id_of(row: Row) -> str | None:
    return next((leaf.text for leaf in row.leaves if leaf.is_id), None)


class Records:
    """Walks the facts once, and only if a check needs them."""

    def __init__(self, context: ValidationContext) -> None:
        self.context = context
        self.loose = Row()  # facts that are no field of a tool's result

    @property
    def leaves(self) -> list[Leaf]:
        return self._walked[0]

    @property
    def listings(self) -> list[Listing]:
        return self._walked[1]

    @cached_property
    def observed(self) -> list[Leaf]:
        return [leaf for leaf in self.leaves if leaf.fact.source is FactSource.OBSERVATION]

    @cached_property
    def field_names(self) -> str:
        """Of everything that was looked up, as words."""
        names = {name for leaf in self.observed for name in (leaf.row.name, *leaf.path)}
        return fold(" ".join(sorted(names))).replace("_", " ")

    @cached_property
    def folded(self) -> str:
        """Every value, one a line."""
        texts = {*(leaf.text for leaf in self.leaves), *(fact.display for fact in self.context.facts)}
        return fold("\n".join(sorted(texts)))

    @cached_property
    def told(self) -> str:
        """All that the customer wrote."""
        facts = (fact for fact in self.context.facts if fact.source is FactSource.EVIDENCE)
        return " ".join(fact.value for fact in facts if isinstance(fact.value, str))

    @cached_property
    def _walked(self) -> tuple[list[Leaf], list[Listing]]:
        walk = _Walk()
        results: dict[str, Row] = {}
        first: dict[str, Fact] = {}
        for fact in self.context.facts:
            earlier = first.setdefault(fact.key, fact)
            if earlier.source is not fact.source and earlier.value == fact.value:
                continue
            result, _, name = fact.key.rpartition(".")
            if self.context.purpose is None and fact.evidence and result:
                walk.add(fact, results.setdefault(result, Row()), (name,), fact.value)
            else:
                row = Row() if isinstance(fact.value, dict | list) else self.loose
                walk.add(fact, row, (fact.key,), fact.value)
        return walk.leaves, walk.listings


class _Walk:
    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        self.listings: list[Listing] = []

    def add(self, fact: Fact, row: Row, path: tuple[str, ...], value: Value) -> None:
        if isinstance(value, list):
            self._add_list(fact, row, path, value)
        elif isinstance(value, dict):
            if value and all(isinstance(each, dict) and key[-1:].isdigit() for key, each in value.items()):
                self._add_list(fact, row, path, list(value.values()))  # objects under their ids
                return
            for key, inner in value.items():
                self.add(fact, row, (*path, key), inner)
        elif value is not None:
            leaf = Leaf(fact, row, path, str(value).strip())
            row.leaves.append(leaf)
            self.leaves.append(leaf)

    def _add_list(self, fact: Fact, owner: Row, path: tuple[str, ...], values: list[Value]) -> None:
        listing = Listing(fact, owner, len(values), [])
        self.listings.append(listing)
        for value in values:
            if isinstance(value, dict):
                listing.rows.append(Row(owner, path[-1]))
                self.add(fact, listing.rows[-1], (), value)
            else:
                self.add(fact, owner, path, value)
