"""Whether a claimed value follows from its quote, and which words of the quote carry it."""

from collections.abc import Iterator
from dataclasses import replace

from turns.contracts.base import Span, Value
from turns.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.language.text import fold, sentences
from turns.playbook.address import find_addresses
from turns.playbook.slot_values import BadValue, parse_value, show_value
from turns.understanding.choices import supported_options
from turns.understanding.free_text import is_substantial
from turns.understanding.message import Finding, Message, inside, overlap
from turns.understanding.negation import negated
from turns.understanding.picks import early_words, pick_in
from turns.understanding.places import vague_place
from turns.understanding.typed_values import counts_something, id_spans, value_of
from turns.understanding.unsupported import UnsupportedError
from turns.understanding.vocabulary import pattern


def supported_value(message: Message, event: EventCandidate, span: Span) -> Finding:
    slot = event.subject or ""
    read = [each for each in message.findings if each.subject == slot and overlap(each.span, span)]
    claimed = _claimed(message, event)
    for finding in read:
        if finding.kind is SignalKind.INFORM and finding.value == claimed and inside(finding.span, span):
            return finding
    for finding in read:
        if isinstance(finding.kind, Doubt) and finding.kind is not Doubt.INVALID:
            raise UnsupportedError("UNRESOLVED", "The message leaves this value open.", finding.kind)
    for finding in _values_in(message, slot, span, claimed):
        if isinstance(finding.kind, Doubt):
            raise UnsupportedError("UNRESOLVED", "The quote gives no one exact value.", finding.kind)
        if finding.value == claimed:
            _check_stands(message, finding)
            return finding
    raise UnsupportedError("VALUE_NOT_IN_QUOTE", "The value does not follow from the quote.")


def supported_description(message: Message, event: EventCandidate, span: Span) -> Finding:
    """An extractor only points at words. Code works out what they pick, from their whole sentence."""
    for finding in message.found(SignalKind.DESCRIBE):
        if finding.subject == event.subject and overlap(finding.span, span):
            return finding
    slot, request = event.subject or "", message.in_hand
    read = any(overlap(each.span, span) for each in message.found(SignalKind.INFORM, SignalKind.DESCRIBE))
    if not slot or read or message.in_question(span[0]):
        raise UnsupportedError("NOT_IN_QUOTE", "These words mean something else in the message.")
    around = [each for each in sentences(message.text) if overlap(each, span)]
    whole = (around[0][0], around[-1][1])
    if request is None or slot not in request.menus:
        return Finding(SignalKind.DESCRIBE, whole, None, early_words(message, whole))
    picked = pick_in(message, slot, " " * whole[0] + message.folded[slice(*whole)])
    if picked is None or isinstance(picked.kind, Doubt):
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", "The quote names none of the options.")
    return picked


def _claimed(message: Message, event: EventCandidate) -> Value:
    slot = message.playbook.slots[event.subject or ""]
    try:
        return parse_value(slot, event.value, message.playbook, message.today)
    except BadValue as error:
        # Only what the customer really wrote is worth asking about again.
        written = isinstance(event.value, str) and event.value.strip() and fold(event.value) in message.folded
        raise UnsupportedError("BAD_VALUE", str(error), error.doubt if written else None) from None


def _check_stands(message: Message, finding: Finding) -> None:
    if negated(message, finding.span):
        raise UnsupportedError("NEGATED", "The message takes this value back.")
    kind = message.playbook.slots[finding.subject or ""].type
    if kind == "text" and finding.subject != message.asked_slot:
        _check_unasked_text(message, finding)
    for other in message.findings:
        if other.subject == finding.subject and other.kind is SignalKind.INFORM:
            if (
                other.value != finding.value
                and kind not in ("text", "place")
                and message.found(SignalKind.AMEND)
            ):
                raise UnsupportedError("REPLACED", "The message gives another value in place of this one.")
        elif other.kind in _NO_VALUES and inside(finding.span, other.span) and _differs(message, other, kind):
            raise UnsupportedError("WRONG_KIND", "These words mean something else in the message.")


