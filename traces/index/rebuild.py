"""Rebuilds the index from history, and the totals from the index, while Warrant keeps running."""

from collections import defaultdict
from datetime import date, timedelta

from django.db.models import BigIntegerField, DateTimeField, F, TextField, Value
from django.db.models.functions import Concat

from traces.diagnosis.models import Drill
from traces.index.outcomes import ConversationOutcome
from traces.index.update import forget, index_trace
from traces.models import Entry, Total
from traces.tags import CONVERSATIONS
from traces.totals.queries import midnight
from traces.totals.update import ERASED_DAY, TotalsDelta
from turns.core.contracts.evidence import Evidence, input_number_of
from turns.core.contracts.trace import Result
from turns.store.commit import Commit
from turns.store.locks import locked
from turns.store.models import Conversation, EvidenceRecord, Input, Message, Trace, Version


def reindex_conversation(conversation_id: str) -> None:
    with locked(conversation_id) as conversation:
        forget(conversation_id)
        is_drill = Drill.objects.filter(conversation=conversation).exists()
        conversation.outcome = ConversationOutcome.DRILL if is_drill else ConversationOutcome.SILENT
        inputs = {stored.number: stored for stored in Input.objects.filter(conversation=conversation)}
        versions = {version.number: version for version in Version.objects.filter(conversation=conversation)}
        messages = Message.objects.filter(conversation=conversation, role=Message.Role.ASSISTANT)
        replies: dict[int | None, str] = dict(messages.values_list("input", "text"))
        evidence = defaultdict[int | None, list[Evidence]](list)
        for row in EvidenceRecord.objects.filter(conversation=conversation):
            evidence[input_number_of(row.ref)].append(row.evidence)
        state = conversation.state  # of a commit's base, the index reads only whether an agent drives it
        for trace in Trace.objects.filter(conversation=conversation).order_by("id"):
            lost = trace.result in (Result.CONFLICT, Result.CRASHED)
            change = Commit(
                base=state,
                turn=trace.turn,
                input=inputs[trace.input] if trace.input else None,
                result=Result(trace.result),
                stages=trace.stages,
                events=versions[trace.version].events if trace.version else (),
                evidence=() if lost else tuple(evidence[trace.input]),
                text="" if lost else replies.get(trace.input, ""),
            )
            index_trace(conversation, trace, change)
        conversation.save(update_fields=["outcome"])


def recount_totals() -> None:
    days = {at.date() for at in Entry.objects.datetimes("started_at", "day")}
    days |= {at.date() for at in Conversation.objects.datetimes("created_at", "day")}
    for day in sorted(days.union(Total.objects.values_list("day", flat=True).distinct()) - {ERASED_DAY}):
        _missing_totals(day).add_to(day)


def _missing_totals(day: date) -> TotalsDelta:
    """The correction for one day's totals. One query reads the tables consistently, without locks."""
    start, zero = midnight(day), Value(0, BigIntegerField())
    entries = Entry.objects.filter(started_at__gte=start, started_at__lt=start + timedelta(days=1))
    counted = [outcome for outcome in ConversationOutcome if outcome.is_counted]
    began = Conversation.objects.filter(
        outcome__in=counted, created_at__gte=start, created_at__lt=start + timedelta(days=1)
    )
    outcome_tag = Concat(Value(f"{CONVERSATIONS}:"), "outcome", output_field=TextField())
    rows = entries.values_list("started_at", "terms", "amounts", zero, zero + 0).union(
        Total.objects.filter(day=day).values_list(
            Value(None, DateTimeField()), F("tag"), Value("", TextField()), F("turns"), F("amount")
        ),
        # As a total of minus one, which the loop below subtracts.
        began.values_list(Value(None, DateTimeField()), outcome_tag, Value("", TextField()), zero - 1, zero),
        all=True,
    )
    delta = TotalsDelta()
    for started_at, terms, amounts, turns, amount in rows.iterator():
        if started_at:
            delta.count_entry(started_at, terms, amounts)
        else:
            delta.turns[terms] -= turns
            delta.amounts[terms] -= amount
    return delta
