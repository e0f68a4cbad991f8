"""Convert the model's findings to quotes and events, and merge them with the rules' reading."""

from turns.adapters.llm.reader.labels import Label
from turns.adapters.llm.reader.prompt import ModelFinding
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    Signal,
    SignalKind,
    Unresolved,
)
from turns.core.contracts.state import State
from turns.core.grounding.evidence_check import check
from turns.core.readers.interface import ReaderContext

# Words that mean one of these do not also mean another.
_INTENTS = {
    SignalKind.START,
    SignalKind.QUESTION,
    SignalKind.PROGRESS,
    SignalKind.PERSON,
    SignalKind.WITHDRAW,
    SignalKind.AFFIRM,
    SignalKind.DENY,
}
_ABOUT_A_SLOT = {SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE}
_CONSENTS = {SignalKind.AFFIRM, SignalKind.GRANT}


def as_extraction(
    findings: list[ModelFinding], labels: dict[str, Label], text: str, state: State
) -> Extraction:
    quotes, events, unresolved = [], [], []
    awaits_consent = state.asked is not None and state.asked.kind in ("confirm", "permission")
    for number, finding in enumerate(findings, 1):
        label, quote = labels[finding.label], finding.quote.strip()
        if isinstance(label.means, SignalKind):
            value = (finding.value.strip() or quote) if label.means is SignalKind.INFORM else None
            quotes.append(QuoteCandidate(id=f"m{number}", text=quote))
            events.append(
                EventCandidate(kind=label.means, quote=f"m{number}", subject=label.subject, value=value)
            )
        # The evidence check lets every doubt through, so one that was made up has to stop here.
        elif quote and quote in text and (label.subject or awaits_consent):
            unresolved.append(Unresolved(doubt=label.means, subject=label.subject, quote=quote))
    return Extraction(quotes=tuple(quotes), events=tuple(events), unresolved=tuple(unresolved))


def combine(by_rules: Extraction, by_model: Extraction, context: ReaderContext) -> Extraction:
    """Keep the rules' reading, since they never guess, and add the model's to it.

    The model overrules them in one way, which costs the customer a question at worst: it may doubt a yes.
    """
    quotes = {quote.id: quote.text for quote in (*by_rules.quotes, *by_model.quotes)}
    doubts_consent = any(point.doubt is Doubt.CONDITIONAL for point in by_model.unresolved)
    events = [event for event in by_rules.events if not (doubts_consent and event.kind in _CONSENTS)]
    accepted = list(by_rules.events)
    verdicts = [
        (e, check(Extraction(quotes=by_model.quotes, events=(e,)), context.message, context.baseline))
        for e in by_model.events
    ]
    conflicting = _conflicting_slots([signal for _, verdict in verdicts for signal in verdict.signals])
    doubts = list(by_model.unresolved)
    for event, verdict in verdicts:
        # "That is not a valid amount" would blame the customer for words that the model mislabelled.
        if any(point.doubt is Doubt.INVALID for point in verdict.unresolved):
            continue
        # One that the check will simply reject stays in, so that the rejection is on the record.
        if (verdict.signals or verdict.unresolved) and any(_overlaps(event, e, quotes) for e in accepted):
            continue
        if verdict.signals and event.kind is SignalKind.INFORM and event.subject in conflicting:
            doubts.append(Unresolved(doubt=Doubt.AMBIGUOUS, subject=event.subject, quote=quotes[event.quote]))
            continue
        events.append(event)
        accepted += [event] if verdict.signals else []

    answered = {event.subject for event in accepted if event.kind in _ABOUT_A_SLOT}
    by_model_only = answered - {event.subject for event in by_rules.events if event.kind in _ABOUT_A_SLOT}
    unresolved = (
        # An answer that the rules could not make out is no longer in doubt once the model has.
        *(p for p in by_rules.unresolved if not (p.doubt is Doubt.INVALID and p.subject in by_model_only)),
        *(point for point in doubts if point.subject not in answered),
    )
    used = tuple(QuoteCandidate(id=event.quote, text=quotes[event.quote]) for event in events)
    return by_model.replace(quotes=used, events=tuple(events), unresolved=unresolved)


def _conflicting_slots(signals: list[Signal]) -> set[str | None]:
    """The slots with two values, between which only the customer can choose."""
    given = [signal for signal in signals if signal.kind is SignalKind.INFORM]
    return {a.subject for a in given for b in given if a.subject == b.subject and a.value != b.value}


def _overlaps(event: EventCandidate, other: EventCandidate, quotes: dict[str, str]) -> bool:
    """Whether the two are about the same point, in agreement or not."""
    kinds = {event.kind, other.kind}
    if event.subject == other.subject and (len(kinds) == 1 or kinds <= _ABOUT_A_SLOT):
        return True
    words, other_words = quotes[event.quote], quotes[other.quote]
    return kinds <= _INTENTS and (words in other_words or other_words in words)
