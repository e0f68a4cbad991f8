"""Whether a claimed value follows from its quote, and which words of the quote carry it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.core.contracts.menus import picks_in
from turns.core.grounding.errors import UnsupportedError
from turns.core.parsing.example_matches import matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.records import records_in
from turns.core.parsing.slot_values import counts_something, id_spans, is_named, mention_finding, vague_place
from turns.core.picks.findings import cued_picks, description_in, picks_named
from turns.core.playbook.address import find_addresses
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.negation import NEGATION_TERMS, NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.text import fold, inside, overlap, sentences
from turns.core.values.utterances import is_substantial

_OR = pattern(r",? or |/| ?(?:或者?|还是) ?")
_CORRECTED = pattern(
    r"\W*(?:(?:sorry|i meant?|actually|oops|no|wait|make (?:it|that)|不对|错了|改[成为])\W*)+"
)


def supported_value(
    message: ParsedMessage, claims: Sequence[SpanFinding], event: EventCandidate, span: Span
) -> SpanFinding:
    slot, claimed = event.subject or "", _claimed(message, event)
    if message.playbook.slots[slot].type == "records":
        return _supported_records(message, slot, span, claimed)
    doubt = None
    for finding in _values_in(message, slot, span, claimed):
        if isinstance(finding.kind, Doubt):
            doubt = finding.kind
        elif finding.value == claimed:
            _check_not_contradicted(message, claims, finding)
            return finding
    if not doubt and _is_on_offer(message, slot, span, claimed):
        return SpanFinding(SignalKind.INFORM, span, slot, claimed)
    if doubt:
        raise UnsupportedError("UNRESOLVED", GroundingReason.NO_EXACT_VALUE(), doubt)
    raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.VALUE_NOT_IN_QUOTE())


def _supported_records(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> SpanFinding:
    """The claim is the whole list, which must be what the message makes of the list so far."""
    found = records_in(message, slot)
    if found and isinstance(found.kind, Doubt):
        raise UnsupportedError("UNRESOLVED", GroundingReason.NO_EXACT_VALUE(), found.kind)
    if not found or found.value != claimed or not overlap(found.span, span):
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.VALUE_NOT_IN_QUOTE())
    return found


def supported_description(
    message: ParsedMessage, claims: Sequence[SpanFinding], event: EventCandidate, span: Span
) -> SpanFinding:
    """A reader only quotes the words. Code works out what they pick, from the whole message."""
    slot, request = event.subject or "", message.current_request
    values = [each for each in claims if each.kind is SignalKind.INFORM]
    for finding in (*cued_picks(message), *picks_named(message, message.without_contacts)):
        is_about = slot in (finding.subject, *_filling(message, finding.subject or ""))
        if is_about and isinstance(finding.kind, SignalKind):
            return finding
    if slot and request and slot in request.menus:
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.NO_OPTION_NAMED())
    around = [each for each in sentences(message.text) if overlap(each, span)]
    whole = (around[0][0], around[-1][1]) if slot else span
    return SpanFinding(SignalKind.DESCRIBE, whole, None, description_in(message, whole, values))


def worded_values(message: ParsedMessage, claims: Sequence[SpanFinding]) -> list[SpanFinding]:
    """The claimed values that can hold a negation of their own, as "no longer needed" does."""
    worded = message.slots_of_type("choice", "text")
    return [each for each in claims if each.kind is SignalKind.INFORM and each.subject in worded]


def _filling(message: ParsedMessage, slot: str) -> list[str]:
    return [name for name, each in message.playbook.slots.items() if each.fills == slot]


def _is_on_offer(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> bool:
    """An option can be chosen in any words, unless those words name another or deny this one."""
    definition, request = message.playbook.slots[slot], message.current_request
    if definition.type == "choice":
        terms = {term for each in message.vocabulary.slots[slot].options for term in each.terms}
        named = {word.stem for word in message.words_in(span)} & terms - NEGATION_TERMS
        return slot == message.asked_slot and not named - message.vocabulary.id_nouns
    menus = request.menus if request else {}
    offering = (menu for name in (slot, *_filling(message, slot)) for menu in menus.get(name, ()))
    options = [option.id for menu in offering for option in menu.options]
    if definition.type == "pick":
        ids, offered = {str(pick["id"]) for pick in picks_in(claimed)}, set(map(str, options))
    else:
        ids, offered = {str(claimed)}, {str(_parsed(message, slot, each)) for each in options}
    for named_pick in picks_named(message, message.without_contacts) if ids <= offered else ():
        if (named_pick.kind, named_pick.subject) == (SignalKind.INFORM, slot) and named_pick.value != claimed:
            return definition.type == "pick" and any(str(p["id"]) in ids for p in picks_in(named_pick.value))
    return ids <= offered


def _parsed(message: ParsedMessage, slot: str, written: Value) -> Value:
    try:
        return parse_value(message.playbook.slots[slot], written, message.playbook, message.today)
    except BadValue:
        return None


def _claimed(message: ParsedMessage, event: EventCandidate) -> Value:
    slot = message.playbook.slots[event.subject or ""]
    try:
        return parse_value(slot, event.value, message.playbook, message.today)
    except BadValue as error:
        # Only what the customer really wrote is worth asking about again.
        written = isinstance(event.value, str) and event.value.strip() and fold(event.value) in message.folded
        raise UnsupportedError("BAD_VALUE", str(error), error.doubt if written else None) from None


def _check_not_contradicted(
    message: ParsedMessage, claims: Sequence[SpanFinding], value: SpanFinding
) -> None:
    slot, span = value.subject or "", value.span
    kind, vocabulary = message.playbook.slots[slot].type, message.vocabulary
    options = (each for words in vocabulary.slots.values() for each in words.options)
    reasons = [SpanFinding(SignalKind.INFORM, m.span, value=True) for m in matches(message.words, options)]
    # In "don't cancel B123" the id says which request is withdrawn.
    withdrawn = kind == "id" and any(each.kind is SignalKind.WITHDRAW for each in claims)
    if kind != "choice" and not withdrawn and message.is_negated(span, reasons):
        raise UnsupportedError("NEGATED", GroundingReason.VALUE_NEGATED())
    alike = {m.kind for m in message.mentions if overlap(m.span, span) and kind not in ("text", "choice")}
    for other in message.mentions:
        between = (min(span[1], other.span[1]), max(span[0], other.span[0]))
        if (
            other.kind not in alike
            or overlap(other.span, span)
            or fold(other.value) == fold(str(value.value))
        ):
            continue
        if _OR.fullmatch(message.folded, *between):
            raise UnsupportedError("UNRESOLVED", GroundingReason.VALUE_LEFT_OPEN(), Doubt.AMBIGUOUS)
        if other.span > span and _CORRECTED.fullmatch(message.folded, *between):
            raise UnsupportedError("REPLACED", GroundingReason.VALUE_REPLACED())
    if kind == "text" and slot != message.asked_slot:
        _check_unasked_text(message, value)
    named = [name for name in message.slots_of_type("id", "phone") if is_named(message, name, span)]
    if kind in ("id", "phone") and named and slot not in named:
        raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_SLOT())


def _check_unasked_text(message: ParsedMessage, value: SpanFinding) -> None:
    """Any words fit a text slot, and a weak model fills one with whatever is there."""
    said = message.folded[slice(*value.span)].strip()
    slots = message.playbook.slots.values()
    if any(said in fold(word) for slot in slots for word in (slot.label, *slot.words)):
        raise UnsupportedError("WRONG_KIND", GroundingReason.NO_VALUE_GIVEN())
    others = (words for name, words in message.vocabulary.slots.items() if name != value.subject)
    if any(words.cue.search(said, 1) for words in others if not said.isascii()):
        raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_SLOT())


def _values_in(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> Iterator[SpanFinding]:
    """The values of the slot's type that lie entirely inside the quote."""
    definition = message.playbook.slots[slot]
    if definition.type == "choice":
        if claimed in supported_options(message, slot, span):
            yield SpanFinding(SignalKind.INFORM, span, slot, claimed)
    elif definition.type in ("text", "place"):
        yield from _words_in(message, slot, span, str(claimed))
    elif definition.type == "name":
        written = show_value(definition, claimed, message.playbook)
        yield from (replace(each, value=claimed) for each in _words_in(message, slot, span, written))
    elif definition.type == "pick":
        return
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
            if inside(bare, span) and _parsed(message, slot, message.text[slice(*at)]) == claimed:
                yield SpanFinding(SignalKind.INFORM, at, slot, claimed)
    else:
        yield from _mentions_in(message, slot, span)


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
    """The options that the span names by a phrase or by a word of their own, and does not deny."""
    options = message.vocabulary.slots[slot].options
    words = message.words_in(span)
    if named := [m for m in matches(words, options) if not message.is_denied(m.span)]:
        return {each.example.subject for each in named}
    found = set()
    for word in words:
        is_negative = message.is_denied(word[:2]) or "no" in message.before(word.start).split()[-2:]
        backed = {
            each.subject
            for each in options
            if word.stem in each.terms and is_negative == bool(NEGATIVE.search(each.text))
        }
        if len(backed) == 1 and word.stem not in NEGATION_TERMS | message.vocabulary.id_nouns:
            found |= backed
    return found if len(found) == 1 else set()
