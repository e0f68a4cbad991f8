"""Searches the index with cursor pagination, so no query needs COUNT or a page offset."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from django.db import connection
from django.db.models import BooleanField, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from traces.models import Entry
from traces.search.filters import Filter
from turns.store.models import Input, Message
from turns.store.models.personal import searched

# How many entries PostgreSQL reads in order before it turns to the inverted index.
NEARBY = 2000
# It reads up to this many times further, if the match rate so far would then fill a page.
FURTHER = 40
# Counting stops here, so that a common word costs little more than a rare one.
MAX_COUNTED = 500

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_REACH = timedelta(days=365)
_TICK = timedelta(microseconds=1)


class Cursor(NamedTuple):
    """A position in the list that stays valid when turns are added or erased."""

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


class _InvertedIndexHasAll(Func):
    """Must match the index's expression exactly, or PostgreSQL will not use the index."""

    template = "string_to_array(%(expressions)s, ' ')"
    arg_joiner = ", ' ') @> string_to_array("
    output_field = BooleanField()


class _InvertedIndexHasAny(_InvertedIndexHasAll):
    arg_joiner = ", ' ') && string_to_array("


def find_any_tag(tags: Sequence[str], since: datetime, count: int, start: Cursor | None) -> list[Entry]:
    """The newest `count` turns after `start` that have at least one of the tags."""
    return _find(Filter(since=since), count, start, newer=False, any_of=tags)


def find(filters: Filter, count: int, start: Cursor | None = None, newer: bool = False) -> list[Entry]:
    """The `count` matches after `start`, nearest first: older ones, or newer ones if `newer`."""
    found = _find(filters, count, start, newer)
    searched(filters.words, filters.terms, {entry.conversation_id for entry in found})
    return found


def count_matches(filters: Filter) -> int:
    """One more than MAX_COUNTED stands for any greater number."""
    return len(_find(filters, MAX_COUNTED + 1, None, newer=False))


def find_conversations(words: str) -> tuple[set[str], bool]:
    """The conversations of the newest matching turns, and whether older turns match too."""
    found = find(Filter(words), MAX_COUNTED + 1)
    return {entry.conversation_id for entry in found[:MAX_COUNTED]}, len(found) > MAX_COUNTED


def _find(
    filters: Filter, count: int, start: Cursor | None, newer: bool, any_of: Sequence[str] = ()
) -> list[Entry]:
    order = ("started_at", "id") if newer else ("-started_at", "-id")
    entries = _filtered(filters).filter(_after_cursor(start, newer)).defer("amounts").order_by(*order)
    terms = any_of or filters.terms
    padded = Concat(Value(" "), "terms", Value(" "), output_field=TextField())
    found_in = (Q(GreaterThan(StrIndex(padded, Value(f" {term} ")), 0)) for term in terms)
    has_terms = Q(*found_in, _connector=Q.OR if any_of else Q.AND)
    if not terms or filters.ids or connection.vendor != "postgresql":
        return list(entries.filter(has_terms)[:count])
    # Common terms fill a page from the nearest entries, and rare ones are cheap to fetch from the inverted
    # index. Left to choose, the planner may take a rare term for a common one and read the whole table.
    window, checks_a_row = NEARBY, len(any_of) or 1
    expected_edge = None
    while window * checks_a_row <= NEARBY * FURTHER:
        edge = entries.values_list("started_at", flat=True)[window:].first()
        nearby = entries.filter(_up_to(edge, newer)) if edge else entries
        found = list(nearby.filter(has_terms)[:count])
        if len(found) == count or edge is None:
            return found
        if not found:
            break
        reach = (edge - found[0].started_at) * (2 * count / len(found))  # twice the time that this rate needs
        expected_edge = edge + reach if abs(reach) < _LONGEST_REACH else None
        window = 3 * window * count // (2 * len(found))  # half as far again as this rate needs
    unindexed = F("started_at") + timedelta()
    in_index = _InvertedIndexHasAny if any_of else _InvertedIndexHasAll
    matches = entries.filter(in_index("terms", Value(" ".join(terms))))
    matches = matches.order_by(unindexed.asc() if newer else unindexed.desc(), order[1])
    # The inverted index has no order, so every match is fetched and sorted. A bound in time keeps them few.
    if expected_edge and len(found := list(matches.filter(_up_to(expected_edge, newer))[:count])) == count:
        return found
    return list(matches[:count])


def _up_to(edge: datetime, newer: bool) -> Q:
    return Q(started_at__lte=edge) if newer else Q(started_at__gte=edge)


def _filtered(filters: Filter) -> QuerySet[Entry]:
    entries = Entry.objects.all()
    if filters.since:
        entries = entries.filter(started_at__gte=filters.since)
    if filters.until:
        entries = entries.filter(started_at__lt=filters.until)
    for name in filters.ids:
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


def _after_cursor(cursor: Cursor | None, newer: bool) -> Q:
    if cursor is None:
        return Q()
    at = cursor.started_at
    if newer:
        return Q(started_at__gte=at) & (Q(started_at__gt=at) | Q(id__gt=cursor.id))
    return Q(started_at__lte=at) & (Q(started_at__lt=at) | Q(id__lt=cursor.id))
