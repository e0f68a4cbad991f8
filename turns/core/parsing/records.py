"""What a message adds to, corrects in or removes from a `records` slot."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz import fuzz

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.record_fields import FieldValue, field_values
from turns.core.playbook.records import MAX_ENTRIES, Entry, entries_in, missing_field
from turns.core.values.negation import CHANGE_TO
from turns.core.values.scan import pattern
from turns.core.values.text import fold

_REMOVES = pattern(
    r"(?:\b(?:remove|drop|delete|without|not|instead of|take off|leave out|replace)"
    r"|去掉|删除|删掉|不是|不要) ?$"
)
_KEEPS = pattern(r"(?:n't|\bnot|\bnever) \w+ $|[别不]要?(?:去掉|删除|删掉)$")
_IS_REMOVED = pattern(r" (?:is not|isn't|won't be|will not be) (?:coming|going|joining)\b|不[去来]了")
_BECOMES = pattern(rf" (?:to|with|should be) |{CHANGE_TO}")
_CORRECTS = pattern(r"\b(?:sorry|i meant?|actually|spel(?:t|led)|typo|should be)\b|错了|应该是")
_ADDS = pattern(r"\b(?:add|also|plus|as well)\b|加上|还有")
_ADJOINS = pattern(r"[ ,:(\-–]*")


@dataclass
class _Group:
    """The values that the message gives for one entry."""

    values: list[FieldValue] = field(default_factory=list)

    @property
    def entry(self) -> Entry:
        return {each.field: each.value for each in self.values if each.value is not None}

    @property
    def span(self) -> Span:
        return self.values[0].span[0], self.values[-1].span[1]


def records_slot_for(message: ParsedMessage) -> str | None:
    """The one that was asked for, or else the only one that the current request or the playbook has."""
    slots, request = message.slots_of_type("records"), message.current_request
    own = [name for name in slots if request and name in message.playbook.task_slots[request.task]]
    fitting = [name for name in slots if name == message.asked_slot] or own or slots
    return fitting[0] if len(fitting) == 1 else None


def records_in(message: ParsedMessage, name: str) -> SpanFinding | None:
    """The slot's whole value after this message, or a doubt. None if the message is not about it."""
    return _Edit(message, name).finding()


