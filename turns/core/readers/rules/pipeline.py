"""Run the rules in order, and turn their findings into proposals."""

from hashlib import sha256

from turns.core.contracts.extraction import (
    Classification,
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    SignalKind,
    TopicScore,
    Unresolved,
)
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.learned.shipped import weights
from turns.core.readers.rules.choices import read_asked_choice, read_choices
from turns.core.readers.rules.conflicting_values import resolve_conflicting_values
from turns.core.readers.rules.free_text import read_failed_answer, read_free_text
from turns.core.readers.rules.full_names import read_full_names
from turns.core.readers.rules.picks import read_early_description, read_picks
from turns.core.readers.rules.places import read_places
from turns.core.readers.rules.records import read_records
from turns.core.readers.rules.refusals import read_declines, read_permissions
from turns.core.readers.rules.remarks import read_change_of_mind, read_qualifiers, read_remarks, read_thanks
from turns.core.readers.rules.requests import read_requests
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.shorthand import read_shorthand
from turns.core.readers.rules.topics import read_questions
from turns.core.readers.rules.typed_values import read_contacts, read_typed_values
from turns.core.readers.rules.yes_no import read_consent, read_yes_or_no
from turns.core.values.scan import TAKEN
from turns.core.values.utterances import is_yes_or_no

# The most certain rules go first, so that the "cancel" in an e-mail address is never a request.
_RULES = (
    read_consent,
    read_contacts,
    read_records,
    read_picks,
    read_full_names,
    read_typed_values,
    read_permissions,
    read_asked_choice,
    read_remarks,
    read_questions,
    read_places,
    read_choices,
    read_declines,
    read_free_text,
    read_requests,
    resolve_conflicting_values,
    read_change_of_mind,
    read_shorthand,
    read_qualifiers,
    read_yes_or_no,
    read_thanks,
    read_failed_answer,
    read_early_description,
)
_ANSWERS = (SignalKind.AFFIRM, SignalKind.DENY, SignalKind.GRANT, SignalKind.REFUSE, SignalKind.DECLINE)


def run_rules(message: MessageScan) -> MessageScan:
    for rule in _RULES:
        rule(message)
    message.findings = _without_repeats(message)
    return message


def proposals_in(message: MessageScan) -> Extraction:
    quotes, unresolved = [], []
    events: list[EventCandidate] = []
    for finding in message.findings:
        quote = message.text[slice(*finding.span)]
        if isinstance(finding.kind, Doubt):
            unresolved.append(Unresolved(doubt=finding.kind, subject=finding.subject, quote=quote))
        else:
            name = f"q{len(events) + 1}"
            quotes.append(QuoteCandidate(id=name, text=quote))
            value = finding.value if finding.kind is SignalKind.INFORM else None
            events.append(EventCandidate(kind=finding.kind, quote=name, subject=finding.subject, value=value))
    return Extraction(
        quotes=tuple(quotes),
        events=tuple(events),
        unresolved=tuple(unresolved),
        candidates=tuple(message.candidates),
        method="classifier",
        classification=_classification(message),
    )


def _classification(message: MessageScan) -> Classification:
    classifier = message.classifier
    scores = sorted(((s, topic) for each in message.scored.values() for topic, s in each.items()))
    best = sorted({topic: score for score, topic in scores if score}.items(), key=lambda each: -each[1])
    digests = classifier.digest + "".join(weights(name).digest for name in ("acts", "stances", "slots"))
    return Classification(
        version=sha256(digests.encode()).hexdigest()[:8],
        encoder=classifier.encoder.name if classifier.encoder else None,
        threshold=classifier.threshold,
        topics=tuple(TopicScore(kind=topic.kind, name=topic.name, score=score) for topic, score in best[:3]),
        acts=message.labels,
    )


def is_exact_answer(message: MessageScan) -> bool:
    """Whether the message is exactly the value or the yes or no just asked for, so no model is needed."""
    if not message.text.strip():
        return True  # all of it was quoted or automatic
    if message.state.asked is None or len(message.findings) != 1:
        return False
    finding = message.findings[0]
    if finding.kind in _ANSWERS:
        return is_yes_or_no(message.folded)
    if finding.kind is not SignalKind.INFORM or finding.subject != message.asked_slot:
        return False
    # Any words can pass for free text, and a model may well see more in them.
    free_text = message.playbook.slots[finding.subject or ""].type == "text"
    return not free_text and not message.rest.replace(TAKEN, "").strip(" \t\r\n.,!。")


def _without_repeats(message: MessageScan) -> list[SpanFinding]:
    """Drop repeated findings, unless another task or another id came between."""
    kept: list[SpanFinding] = []
    seen: set[tuple[object, ...]] = set()
    latest: dict[SignalKind | Doubt, tuple[object, ...]] = {}
    for finding in sorted(message.findings, key=lambda each: each.span[0]):
        key = (finding.kind, finding.subject, str(finding.value))
        is_id = finding.kind is SignalKind.INFORM and message.vocabulary.slots[finding.subject or ""].id_noun
        if is_id or finding.kind is SignalKind.START:
            if latest.get(finding.kind, key) != key:
                seen.clear()
            latest[finding.kind] = key
        if key not in seen:
            seen.add(key)
            kept.append(finding)
    return kept
