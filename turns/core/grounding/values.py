"""Whether a claimed value follows from its quote, and which words of the quote carry it."""

from collections.abc import Iterator
from dataclasses import replace

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.core.grounding.baseline import Baseline
from turns.core.grounding.errors import UnsupportedError
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage, Word
from turns.core.parsing.slot_values import counts_something, id_spans, mention_finding, vague_place
from turns.core.picks.findings import description_in, pick_in
from turns.core.playbook.address import find_addresses
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.negation import NEGATION_TERMS, NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.text import fold, inside, overlap, sentences
from turns.core.values.utterances import is_substantial


def supported_value(
    message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span
) -> SpanFinding:
    slot = event.subject or ""
    read = [each for each in baseline.findings if each.subject == slot and overlap(each.span, span)]
    claimed = _claimed(message, event)
    for finding in read:
        if finding.kind is SignalKind.INFORM and finding.value == claimed and inside(finding.span, span):
            return finding
    for finding in read:
        if isinstance(finding.kind, Doubt) and finding.kind is not Doubt.INVALID:
            raise UnsupportedError("UNRESOLVED", GroundingReason.VALUE_LEFT_OPEN(), finding.kind)
    for finding in _values_in(message, slot, span, claimed):
        if isinstance(finding.kind, Doubt):
            raise UnsupportedError("UNRESOLVED", GroundingReason.NO_EXACT_VALUE(), finding.kind)
        if finding.value == claimed:
            _check_not_contradicted(message, baseline, finding)
            return finding
    raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.VALUE_NOT_IN_QUOTE())


def supported_description(
    message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span
) -> SpanFinding:
    """A reader only quotes the words. Code works out what they pick, from their whole sentence."""
    for finding in baseline.found(SignalKind.DESCRIBE):
        if finding.subject == event.subject and overlap(finding.span, span):
            return finding
    slot, request = event.subject or "", message.current_request
    read = any(overlap(each.span, span) for each in baseline.found(SignalKind.INFORM, SignalKind.DESCRIBE))
    if not slot or read or message.in_question(span[0]):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.OTHER_MEANING())
    around = [each for each in sentences(message.text) if overlap(each, span)]
    whole = (around[0][0], around[-1][1])
    if request is None or slot not in request.menus:
        return SpanFinding(
            SignalKind.DESCRIBE,
            whole,
            None,
            description_in(message, whole, baseline.found(SignalKind.INFORM)),
        )
    picked = pick_in(message, slot, " " * whole[0] + message.folded[slice(*whole)])
    if picked is None or isinstance(picked.kind, Doubt):
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.NO_OPTION_NAMED())
    return picked


def _claimed(message: ParsedMessage, event: EventCandidate) -> Value:
    slot = message.playbook.slots[event.subject or ""]
    try:
        return parse_value(slot, event.value, message.playbook, message.today)
    except BadValue as error:
        # Only what the customer really wrote is worth asking about again.
        written = isinstance(event.value, str) and event.value.strip() and fold(event.value) in message.folded
        raise UnsupportedError("BAD_VALUE", str(error), error.doubt if written else None) from None


def _check_not_contradicted(message: ParsedMessage, baseline: Baseline, finding: SpanFinding) -> None:
    if message.is_negated(finding.span, baseline.findings):
        raise UnsupportedError("NEGATED", GroundingReason.VALUE_NEGATED())
    kind = message.playbook.slots[finding.subject or ""].type
    if kind == "text" and finding.subject != message.asked_slot:
        _check_unasked_text(message, baseline, finding)
    for other in baseline.findings:
        if other.subject == finding.subject and other.kind is SignalKind.INFORM:
            if (
                other.value != finding.value
                and kind not in ("text", "place")
                and baseline.found(SignalKind.AMEND)
            ):
                raise UnsupportedError("REPLACED", GroundingReason.VALUE_REPLACED())
        elif other.kind in _NO_VALUES and inside(finding.span, other.span) and _differs(message, other, kind):
            raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_MEANING())


def _check_unasked_text(message: ParsedMessage, baseline: Baseline, finding: SpanFinding) -> None:
    """Any words fit a text slot, and a weak model fills one with whatever is there."""
    said = message.folded[slice(*finding.span)].strip()
    slots = message.playbook.slots.values()
    if any(said in fold(word) for slot in slots for word in (slot.label, *slot.words)):
        raise UnsupportedError("WRONG_KIND", GroundingReason.NO_VALUE_GIVEN())
    others = (each for each in baseline.findings if each.subject != finding.subject)
    if any(each.kind is SignalKind.INFORM and overlap(each.span, finding.span) for each in others):
        raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_SLOT())


