"""Writes and removes entries, with the totals in step. Call both while holding the conversation's lock."""

from collections import Counter, defaultdict
from datetime import date

from traces.index.entries import Notes
from traces.labels.outputs import collect
from traces.models import Entry
from traces.tags import tags_in
from traces.totals.update import Tally, hour_tag
from turns.store.commit import Commit
from turns.store.index_upserts import append_to_entry
from turns.store.models import Trace


def index_trace(trace: Trace, change: Commit) -> None:
    """The store calls this with each trace that it writes."""
    notes = Notes(change)
    terms = " ".join(sorted(notes.terms))
    amounts = " ".join(f"{name}={number}" for name, number in sorted(notes.amounts.items()))
    at = change.input.accepted_at if change.input else trace.created_at
    started_at, all_terms = append_to_entry(Entry, trace, at, terms, amounts)
    earlier = all_terms.removesuffix(terms)
    tally = Tally(Counter(tags_in(terms) - tags_in(earlier)), notes.amounts)
    if not earlier:
        tally.turns[hour_tag(started_at)] = 1
    tally.add_to(started_at.date())
    collect(trace, change)


def forget(conversation_id: str) -> None:
    """Take a conversation out of the index and the totals, as erasing it must."""
    entries = Entry.objects.filter(conversation_id=conversation_id)
    days: defaultdict[date, Tally] = defaultdict(Tally)
    for entry in entries:
        days[entry.started_at.date()].count_entry(entry.started_at, entry.terms, entry.amounts, sign=-1)
    entries.delete()
    for day, tally in days.items():
        tally.add_to(day)
