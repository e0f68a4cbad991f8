"""Find the values in a message that can fill a field of a `records` slot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import id_spans, leads_to
from turns.core.parsing.vocabulary import any_phrase
from turns.core.playbook.records import Entry
from turns.core.playbook.slot_values import BadValue, mention_value, parse_value
from turns.core.playbook.slots import Slot
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.stems import STOP_WORDS, stem, terms_of
from turns.core.values.text import HAN, LETTERS, blanked, fold, overlap, word_runs
from turns.core.values.utterances import is_set_phrase

MAX_VALUES = 200

_WORD = re.compile(rf"(?<![{LETTERS}0-9_@'])[{LETTERS}]+(?:(?:-|'(?!s\b))[{LETTERS}]+)*(?![{LETTERS}0-9_@])")
_HAN_NAME = re.compile(rf"(?<![^ ,;:、和是叫上掉成为])(?![还加和])[{HAN}]{{2,4}}?(?![^ ,;:(、。和的0-9])")
_LEADS_TO_NAME = pattern(r"(?:^|[^a-z' ]|\b(?:and|is|it'?s|add|just|only|plus)) *$")
_SENTENCE_START = pattern(r"(?:^|[.!?\n])\W*$")
_OTHER_WORDS = """
add also remove drop delete replace change born name names first last second other both myself someone sorry
actually never mind forget stop wait yes no not hello hi thanks please mr mrs ms dr him her his she he
they their friend wife husband son daughter mother father partner colleague instead without spelt spelled
plus nobody everyone anybody
"""
_NO_NAMES = frozenset((*STOP_WORDS, *_OTHER_WORDS.split()))


@dataclass(frozen=True)
class FieldValue:
    span: Span
    field: str
    value: Value  # None if it is of the field's type but cannot be accepted
    is_named: bool  # the field's label leads up to it
    doubt: Doubt | None = None


def field_values(
    message: ParsedMessage, slot: Slot, entries: Sequence[Entry], asked: bool
) -> Iterator[list[FieldValue]]:
    """For each value in the message, in order, the fields that it may fill."""
    found = [
        FieldValue(span, name, value, _is_named(message, field, span), doubt)
        for name, field in slot.fields.items()
        for span, value, doubt in _values(message, slot, name, entries, asked)
    ]
    found.sort(key=lambda each: (each.span[0], -each.span[1]))
    end = 0
    for span, same in groupby(found[:MAX_VALUES], key=lambda each: each.span):
        fields = list(same)
        if span[0] >= end:
            end = span[1]
            yield [each for each in fields if each.is_named] or fields


def _is_named(message: ParsedMessage, field: Slot, span: Span) -> bool:
    return leads_to(message, pattern(any_phrase((field.label, *field.words, *field.cues))), span)


def _values(
    message: ParsedMessage, slot: Slot, name: str, entries: Sequence[Entry], asked: bool
) -> Iterator[tuple[Span, Value, Doubt | None]]:
    field, playbook, today = slot.fields[name], message.playbook, message.today
    mentions = {each.span: each for each in message.mentions if each.kind == field.type != "id"}
    if field.type == "name":
        yield from _first_names(message, [entry.get(name) for entry in entries])
    for span in mentions or _spans(message, slot, field, asked):
        try:
            if span in mentions:
                yield span, mention_value(field, mentions[span], message.text, playbook, today), None
            else:
                yield span, parse_value(field, message.text[slice(*span)], playbook, today), None
        except BadValue as bad:
            yield span, None, bad.doubt


def _spans(message: ParsedMessage, slot: Slot, field: Slot, asked: bool) -> list[Span]:
    if field.type == "id":
        return list(id_spans(message, field))
    if field.type == "choice":
        phrases = (phrase for key, others in field.options.items() for phrase in (key, *others))
        return [match.span() for match in pattern(any_phrase(phrases)).finditer(message.folded)]
    if field.type == "name":
        return _names(message, slot, capitals=True) or (
            _names(message, slot, capitals=False) if asked else []
        )
    return []


def _first_names(message: ParsedMessage, names: list[Value]) -> Iterator[tuple[Span, Value, None]]:
    """A first name alone refers to the one entry that has it."""
    firsts = [fold(str(name["first_name"])) if isinstance(name, dict) else "" for name in names]
    for word in _WORD.finditer(message.without_contacts):
        if firsts.count(word[0]) == 1 and not any(overlap(m.span, word.span()) for m in message.mentions):
            yield word.span(), names[firsts.index(word[0])], None


def _is_plain(message: ParsedMessage, word: re.Match[str]) -> bool:
    """An everyday word is a name only by its capital, which says nothing at the start of a sentence."""
    start, is_capital = word.start(), message.text[word.start()].isupper()
    if is_capital and word[0] in ("will", "may"):
        return False
    may_be_word = not is_capital or bool(_SENTENCE_START.search(message.folded[max(0, start - 8) : start]))
    return word[0].replace("'", "") in _NO_NAMES or (may_be_word and word[0] in EVERYDAY_WORDS)


def _names(message: ParsedMessage, slot: Slot, capitals: bool) -> list[Span]:
    """Two to four words in a row that mean nothing else here, or two to four Chinese characters."""
    words = blanked(message.without_contacts, *(mention.span for mention in message.mentions), fill=TAKEN)
    labels = [text for each in (slot, *slot.fields.values()) for text in (each.label, *each.words)]
    known = {term for label in labels for term in terms_of(label)}
    if not capitals:
        known.update(*message.vocabulary.task_terms.values())
    unknown = (w for w in _WORD.finditer(words) if not _is_plain(message, w) and stem(w[0]) not in known)
    runs = word_runs(words, (w.span() for w in unknown if not capitals or message.text[w.start()].isupper()))
    spans = [(run[0][0], run[-1][1]) for run in runs if 2 <= len(run) <= 4]
    spans = [span for span in spans if capitals or _LEADS_TO_NAME.search(words[: span[0]][-8:])]
    spans += [
        match.span()
        for match in _HAN_NAME.finditer(words.replace(TAKEN, " "))
        if match[0][0] not in "不没算去删"
        and not any(match[0] in label or label in match[0] for label in labels)
    ]
    return [at for at in spans if not is_set_phrase(words[slice(*at)])]
