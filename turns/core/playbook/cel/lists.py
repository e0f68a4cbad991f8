"""Functions on lists of records."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from turns.core.playbook.cel.values import ExpressionError, Kind, exact, kind_of, unwrap
from turns.core.reasons.expressions import ExpressionReason

LIMIT = "limit"


def flatten(lists: Sequence[Any]) -> list[Any]:
    return [entry for each in lists for entry in (each if kind_of(each) is Kind.LIST else [each])]


def sort_by(records: Sequence[Any], field: str) -> list[Any]:
    """Equal records keep their order."""
    kinds = {kind_of(_field(record, field)) for record in records}
    if len(kinds) > 1 or kinds & {Kind.LIST, Kind.RECORD, Kind.NULL}:
        raise ExpressionError(ExpressionReason.MIXED_LIST())
    return sorted(records, key=lambda record: _field(record, field))


def allocate(total: object, records: Sequence[Any]) -> list[Any]:
    """Give each record in turn an `amount` of what is left, up to its `limit`. Drop those with none."""
    left, shares = exact(total), []
    for record in records:
        limit = _field(record, LIMIT)
        share = max(Decimal(), left if limit is None else min(left, exact(limit)))
        left -= share
        shares += [{**record, "amount": float(share)}] if share else []
    return shares


def _field(record: Any, name: str) -> Any:
    if not isinstance(record, dict) or name not in record:
        raise ExpressionError(ExpressionReason.NO_FIELD(name=name))
    return unwrap(record[name])
