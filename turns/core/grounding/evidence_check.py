"""Check each event that a reader proposes against the message, and record the rejections."""

from collections.abc import Iterator
from itertools import islice

from turns.core.contracts.base import Span
from turns.core.contracts.evidence import Words, evidence_id
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    Rejection,
    Signal,
    SignalKind,
    Understanding,
    Unresolved,
)
from turns.core.grounding.errors import UnsupportedError
from turns.core.grounding.events import support
from turns.core.grounding.values import cuts_a_word
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.playbook.model import Playbook
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.text import narrow

MAX_EVENTS = 40
MAX_CANDIDATES = 3
_MAX_OCCURRENCES = 20


def check(extraction: Extraction, message: ParsedMessage, input_number: int = 0) -> Understanding:
    text, playbook = message.text, message.playbook
    quotes = {quote.id: quote.text for quote in extraction.quotes}
    claims = [
        SpanFinding(event.kind, span, event.subject, event.value)
        for event in extraction.events[:MAX_EVENTS]
        if event.subject in _subjects(event.kind, playbook) and quotes.get(event.quote, "").strip()
        for span in islice(_occurrences(message, quotes[event.quote].strip()), 1)
    ]
    accepted: list[SpanFinding] = []
    rejections = []
    unresolved = [_sanitized(point, text, playbook) for point in extraction.unresolved]
    for count, event in enumerate(extraction.events):
        try:
            if count >= MAX_EVENTS:
                raise UnsupportedError("TOO_MANY_EVENTS", GroundingReason.TOO_MANY_EVENTS(limit=MAX_EVENTS))
            _check_subject(event, playbook)
            finding = _locate(message, claims, event, quotes.get(event.quote), accepted)
        except UnsupportedError as error:
            rejections.append(Rejection(candidate=event, reason=error.reason, why=error.why))
            if error.doubt:
                slot = event.subject if event.kind is SignalKind.INFORM else None
                unresolved.append(Unresolved(doubt=error.doubt, subject=slot, quote=quotes[event.quote]))
        else:
            if finding not in accepted:
                accepted.append(finding)
    accepted.sort(key=lambda finding: finding.span[0])
    spans = dict.fromkeys(finding.span for finding in accepted)
    ids = {span: evidence_id(input_number, count) for count, span in enumerate(spans, start=1)}
    return Understanding(
        evidence=tuple(Words(id=name, quote=text[slice(*span)], span=span) for span, name in ids.items()),
        signals=tuple(
            Signal(
                kind=SignalKind(each.kind), evidence=ids[each.span], subject=each.subject, value=each.value
            )
            for each in accepted
        ),
        rejections=tuple(rejections),
        candidates=tuple(
            each
            for each in extraction.candidates
            if each.name in (playbook.offered_tasks if each.kind == "task" else playbook.answers)
        )[:MAX_CANDIDATES],
        unresolved=tuple({(point.doubt, point.subject): point for point in unresolved}.values()),
    )


def _sanitized(point: Unresolved, text: str, playbook: Playbook) -> Unresolved:
    """Keep a doubt, which can only lead to a question, but drop an invented subject or quote."""
    return Unresolved(
        doubt=point.doubt,
        subject=point.subject
        if point.subject in playbook.slots and point.doubt is not Doubt.CONDITIONAL
        else None,
        quote=point.quote if point.quote in text else "",
    )


def _subjects(kind: SignalKind, playbook: Playbook) -> list[str | None]:
    allowed: dict[SignalKind, list[str | None]] = {
        SignalKind.INFORM: [*playbook.slots],
        SignalKind.DECLINE: [*playbook.slots],
        SignalKind.SHORTHAND: [name for name, slot in playbook.slots.items() if slot.shorthand],
        SignalKind.DESCRIBE: [None, *(name for name, slot in playbook.slots.items() if slot.type == "pick")],
        SignalKind.GRANT: [*playbook.permissions],
        SignalKind.REFUSE: [*playbook.permissions],
        SignalKind.START: [*playbook.offered_tasks],
        SignalKind.WITHDRAW: [None, *playbook.tasks],
        SignalKind.QUESTION: [*playbook.answers],
        SignalKind.ARTICLE: [],
    }
    return allowed.get(kind, [None])


def _check_subject(event: EventCandidate, playbook: Playbook) -> None:
    if event.subject not in _subjects(event.kind, playbook):
        raise UnsupportedError("UNKNOWN_SUBJECT", GroundingReason.UNKNOWN_SUBJECT())
    if event.value is not None and event.kind is not SignalKind.INFORM:
        raise UnsupportedError("UNEXPECTED_VALUE", GroundingReason.UNEXPECTED_VALUE())


def _locate(
    message: ParsedMessage,
    claims: list[SpanFinding],
    event: EventCandidate,
    quote: str | None,
    accepted: list[SpanFinding],
) -> SpanFinding:
    """Try each occurrence of the quote, since the same words can be there twice."""
    if quote is None:
        raise UnsupportedError("NO_SUCH_QUOTE", GroundingReason.NO_SUCH_QUOTE())
    quote = quote.strip()
    if not quote or narrow(quote) not in message.narrow:
        raise UnsupportedError("QUOTE_NOT_FOUND", GroundingReason.QUOTE_NOT_FOUND())
    errors = []
    repeats: list[SpanFinding] = []
    for span in islice(_occurrences(message, quote), _MAX_OCCURRENCES):
        try:
            finding = support(message, claims, event, span)
        except UnsupportedError as error:
            errors.append(error)
            continue
        if finding not in accepted:
            return finding
        repeats.append(finding)
    if repeats:
        return repeats[0]
    raise (
        errors[0] if errors else UnsupportedError("QUOTE_CUTS_A_WORD", GroundingReason.QUOTE_CUTS_A_WORD())
    )


def _occurrences(message: ParsedMessage, quote: str) -> Iterator[Span]:
    """A model may straighten curly quotes, or narrow full-width characters."""
    start = message.narrow.find(quote := narrow(quote))
    while start >= 0:
        if not cuts_a_word(message.folded, (start, start + len(quote))):
            yield start, start + len(quote)
        start = message.narrow.find(quote, start + 1)
