"""Whether a claimed value follows from its quote, and which words of the quote carry it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.grounding.errors import UnsupportedError
from turns.core.grounding.options import is_chosen, is_on_offer, parsed
from turns.core.grounding.slot_fit import check_slot_fit
from turns.core.parsing.example_matches import matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.records import records_in
from turns.core.parsing.slot_values import counts_something, id_spans, mention_finding, vague_place
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.address import find_addresses
from turns.core.values.negation import CORRECTION
from turns.core.values.places import US_STATES
from turns.core.values.scan import pattern
from turns.core.values.text import fold, inside, overlap
from turns.core.values.utterances import is_substantial
from turns.core.values.withdrawal_words import CALLS_OFF_BEFORE, is_unwanted

_OR = pattern(r",? or |/| ?(?:或者?|还是) ?")
_CORRECTED = pattern(rf"\W*(?:(?:{CORRECTION})\W*)+")
_REFERS_BACK = pattern(
    r"\b(?:same|that|this|th[eo]se|it|them|we|earlier|above|whole)\b|^the \w+$|[这那同][个一]|刚才|上面"
)
_SOMETHING_ELSE = pattern(r"\b(?:other|another|different|next|second|not)\b|\d|另|别的|其他|不是")
_PIECE = pattern(r"[^\s,.#]+")
_INSIDE_A_WORD = pattern(
    r"(?<=[a-z0-9])(?=[a-z0-9])|(?<=\d)(?=\.\d|,\d{3}\b)|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}\b)|(?<=n)(?='t)"
)


def supported_value(
    message: ParsedMessage, claims: Sequence[SpanFinding], event: EventCandidate, span: Span
) -> SpanFinding:
    slot, claimed = event.subject or "", _claimed(message, event)
    if message.playbook.slots[slot].type == "records":
        return _supported_records(message, slot, span, claimed)
    doubt = None
    for finding in _values_in(message, claims, slot, span, claimed):
        if isinstance(finding.kind, Doubt):
            doubt = finding.kind
        elif finding.value == claimed or message.playbook.slots[slot].type == "address":
            _check_not_contradicted(message, claims, finding)
            check_slot_fit(message, claims, finding)
            return finding
    if doubt:
        raise UnsupportedError("UNRESOLVED", GroundingReason.NO_EXACT_VALUE(), doubt)
    recent = message.known(slot) or message.state.recent.get(slot, UNKNOWN_SLOT).value
    is_recalled = slot in message.slots_of_type("id") and claimed == recent and refers_back(message, span)
    if is_recalled or is_on_offer(message, slot, span, claimed):
        return SpanFinding(SignalKind.INFORM, span, slot, claimed)
    raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.VALUE_NOT_IN_QUOTE())


def _supported_records(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> SpanFinding:
    """The claim is the whole list, which must be what the message makes of the list so far."""
    found = records_in(message, slot)
    if found and isinstance(found.kind, Doubt):
        raise UnsupportedError("UNRESOLVED", GroundingReason.NO_EXACT_VALUE(), found.kind)
    if not found or found.value != claimed or not overlap(found.span, span):
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.VALUE_NOT_IN_QUOTE())
    return found


def refers_back(message: ParsedMessage, span: Span) -> bool:
    """Whether the words point to something already given, as "the order we just changed" does."""
    said = message.folded[slice(*span)]
    return bool(_REFERS_BACK.search(said)) and not (_SOMETHING_ELSE.search(said) or message.is_negated(span))


def worded_values(message: ParsedMessage, claims: Sequence[SpanFinding]) -> list[SpanFinding]:
    """The claimed values that can hold a negation of their own, as "no longer needed" does."""
    worded = message.slots_of_type("choice", "text")
    return [each for each in claims if each.kind is SignalKind.INFORM and each.subject in worded]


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
    # In "don't cancel B123" the id says which request is withdrawn, as the amount does in "forget the $10".
    before, after = message.before(span[0]), message.after(span[1])
    is_called_off = kind == "money" and (CALLS_OFF_BEFORE.search(before) or is_unwanted(before, after))
    withdrawn = (kind == "id" or is_called_off) and any(each.kind is SignalKind.WITHDRAW for each in claims)
    if kind != "choice" and not withdrawn and message.is_negated(span, reasons):
        raise UnsupportedError("NEGATED", GroundingReason.VALUE_NEGATED())
    if kind not in ("text", "choice") and message.may_be_excepted(span):
        raise UnsupportedError("UNRESOLVED", GroundingReason.VALUE_LEFT_OPEN(), Doubt.AMBIGUOUS)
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


def _values_in(
    message: ParsedMessage, claims: Sequence[SpanFinding], slot: str, span: Span, claimed: Value
) -> Iterator[SpanFinding]:
    """The values of the slot's type that lie entirely inside the quote."""
    definition, whole = message.playbook.slots[slot], SpanFinding(SignalKind.INFORM, span, slot, claimed)
    if definition.type == "choice":
        yield from [whole] if is_chosen(message, claims, whole) else []
    elif definition.type in ("text", "place"):
        yield from _words_in(message, slot, span, str(claimed))
    elif definition.type == "name":
        written = show_value(definition, claimed, message.playbook)
        yield from (replace(each, value=claimed) for each in _words_in(message, slot, span, written))
        if all(any(_words_in(message, slot, span, word)) for word in written.split()):
            yield whole  # "Kovacs, Mei"
    elif definition.type == "address":
        yield from _addresses_in(message, whole)
    elif definition.type == "id":
        for at in id_spans(message, definition):
            bare = (at[0] + len(definition.prefix), at[1])
            if inside(bare, span) and parsed(message, slot, message.text[slice(*at)]) == claimed:
                yield SpanFinding(SignalKind.INFORM, at, slot, claimed)
    else:
        yield from _mentions_in(message, slot, span)


def _addresses_in(message: ParsedMessage, claim: SpanFinding) -> Iterator[SpanFinding]:
    """A reader may tidy an address. The customer's own spelling is kept wherever code can read it."""
    assert isinstance(claim.value, dict)
    fields = {name: fold(str(value)) for name, value in claim.value.items()}
    own = {*_PIECE.findall(" ".join(fields[name] for name in ("address1", "address2", "city", "zip")))}
    found = [each for each in find_addresses(message.narrow) if overlap(each[0], claim.span)]
    for at, address in found:
        if inside(at, claim.span) and _digits(address.values()) == _digits(fields.values()):
            yield replace(claim, span=at, value={**address})
    said = message.folded[slice(*claim.span)]
    pieces, state = {*_PIECE.findall(said)}, US_STATES.get(fields["state"].upper(), fields["state"])
    has_state = fields["state"] in pieces or fold(state) in said
    if not found and has_state and {each for each in pieces if each.isdigit()} <= own <= pieces:
        yield claim


def _digits(parts: Iterable[str]) -> str:
    return "".join(filter(str.isdigit, "".join(parts)))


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


def cuts_a_word(folded: str, span: Span) -> bool:
    return any(_INSIDE_A_WORD.match(folded, edge) for edge in span)