def _check_unasked_text(message: Message, finding: Finding) -> None:
    """Any words fit a text slot, and a weak model fills one with whatever is there."""
    said = message.folded[slice(*finding.span)].strip()
    slots = message.playbook.slots.values()
    if any(said in fold(word) for slot in slots for word in (slot.label, *slot.words)):
        raise UnsupportedError("WRONG_KIND", "These words name what is wanted, and give no value for it.")
    others = (each for each in message.findings if each.subject != finding.subject)
    if any(each.kind is SignalKind.INFORM and overlap(each.span, finding.span) for each in others):
        raise UnsupportedError("WRONG_KIND", "These words hold the value of another slot.")


_NO_VALUES = (
    SignalKind.INFORM,
    SignalKind.DECLINE,
    SignalKind.REFUSE,
    SignalKind.WITHDRAW,
    SignalKind.PERSON,
)


def _differs(message: Message, other: Finding, kind: str) -> bool:
    if other.kind is not SignalKind.INFORM:
        return True
    return message.playbook.slots[other.subject or ""].type not in (kind, "text")


def _values_in(message: Message, slot: str, span: Span, claimed: Value) -> Iterator[Finding]:
    """The values of the slot's type that stand whole inside the quote."""
    definition = message.playbook.slots[slot]
    if definition.type == "choice":
        if supported_options(message, slot, span) == {claimed}:
            yield Finding(SignalKind.INFORM, span, slot, claimed)
    elif definition.type in ("text", "place"):
        yield from _words_in(message, slot, span, str(claimed))
    elif definition.type == "name":
        written = show_value(definition, claimed, message.playbook)
        yield from (replace(each, value=claimed) for each in _words_in(message, slot, span, written))
    elif definition.type == "pick":
        return  # only what the rules read there
    elif definition.type == "address":
        found = find_addresses(message.narrow)
        yield from (
            Finding(SignalKind.INFORM, at, slot, claimed)
            for at, address in found
            if inside(at, span) and fold(str(address)) == fold(str(claimed))
        )
    elif definition.type == "id":
        for at in id_spans(message, definition):
            bare = (at[0] + len(definition.prefix), at[1])
            if (
                inside(bare, span)
                and _claimed(message, _informing(slot, message.text[slice(*at)])) == claimed
            ):
                yield Finding(SignalKind.INFORM, at, slot, claimed)
    else:
        yield from _mentions_in(message, slot, span)


def _informing(slot: str, written: str) -> EventCandidate:
    return EventCandidate(kind=SignalKind.INFORM, quote="", subject=slot, value=written)


def _mentions_in(message: Message, slot: str, span: Span) -> Iterator[Finding]:
    kind = message.playbook.slots[slot].type
    found = [
        value_of(message, slot, mention)
        for mention in message.mentions
        if overlap(mention.span, span)
        and (
            mention.kind == kind
            or ((kind, mention.kind) == ("money", "number") and not counts_something(message, mention))
        )
    ]
    yield from sorted(found, key=lambda finding: isinstance(finding.kind, Doubt))


def _words_in(message: Message, slot: str, span: Span, claimed: str) -> Iterator[Finding]:
    start = message.folded.find(fold(claimed), *span)
    at = (start, start + len(claimed))
    if start < 0 or cuts_a_word(message.folded, at) or not is_substantial(fold(claimed)):
        return
    if message.playbook.slots[slot].type == "place" and vague_place(message, at):
        yield Finding(Doubt.AMBIGUOUS, at, slot)
    else:
        yield Finding(SignalKind.INFORM, at, slot, claimed)


_SEAM = pattern(
    r"(?<=[a-z0-9])(?=[a-z0-9])|(?<=\d)(?=\.\d|,\d{3}\b)|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}\b)|(?<=n)(?='t)"
)


def cuts_a_word(folded: str, span: Span) -> bool:
    return any(_SEAM.match(folded, edge) for edge in span)
