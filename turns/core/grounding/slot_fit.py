"""Whether a value that stands in the message is given for the claimed slot.

A weak model puts a true value in the wrong slot, and fills a text slot with whatever words are there.
"""

from collections.abc import Sequence

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.grounding.errors import UnsupportedError
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import id_spans, is_loose, is_named
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.places import CHINESE_PLACES, ENGLISH_PLACES
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import fold, overlap

_ASKS_ABOUT = pattern(r"(?:(?:and|also|but|so) )?(?:is|are|was|does|did)\b(?! there| it possible)")
# Words that make the next noun something asked about, or a part of something else.
_OPEN = r"\b(?:what|which|any|other|their|its) |什么|啥|多少|[这那哪几][个家些]|其[他它]|(?<![我们])的"
_INDEFINITE = r"\b(?:an?|some|the|my|this|that) (?=[a-z])|[一几有找][个家些]"
_ASKED_ABOUT = pattern(r"是?多少|是(?:什么|啥|几)")
_ADDRESSES_US = pattern(
    r"\b(?:please|you|i(?:'d| would)? (?:want|need|like))\b|[帮给]我|我想|请|麻烦|[你您它]|谢"
)
_NAME_GOES_ON = pattern(r"(?<=[a-z]) [A-Z][a-z]")
_SENTENCE = pattern(r"\b(?:i|we|me|it|that|is|are|will|would)\b|[我想吧呀呢吗]|了$|不错|推荐")
_PLACES = ENGLISH_PLACES | CHINESE_PLACES
_FIGURES = ("date", "time", "money", "phone", "email")
_SHORTEST_UNINTRODUCED = 3  # a word of two Chinese characters is nearly always a common noun


def check_slot_fit(message: ParsedMessage, claims: Sequence[SpanFinding], value: SpanFinding) -> None:
    slot, span = value.subject or "", value.span
    definition = message.playbook.slots[slot]
    kinds = ("id", "phone") if definition.type in ("id", "phone") else (definition.type,)
    options = {name: message.playbook.slots[name].options for name in message.slots_of_type(*kinds)}
    fitting = [name for name, keys in options.items() if not keys or str(value.value) in keys]
    named = [name for name in fitting if _points_to(message, name, span)]
    is_introduced = slot in named or slot == message.asked_slot
    is_name = message.vocabulary.slots[slot].is_proper_name
    if (named and slot not in named) or (not is_introduced and _is_claimed_twice(message, claims, value)):
        raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_SLOT())
    if definition.type in ("text", "place") and is_name and _is_cut(message, span):
        raise UnsupportedError("VALUE_NOT_IN_QUOTE", GroundingReason.QUOTE_CUTS_A_WORD())
    if definition.type == "text" and slot != message.asked_slot:
        said, slots = message.folded[slice(*span)], message.playbook.slots.values()
        if any(said in fold(word) for each in slots for word in (each.label, *each.words)):
            raise UnsupportedError("WRONG_KIND", GroundingReason.NO_VALUE_GIVEN())
        if not is_introduced and _holds_another_value(message, slot, span):
            raise UnsupportedError("WRONG_KIND", GroundingReason.OTHER_SLOT())
    if not is_introduced and _is_no_value(message, definition.type, span, is_name):
        raise UnsupportedError("WRONG_KIND", GroundingReason.NO_VALUE_GIVEN())


def _points_to(message: ParsedMessage, slot: str, span: Span) -> bool:
    """By its name or a cue before the value, or by what a number counts."""
    units = (m.unit for m in message.mentions if m.span == span and m.kind == "number" and m.unit)
    counted = {term for unit in units for term in terms_of(unit)}
    return bool(counted & message.vocabulary.slots[slot].terms) or is_named(message, slot, span)


def _is_claimed_twice(message: ParsedMessage, claims: Sequence[SpanFinding], value: SpanFinding) -> bool:
    rivals = {*message.slots_of_type(message.playbook.slots[value.subject or ""].type)} - {value.subject}
    said = (message.folded[slice(*value.span)], fold(str(value.value)))
    return any(
        each.kind is SignalKind.INFORM and fold(str(each.value)) in said and overlap(each.span, value.span)
        for each in claims
        if each.subject in rivals and message.folded.count(said[0]) == 1
    )


def _is_cut(message: ParsedMessage, span: Span) -> bool:
    """As "Oak" is in "Oak Park"."""
    is_value_next = any(each.span[0] == span[1] + 1 for each in message.mentions)
    return bool(_NAME_GOES_ON.match(message.narrow, span[1])) and not is_value_next


def _holds_another_value(message: ParsedMessage, slot: str, span: Span) -> bool:
    said, slots = message.text[slice(*span)], message.playbook.slots
    others = [m.span for m in message.mentions if m.kind in _FIGURES and message.slots_of_type(m.kind)]
    for name, other in slots.items():
        others += id_spans(message, other) if other.type == "id" and not is_loose(other) else ()
        is_named_inside = other.label in said or message.vocabulary.slots[name].cue.search(said, 1)
        if is_named_inside and name != slot and not said.isascii():
            return True
    is_place = message.slots_of_type("place") and said.title().partition(",")[0] in _PLACES
    return bool(is_place) or any(overlap(span, each) for each in others)


def _is_no_value(message: ParsedMessage, kind: str, span: Span, is_name: bool) -> bool:
    """Whether words that nothing introduces only ask about a thing, or name a kind of thing."""
    if kind in ("choice", "text") and _ASKS_ABOUT.match(message.folded, message.clause(span[0])[0]):
        return True
    said = message.folded[slice(*span)]
    if kind not in ("text", "place") or (kind == "place" and not said.isascii()):
        return False
    start = max(message.clause(span[0])[0], span[0] - 6)
    leads = pattern(f"{_OPEN}|{_INDEFINITE}" if is_name else _OPEN).finditer(message.narrow, start, span[1])
    return (
        (len(said) < _SHORTEST_UNINTRODUCED and not said.isascii())
        or any(lead.start() <= span[0] <= lead.end() for lead in leads)
        or (is_name and bool(_SENTENCE.search(said)))
        or all(word in EVERYDAY_WORDS for word in said.split())
        or bool(_ADDRESSES_US.search(said) or _ASKED_ABOUT.match(message.folded, span[1]))
    )
