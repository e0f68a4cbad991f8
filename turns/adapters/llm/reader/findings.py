"""Convert the model's findings to quotes, events and doubts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from turns.adapters.llm.reader.labels import Label, labels
from turns.adapters.llm.reader.options import picked_value
from turns.adapters.llm.reader.prompt import ModelFinding
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    SignalKind,
    Unresolved,
)
from turns.core.contracts.menus import picks_in
from turns.core.parsing.records import records_in
from turns.core.playbook.steps import Collect
from turns.core.readers.interface import ReaderContext
from turns.core.values.address import find_addresses
from turns.core.values.address_changes import changed_fields

_CONSENTS = (SignalKind.AFFIRM, SignalKind.GRANT)


def as_extraction(findings: Sequence[ModelFinding], context: ReaderContext) -> Extraction:
    table = labels(context.playbook)
    awaits_consent = context.question is not None and context.question.kind in ("confirm", "permission")
    quotes, events, unresolved = {}, [], []
    for number, finding in enumerate(_joined_picks(_without_repeats(findings, context), table, context), 1):
        label, quote = table[finding.label], finding.quote.strip()
        if isinstance(label.means, SignalKind):
            quotes[f"m{number}"] = quote
            event = EventCandidate(kind=label.means, quote=f"m{number}", subject=label.subject)
            events.append(_with_value(event, finding.value.strip() or quote, context))
        # Grounding lets every doubt through, so one that was made up has to stop here.
        elif quote and quote in context.text and (label.subject or awaits_consent):
            unresolved.append(Unresolved(doubt=label.means, subject=label.subject, quote=quote))
    if any(point.doubt is Doubt.CONDITIONAL for point in unresolved):
        events = [event for event in events if event.kind not in _CONSENTS]
    for slot, quote in _slots_given_twice(events, quotes, context).items():
        events = [event for event in events if (event.kind, event.subject) != (SignalKind.INFORM, slot)]
        unresolved.append(Unresolved(doubt=Doubt.AMBIGUOUS, subject=slot, quote=quote))
    return Extraction(
        quotes=tuple(QuoteCandidate(id=event.quote, text=quotes[event.quote]) for event in events),
        events=tuple(events),
        unresolved=tuple(unresolved),
    )


def _without_repeats(findings: Iterable[ModelFinding], context: ReaderContext) -> Iterator[ModelFinding]:
    """A small model repeats itself. A finding counts at most as often as its quote is in the message."""
    listed = Counter[tuple[str, str, str]]()
    for finding in findings:
        key = (finding.quote, finding.label, finding.value)
        listed[key] += 1
        if listed[key] <= max(context.text.count(finding.quote), 1):
            yield finding


def _joined_picks(
    findings: Iterable[ModelFinding], table: dict[str, Label], context: ReaderContext
) -> list[ModelFinding]:
    """A model may list each picked option by itself. The slot takes them as one value."""
    joined: dict[object, ModelFinding] = {}
    for index, finding in enumerate(findings):
        label, at = table[finding.label], context.text.find(finding.quote)
        slot = context.playbook.slots[label.subject or ""] if label.means is SignalKind.INFORM else None
        key = finding.label if slot and (slot.many or slot.for_each) and at >= 0 else index
        if first := joined.get(key):
            first_at = context.text.find(first.quote)
            end = max(at + len(finding.quote), first_at + len(first.quote))
            quote, value = context.text[min(at, first_at) : end], f"{first.value},{finding.value}"
            joined[key] = ModelFinding(quote=quote, label=finding.label, value=value)
        else:
            joined[key] = finding
    return list(joined.values())


def _with_value(event: EventCandidate, written: str, context: ReaderContext) -> EventCandidate:
    if event.kind is not SignalKind.INFORM:
        return event
    slot = context.playbook.slots[event.subject or ""]
    if slot.type == "records":  # the model points at the words, and code merges them into the list
        found = records_in(context.message, event.subject or "")
        return event.replace(value=found.value if found and found.value is not None else [])
    if slot.type == "address" and _changes_a_part(context, event.subject or "", written):
        return event.replace(kind=SignalKind.DESCRIBE, subject=None)  # the engine applies it to the old one
    if slot.type != "pick":
        return event.replace(value=written)
    value = picked_value(context, event.subject or "", written)
    if value is None:
        return event.replace(kind=SignalKind.DESCRIBE)  # code matches the quoted words, or asks
    if slot.fills:
        return event.replace(subject=slot.fills, value=picks_in(value)[0]["id"])
    return event.replace(value=value)


def _changes_a_part(context: ReaderContext, slot: str, written: str) -> bool:
    """As in "make it suite 641", whether the model copied those words or completed the address."""
    steps = (step for plan in context.playbook.plans.values() for step in plan)
    is_whole = any(address["zip"] in context.text for _, address in find_addresses(written))
    can_change = any(isinstance(step, Collect) and slot in step.current for step in steps)
    return can_change and not is_whole and bool(changed_fields(context.message.narrow))


def _slots_given_twice(
    events: list[EventCandidate], quotes: dict[str, str], context: ReaderContext
) -> dict[str, str]:
    """The slots with two values for one request, between which only the customer can choose."""
    given: dict[str, dict[str, str]] = {}
    for event in events:
        if event.kind is SignalKind.INFORM and quotes[event.quote] in context.text:
            given.setdefault(event.subject or "", {})[str(event.value).casefold()] = quotes[event.quote]
    twice = {slot: next(iter(values.values())) for slot, values in given.items() if len(values) > 1}
    kinds = [event.kind for event in events]
    # Two ids, as in "$20 on A1 and $30 on B2", make two requests.
    is_several = kinds.count(SignalKind.START) > 1 or any(
        context.playbook.slots[s].type == "id" for s in twice
    )
    return {} if is_several else twice
