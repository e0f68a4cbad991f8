"""Adds and removes index entries and updates the totals. Callers must hold the conversation's lock."""

from collections import Counter, defaultdict
from datetime import date

from traces.index.entries import TraceTerms
from traces.labels.queue import add_judged_outputs
from traces.models import Entry
from traces.tags import tags_in
from traces.totals.update import TotalsDelta, hour_tag
from turns.store.commit import Commit
from turns.store.index_upserts import append_to_entry
from turns.store.models import Trace


def index_trace(trace: Trace, change: Commit) -> None:
    """The store calls this with each trace that it writes."""
    found = TraceTerms(change)
    terms = " ".join(sorted(found.terms))
    amounts = " ".join(f"{name}={number}" for name, number in sorted(found.amounts.items()))
    at = change.input.accepted_at if change.input else trace.created_at
    started_at, all_terms = append_to_entry(Entry, trace, at, terms, amounts)
    earlier = all_terms.removesuffix(terms)
    delta = TotalsDelta(Counter(tags_in(terms) - tags_in(earlier)), found.amounts)
    if not earlier:
        delta.turns[hour_tag(started_at)] = 1
    delta.add_to(started_at.date())
    add_judged_outputs(trace, change)


def forget(conversation_id: str) -> None:
    """Remove a conversation from the index and the totals, for erasure or a rebuild."""
    entries = Entry.objects.filter(conversation_id=conversation_id)
    days: defaultdict[date, TotalsDelta] = defaultdict(TotalsDelta)
    for entry in entries:
        days[entry.started_at.date()].count_entry(entry.started_at, entry.terms, entry.amounts, sign=-1)
    entries.delete()
    for day, delta in days.items():
        delta.add_to(day)