_NO_VALUES = (
    SignalKind.INFORM,
    SignalKind.DECLINE,
    SignalKind.REFUSE,
    SignalKind.WITHDRAW,
    SignalKind.PERSON,
)


def _differs(message: ParsedMessage, other: SpanFinding, kind: str) -> bool:
    if other.kind is not SignalKind.INFORM:
        return True
    return message.playbook.slots[other.subject or ""].type not in (kind, "text")


def _values_in(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> Iterator[SpanFinding]:
    """The values of the slot's type that lie entirely inside the quote."""
    definition = message.playbook.slots[slot]
    if definition.type == "choice":
        if supported_options(message, slot, span) == {claimed}:
            yield SpanFinding(SignalKind.INFORM, span, slot, claimed)
    elif definition.type in ("text", "place"):
        yield from _words_in(message, slot, span, str(claimed))
    elif definition.type == "name":
        written = show_value(definition, claimed, message.playbook)
        yield from (replace(each, value=claimed) for each in _words_in(message, slot, span, written))
    elif definition.type == "pick":
        return  # only what the baseline has there
    elif definition.type == "address":
        found = find_addresses(message.narrow)
        yield from (
            SpanFinding(SignalKind.INFORM, at, slot, claimed)
            for at, address in found
            if inside(at, span) and fold(str(address)) == fold(str(claimed))
        )
    elif definition.type == "id":
        for at in id_spans(message, definition):
            bare = (at[0] + len(definition.prefix), at[1])
            if (
                inside(bare, span)
                and _claimed(message, _inform_event(slot, message.text[slice(*at)])) == claimed
            ):
                yield SpanFinding(SignalKind.INFORM, at, slot, claimed)
    else:
        yield from _mentions_in(message, slot, span)


def _inform_event(slot: str, written: str) -> EventCandidate:
    return EventCandidate(kind=SignalKind.INFORM, quote="", subject=slot, value=written)


def _mentions_in(message: ParsedMessage, slot: str, span: Span) -> Iterator[SpanFinding]:
    kind = message.playbook.slots[slot].type
    found = [
        mention_finding(message, slot, mention)
        for mention in message.mentions
        if overlap(mention.span, span)
        and (
            mention.kind == kind
            or ((kind, mention.kind) == ("money", "number") and not counts_something(message, mention))
        )
    ]
    yield from sorted(found, key=lambda finding: isinstance(finding.kind, Doubt))


def _words_in(message: ParsedMessage, slot: str, span: Span, claimed: str) -> Iterator[SpanFinding]:
    start = message.folded.find(fold(claimed), *span)
    at = (start, start + len(claimed))
    if start < 0 or cuts_a_word(message.folded, at) or not is_substantial(fold(claimed)):
        return
    if message.playbook.slots[slot].type == "place" and vague_place(message, at):
        yield SpanFinding(Doubt.AMBIGUOUS, at, slot)
    else:
        yield SpanFinding(SignalKind.INFORM, at, slot, claimed)


_INSIDE_A_WORD = pattern(
    r"(?<=[a-z0-9])(?=[a-z0-9])|(?<=\d)(?=\.\d|,\d{3}\b)|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}\b)|(?<=n)(?='t)"
)


def cuts_a_word(folded: str, span: Span) -> bool:
    return any(_INSIDE_A_WORD.match(folded, edge) for edge in span)


def supported_options(message: ParsedMessage, slot: str, span: Span) -> set[str]:
    """The options that share a distinctive word with the span, with the same negation."""
    vocabulary = message.vocabulary
    options = vocabulary.slots[slot].options
    ignored = NEGATION_TERMS | vocabulary.id_nouns

    def supports(word: Word, option: str) -> bool:
        lead = bool(NEGATIVE.search(message.before(word.start)[-24:]))
        return word.stem not in ignored and any(
            word.stem in each.terms and lead == bool(NEGATIVE.search(each.text))
            for each in options
            if each.subject == option
        )

    keys = message.playbook.slots[slot].options
    backing = ({key for key in keys if supports(word, key)} for word in message.words_in(span))
    return {key for backed in backing if len(backed) == 1 for key in backed}
