"""What the lookups say about the things that a write touched, such as the card that it charged."""

from collections.abc import Iterator

from turns.core.contracts.replies import Fact
from turns.core.validation.records import Records, id_of


def ids_in(records: Records) -> set[str]:
    return {leaf.text for leaf in records.leaves if leaf.is_id}


def subject_of(records: Records) -> str | None:
    """The id of the record that a write's result is."""
    return next((code for leaf in records.observed if (code := id_of(leaf.row.root))), None)


def related_facts(write: Records, lookups: Records) -> Iterator[Fact]:
    """Earlier lookups of the write's own record, and the rows of other lookups whose id it holds."""
    ids, subject = ids_in(write), subject_of(write)
    rows = dict.fromkeys(leaf.row for leaf in lookups.leaves)
    own = [row for row in rows if subject and row.parent is None and id_of(row) == subject]
    yield from {leaf.fact.key: leaf.fact for leaf in lookups.leaves if leaf.row.root in own}.values()
    for row in rows:
        if row.parent and row.root not in own and id_of(row) in ids:
            fields = {"_".join(reversed(leaf.path)): leaf.text for leaf in row.leaves}
            yield row.leaves[0].fact.replace(value=[dict(fields)])
