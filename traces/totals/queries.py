"""Sums the totals over a range of days."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from django.db.models import QuerySet, Sum

from traces.models import Total
from traces.tags import HOUR, split


@dataclass(frozen=True)
class Sums:
    turns: int = 0
    amount: int = 0


def sums_by_kind(first: date, last: date) -> defaultdict[str, dict[str, Sums]]:
    """By a tag's kind and then its value, with the most turns first."""
    return _sums(_of_days(first, last))


def lifetime_sums() -> defaultdict[str, dict[str, Sums]]:
    """Erased turns included, so that these never fall."""
    return _sums(Total.objects.all())


def _sums(totals: QuerySet[Total]) -> defaultdict[str, dict[str, Sums]]:
    found: defaultdict[str, dict[str, Sums]] = defaultdict(dict)
    rows = totals.values_list("tag").annotate(Sum("turns"), Sum("amount"))
    for name, turns, amount in sorted(rows, key=lambda row: (-row[1], row[0])):
        if turns or amount:
            kind, value = split(name)
            found[kind][value] = Sums(int(turns), int(amount))
    return found


def turns_by_day(first: date, last: date) -> Counter[datetime]:
    rows = _of_days(first, last).filter(tag__startswith=f"{HOUR}:").values_list("day").annotate(Sum("turns"))
    return Counter({midnight(day): int(turns) for day, turns in rows})


def latest_day() -> date | None:
    return Total.objects.order_by("-day").values_list("day", flat=True).first()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _of_days(first: date, last: date) -> QuerySet[Total]:
    return Total.objects.filter(day__range=(first, last))
