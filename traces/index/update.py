"""Adds and removes index entries and updates the totals. Callers must hold the conversation's lock."""

from collections import Counter, defaultdict
from datetime import date

from traces.index.entries import TraceTerms
from traces.index.outcomes import ConversationOutcome, outcome_after
from traces.labels.queue import add_judged_outputs
from traces.models import Entry
from traces.tags import tags_in
from traces.totals.update import ERASED_DAY, TotalsDelta, hour_tag
from turns.store.commit import Commit
from turns.store.index_upserts import append_to_entry
from turns.store.models import Conversation, Trace


def index_trace(conversation: Conversation, trace: Trace, change: Commit) -> None:
    """The store calls this with each trace that it writes, and saves the conversation."""
    add_judged_outputs(trace, change)
    if conversation.outcome == ConversationOutcome.DRILL:
        return
    found = TraceTerms(change)
    terms = " ".join(sorted(found.terms))
    amounts = " ".join(f"{name}={number}" for name, number in sorted(found.amounts.items()))
    at = change.input.accepted_at if change.input else trace.created_at
    started_at, all_terms = append_to_entry(Entry, trace, at, terms, amounts)
    earlier = all_terms.removesuffix(terms)
    delta = TotalsDelta(Counter(tags_in(terms) - tags_in(earlier)), found.amounts)
    if not earlier:
        delta.turns[hour_tag(started_at)] = 1
    days = defaultdict[date, TotalsDelta](TotalsDelta, {started_at.date(): delta})
    before = ConversationOutcome(conversation.outcome)
    if (after := outcome_after(before, change)) is not before:
        conversation.outcome = after.value
        days[conversation.created_at.date()].count_conversation(before, -1)
        days[conversation.created_at.date()].count_conversation(after, 1)
    for day, added in days.items():
        added.add_to(day)


def erase_from_index(conversation_id: str) -> None:
    """What leaves the days' totals stays in the lifetime totals: Prometheus takes a drop for a restart."""
    erased = TotalsDelta()
    for removed in forget(conversation_id):
        erased.turns.subtract(removed.turns)
        erased.amounts.subtract(removed.amounts)
    erased.add_to(ERASED_DAY)


def forget(conversation_id: str) -> list[TotalsDelta]:
    """Remove a conversation from the index and the totals, for erasure or a rebuild."""
    entries = Entry.objects.filter(conversation_id=conversation_id)
    days: defaultdict[date, TotalsDelta] = defaultdict(TotalsDelta)
    for entry in entries:
        days[entry.started_at.date()].count_entry(entry.started_at, entry.terms, entry.amounts, sign=-1)
    entries.delete()
    for began, outcome in Conversation.objects.filter(id=conversation_id).values_list(
        "created_at", "outcome"
    ):
        days[began.date()].count_conversation(ConversationOutcome(outcome), -1)
    for day, delta in days.items():
        delta.add_to(day)
    return list(days.values())