class _Edit:
    def __init__(self, message: ParsedMessage, name: str) -> None:
        self.message, self.name = message, name
        self.slot = message.playbook.slots[name]
        self.key = next(iter(self.slot.fields))
        self.asked = name == message.asked_slot
        self.entries = entries_in(message.known(name))
        self.groups = list(self._groups())
        self.doubt: Doubt | None = None

    def finding(self) -> SpanFinding | None:
        removals = [group for group in self.groups if self._is_removal(group)]
        replaced = [entry for group in removals if (entry := self._referred_to(group))]
        used = [g for g in self.groups if g in removals or self._apply(g, replaced)]
        entries: list[Value] = [entry for entry in self.entries if entry not in replaced]
        if not used:
            return SpanFinding(self.doubt, self.groups[0].span, self.name) if self.doubt else None
        span = (used[0].span[0], used[-1].span[1])
        if len(entries) > (self.slot.max or MAX_ENTRIES):
            return SpanFinding(Doubt.OUT_OF_RANGE, span, self.name)
        return SpanFinding(SignalKind.INFORM, span, self.name, entries)

    def _groups(self) -> Iterator[_Group]:
        group = _Group()
        for found in field_values(self.message, self.slot, self.entries, self.asked):
            taken = {each.field for each in group.values}
            if (free := next((each for each in found if each.field not in taken), None)) is None:
                yield group
                group = _Group()
            group.values.append(free or found[0])
        if group.values:
            yield group

    def _existing(self, group: _Group) -> Entry | None:
        key = group.entry.get(self.key)
        return next((e for e in self.entries if key and _words(e.get(self.key)) == _words(key)), None)

    def _referred_to(self, group: _Group) -> Entry | None:
        """Part of a name is enough to remove the only entry that has it."""
        words = set(_words(group.entry.get(self.key)))
        having = [entry for entry in self.entries if words and words <= set(_words(entry.get(self.key)))]
        return self._existing(group) or (having[0] if len(having) == 1 else None)

    def _is_removal(self, group: _Group) -> bool:
        message, (start, end) = self.message, group.values[0].span
        before = message.before(start)
        following = (other.span[0] for other in self.groups if other.span[0] > start)
        return self._referred_to(group) is not None and bool(
            (_REMOVES.search(before) and not _KEEPS.search(before))
            or _IS_REMOVED.match(message.after(end))
            or (self.key in group.entry and any(self._becomes(end, at) for at in following))
        )

    def _becomes(self, end: int, start: int) -> bool:
        is_key = any(g.span[0] == start and g.values[0].field == self.key for g in self.groups)
        return is_key and bool(_BECOMES.fullmatch(self.message.folded, end, start))

    def _apply(self, group: _Group, replaced: list[Entry]) -> bool:
        """False if these values are not for the list."""
        message, given = self.message, group.entry
        if _REMOVES.search(message.before(group.span[0])) and not _KEEPS.search(
            message.before(group.span[0])
        ):
            return False
        if not given:
            self.doubt = group.values[0].doubt if self.asked else None
            return False
        is_marked = self.asked or all(each.is_named for each in group.values if each.field != self.key)
        if entry := self._existing(group):
            is_correction = len(given) > 1 and (is_marked or self._is_compact(group))
            entry |= {name: value for name, value in given.items() if is_correction and name != self.key}
            return is_correction
        if entry := self._respelt(given, replaced) or self._unfinished(given):
            with suppress(ValueError):
                replaced.remove(entry)
            entry |= given
            return True
        if self.key not in given and self.entries:
            return is_marked and self._correct_only_entry(given)
        is_whole = missing_field(self.slot, given) is None
        is_wanted = bool(self.entries and (replaced or _ADDS.search(message.folded))) and self.key in given
        if self.asked or is_wanted or (is_whole and (is_marked or self._is_compact(group))):
            self.entries.append(given)
            return True
        return False

    def _correct_only_entry(self, given: Entry) -> bool:
        if len(self.entries) > 1:
            self.doubt = Doubt.AMBIGUOUS
            return False
        self.entries[0] |= given
        return True

    def _respelt(self, given: Entry, replaced: list[Entry]) -> Entry | None:
        """The entry whose name this corrects. It keeps its other fields, so the names must share a word."""
        corrects = _CORRECTS.search(self.message.folded) and not _ADDS.search(self.message.folded)
        words = _words(given.get(self.key))
        alike = [
            entry
            for entry in replaced or (self.entries if corrects else ())
            if (old := _words(entry.get(self.key))) and words and _is_respelling(old, words)
        ]
        return alike[0] if len(alike) == 1 else None

    def _unfinished(self, given: Entry) -> Entry | None:
        lacking = (entry for entry in self.entries if all(entry.get(name) is None for name in given))
        return next(lacking, None) if self.asked else None

    def _is_compact(self, group: _Group) -> bool:
        """Only punctuation separates its values, in a request that collects the list."""
        request, spans = self.message.current_request, [each.span for each in group.values]
        gaps = pairwise(spans)
        return bool(request and self.name in self.message.playbook.task_slots[request.task]) and all(
            _ADJOINS.fullmatch(self.message.folded, left[1], right[0]) for left, right in gaps
        )


def _words(value: Value) -> list[str]:
    parts = [value[name] for name in sorted(value)] if isinstance(value, dict) else [value or ""]
    return re.findall(r"\w+", fold(" ".join(map(str, parts))))


def _is_respelling(old: list[str], new: list[str]) -> bool:
    """The same first name, or nearly the same letters. Relatives share only a last name."""
    return (len(old) > 1 and old[0] == new[0]) or fuzz.ratio(" ".join(old), " ".join(new)) >= 85
