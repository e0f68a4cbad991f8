"""Finds the entries on either side of a place in the list. No query counts them or skips over them."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from django.db import connection
from django.db.models import BooleanField, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from traces.models import Entry
from traces.search.filters import Filter
from turns.store.models import Input, Message

# How many entries PostgreSQL reads in order before it turns to the inverted index.
NEARBY = 2000
# And how many times as far it reads on, if the matches so far promise a full page by then.
FURTHER = 10

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class Place(NamedTuple):
    """A position in the list, which stays good when turns are added or erased."""

    started_at: datetime
    id: int

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.started_at, entry.id)

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(r"([0-9]{1,17})-([0-9]{1,18})", text)):
            raise ValueError(text)
        return cls(_EPOCH + int(match[1]) * _TICK, int(match[2]))

    def __str__(self) -> str:
        return f"{(self.started_at - _EPOCH) // _TICK}-{self.id}"


class _InvertedIndexHas(Func):
    """Spelled exactly as the index is, or PostgreSQL would not use it."""

    template = "string_to_array(%(expressions)s, ' ')"
    arg_joiner = ", ' ') @> string_to_array("
    output_field = BooleanField()


def find(chosen: Filter, count: int, past: Place | None = None, newer: bool = False) -> list[Entry]:
    """The `count` matches nearest to `past`, nearest first: older ones, unless `newer`."""
    order = ("started_at", "id") if newer else ("-started_at", "-id")
    entries = _within(chosen).filter(_beyond(past, newer)).defer("amounts").order_by(*order)
    terms = chosen.terms
    padded = Concat(Value(" "), "terms", Value(" "), output_field=TextField())
    has_terms = [Q(GreaterThan(StrIndex(padded, Value(f" {term} ")), 0)) for term in terms]
    if not terms or chosen.ids or connection.vendor != "postgresql":
        return list(entries.filter(*has_terms)[:count])
    # Common terms fill a page from the nearest entries, and rare ones are cheap to fetch from the inverted
    # index. Left to choose, the planner may take a rare term for a common one and read the whole table.
    for reach in (NEARBY, NEARBY * FURTHER):
        edge = entries.values_list("started_at", flat=True)[reach:].first()
        nearby = entries.filter(**{f"started_at__{'lte' if newer else 'gte'}": edge}) if edge else entries
        found = list(nearby.filter(*has_terms)[:count])
        if len(found) == count or edge is None:
            return found
        if len(found) * FURTHER < count:
            break
    unindexed = F("started_at") + timedelta()
    matches = entries.filter(_InvertedIndexHas("terms", Value(" ".join(terms))))
    return list(matches.order_by(unindexed.asc() if newer else unindexed.desc(), order[1])[:count])


def _within(chosen: Filter) -> QuerySet[Entry]:
    entries = Entry.objects.all()
    if chosen.since:
        entries = entries.filter(started_at__gte=chosen.since)
    if chosen.until:
        entries = entries.filter(started_at__lt=chosen.until)
    for name in chosen.ids:
        if name.startswith("cnv_"):
            entries = entries.filter(conversation_id=name)
        else:
            rows = (
                Message.objects.filter(id=name)
                if name.startswith("msg_")
                else Input.objects.filter(turn=name)
            )
            entries = entries.filter(
                conversation_id=rows.values("conversation_id")[:1], turn=rows.values("turn")[:1]
            )
    return entries


def _beyond(place: Place | None, newer: bool) -> Q:
    if place is None:
        return Q()
    at = place.started_at
    if newer:
        return Q(started_at__gte=at) & (Q(started_at__gt=at) | Q(id__gt=place.id))
    return Q(started_at__lte=at) & (Q(started_at__lt=at) | Q(id__lt=place.id))
