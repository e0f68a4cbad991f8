"""Parse a slot's value from a span of the message, given the words around it."""

import re
from collections.abc import Collection, Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.example_matches import Match
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.playbook.slot_values import BadValue, id_pattern, mention_value
from turns.core.playbook.slots import Slot
from turns.core.values.lazy_pattern import LazyPattern
from turns.core.values.negation import CHANGE_TO
from turns.core.values.scan import Mention, pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import HAN, overlap

_JOINED_BEFORE = pattern(r"(?:[a-z0-9_@]|[a-z0-9][.-]|\d,(?=\d{3}))$")
_JOINED_AFTER = pattern(r"[a-z0-9_@]|[-][a-z0-9]|\.\d")
_SPLIT_CODE = pattern(r"(?<![a-z0-9'])[a-z]{1,4}[ -]\d{3,20}(?![a-z0-9])")
_BOUND = pattern(
    r"\b(?:more than|less than|over|under|at least|at most|up to|between|half of|percent of|% of) $"
    r"|(?:至少|最多|超过|不到|低于|高于)$"
)
_BOUND_AFTER = pattern(r" or (?:more|less)\b| ?(?:以上|以下|以内)| ?(?:-|–|~|到|至) ?[$¥]?\d")
_SUM_BEFORE = pattern(r"\d ?[*×^+] ?$")
_SUM_AFTER = pattern(r" ?[*×^+] ?[$¥]?\d")
_RANGE_END = pattern(r"\d ?(?:-|–|~|到|至) ?$")
_BEFORE_A_STRESSED_WORD = pattern(r"(?:\b(?:this is|am|are|i|a|my|so|very|really)|'m) $")
_PLAIN_WORDS = ("example", "Example1")
_NOT_THE_PLACE = pattern(
    r" (?:branch|office|subsidiary|division)\b"
    r"|的?(?:分公司|分部|分店|分行|子公司|办事处|总部|附近|周边|一带|旁边)"
)
VAGUE_PLACE = pattern(
    r"外地|国内|国外|本地|南方|北方|全国|总部|分公司|附近|老家"
    r"|\b(?:nearby|abroad|downtown|head office|branch)\b"
)
# What may stand between a slot's name and its value.
_LINK = pattern(
    r"(?:[ :=#,-]|'s|\b(?:is|was|be|of|on|at|to|for|the|it|should|will|would|as|number|id|date|time|around"
    r"|about)\b|一?下|关于"
    rf"|号码?|[是为在就都也吧的]|{CHANGE_TO}|应该|[和跟与、](?:[{HAN}]{{2,3}})(?=都)){{0,12}}"
)
_NOT_UNIT_WORDS = "since cause might maybe thank thx pls plz sounds seems sorry actually exactly"
_NOT_UNITS = frozenset(map(stem, _NOT_UNIT_WORDS.split()))


def mention_finding(message: ParsedMessage, slot: str, mention: Mention) -> SpanFinding:
    """What a mention would give the slot: a value, or the doubt about it."""
    before, after = message.before(mention.span[0]), message.after(mention.span[1])
    of_money = message.playbook.slots[slot].type == "money"
    if of_money and (_BOUND.search(before) or _RANGE_END.search(before) or _BOUND_AFTER.match(after)):
        return SpanFinding(Doubt.VAGUE, mention.span, slot)
    if of_money and message.folded[mention.span[1] - 1].isdigit() and _JOINED_AFTER.match(after):
        return SpanFinding(Doubt.INVALID, mention.span, slot)  # "$2OO" is not $2
    if of_money and (_SUM_BEFORE.search(before) or _SUM_AFTER.match(after)):
        return SpanFinding(Doubt.VAGUE, mention.span, slot)  # nor is "2*20"
    try:
        value = mention_value(
            message.playbook.slots[slot], mention, message.text, message.playbook, message.today
        )
    except BadValue as error:
        return SpanFinding(error.doubt, mention.span, slot)
    return SpanFinding(SignalKind.INFORM, mention.span, slot, value)


def id_spans(message: ParsedMessage, slot: Slot) -> Iterator[Span]:
    """Where the slot's pattern matches a whole token, with its prefix if that is there."""
    text, compiled = message.folded, id_pattern(slot.pattern)
    spans = [match.span() for match in compiled.finditer(text)]
    spans += [
        m.span()
        for m in _SPLIT_CODE.finditer(text)
        if not (slot.loose or is_loose(slot)) and compiled.fullmatch(re.sub("[ -]", "", m[0]))
    ]
    for start, end in spans:
        if slot.prefix and text.endswith(slot.prefix.lower(), 0, start):
            start -= len(slot.prefix)
        if start < end and _is_whole_token(text, start, end):
            yield start, end


def _is_whole_token(text: str, start: int, end: int) -> bool:
    first = text[start]
    if first.isascii() and first.isalnum() and _JOINED_BEFORE.search(text[max(0, start - 2) : start]):
        return False
    return not (text[end - 1].isascii() and _JOINED_AFTER.match(text, end))


def is_loose(slot: Slot) -> bool:
    """Whether the pattern also fits ordinary words, so that fitting it proves nothing."""
    return any(id_pattern(slot.pattern).fullmatch(word) for word in _PLAIN_WORDS)


def is_in_capitals(message: ParsedMessage, span: Span) -> bool:
    """Among words in lower case, capitals mark a code, unless they stress a statement or spell a value."""
    is_value = any(each.kind != "id" and overlap(each.span, span) for each in message.mentions)
    is_stress = is_value or _BEFORE_A_STRESSED_WORD.search(message.before(span[0]))
    return message.text[slice(*span)].isupper() and not message.text.isupper() and not is_stress


def follows_noun(message: ParsedMessage, mention: Mention, things: Collection[str]) -> bool:
    last = message.before(mention.span[0]).rstrip(" #").rpartition(" ")[2]
    return stem(last) in things


def counts_something(message: ParsedMessage, mention: Mention) -> bool:
    """Whether a number counts or numbers a thing, as in "2 lamps" and "booking 123"."""
    vocabulary = message.vocabulary
    if follows_noun(message, mention, vocabulary.id_nouns):
        return True
    unit = terms_of(mention.unit or "")
    if not unit:
        return mention.unit == "%"
    return unit[0] not in _NOT_UNITS and not any(unit == each.terms for each in vocabulary.tasks)


def vague_place(message: ParsedMessage, span: Span) -> Span | None:
    """A branch named after a place says nothing sure about where the customer is."""
    if qualifier := _NOT_THE_PLACE.match(message.folded, span[1]):
        return span[0], qualifier.end()
    written = message.folded[slice(*span)]
    return span if _NOT_THE_PLACE.search(written) or VAGUE_PLACE.fullmatch(written) else None


def is_named(message: ParsedMessage, slot: str, span: Span) -> bool:
    """Whether the slot's name or one of its cues leads up to these words."""
    words = message.vocabulary.slots[slot]
    return leads_to(message, words.name, span) or leads_to(message, words.cue, span)


def may_name_option(message: ParsedMessage, slot: str, match: Match) -> bool:
    """Unasked, a yes, a no or a number could be about anything."""
    text = match.example.text
    is_bare = text in ("yes", "no") or text.isdigit() or len(text) < 2
    return not is_bare or slot == message.asked_slot or is_named(message, slot, match.span)


def leads_to(message: ParsedMessage, phrases: LazyPattern, span: Span) -> bool:
    before = message.before(span[0])
    return any(_LINK.fullmatch(before, match.end()) for match in phrases.finditer(before))
