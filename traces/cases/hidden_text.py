"""Finds what a case must not contain: whatever pages would mask in the same text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, get_args

from traces.cases.personal_values import PersonalValues
from turns.core.contracts.base import Span, Value
from turns.core.playbook.model import Playbook
from turns.core.values.display import show_date, show_time
from turns.core.values.field_names import is_field_name
from turns.core.values.masking import is_figure_or_code
from turns.core.values.places import US_STATES
from turns.core.values.text import find_phrase, fold
from turns.privacy.listed_names import is_listed_name
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask, runs_of
from turns.privacy.vocabulary import TOKEN, playbook_vocabulary

# All that remains of an address once its street, city and zip code have been replaced.
_REGIONS = "|".join(
    [*US_STATES, *US_STATES.values(), "united states", "of america", "usa?", "in", "zip", "code"]
)
_REGION = re.compile(rf"\W*(?:(?:{_REGIONS.lower()})\b\W*)*")
_ZIP = re.compile(r"(?<![0-9])[0-9]{5}(?![0-9])")
_DAY = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_CLOCK = re.compile("(?<=T)[0-9]{2}:[0-9]{2}")
_MOMENT = re.compile(rf"{_DAY.pattern}T\S+")
_Kind = Literal["key", "read", "unread"]


class HiddenText:
    def __init__(self, personal: PersonalValues, playbook: Playbook) -> None:
        self.vocabulary = playbook_vocabulary(playbook)
        plain = TextMask(self.vocabulary)
        parts = list(_parts(personal.results, "", RecordMask(plain)))
        keys, read, unread = ({text for text, each in parts if each == kind} for kind in get_args(_Kind))
        # What decisions rest on must stay wherever it appears.
        kept = keys.union(*(_kept_parts(text, plain) for text in read))
        # Except that a word such as "gold" is a status in data, and may be a name in free text.
        self._statuses = {each for each in read if is_listed_name(each.lower())}
        self._unread_names = {each for each in unread - read if is_listed_name(each.lower())}
        words = {each for each in kept if not is_listed_name(each.lower())}
        self._data_mask, self._free_text_mask = (
            TextMask(self.vocabulary, personal.known, {*personal.harmless, *values}, personal.messages)
            for values in (words | (kept & self._statuses), words)
        )
        self._free_text = read | unread | {text for _, text in personal.messages}
        self._messages = [text for is_customers, text in personal.messages if is_customers]
        # As a pick's label shows them.
        self._label_parts = {f"{key}: " for key in keys}.union(*(_worded(text, playbook) for text in read))

    def spans(self, text: str, replaced: Iterable[Span], is_data: bool) -> list[Span]:
        hidden = self._hidden(text, is_data)
        for start, end in replaced:
            hidden[start:end] = [False] * (end - start)
        runs = runs_of(hidden)
        # Outside an address or a field of its own, "Virginia" is as likely a name.
        keeps_region = _ZIP.search(text) or _REGION.fullmatch(fold(text))
        return [span for span in runs if not (keeps_region and _REGION.fullmatch(fold(text[slice(*span)])))]

    def _hidden(self, text: str, is_data: bool) -> list[bool]:
        """A quote is hidden as it is in its message, so that it still stands there afterwards."""
        if is_data and text in self._statuses:
            return self._data_mask.hidden(text, "term")
        if is_data and text in self._unread_names:
            return self._data_mask.hidden(text, "value")
        quote = re.compile(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])")
        for message in self._messages:
            if found := quote.search(message):
                return self._free_text_mask.hidden(message)[slice(*found.span())]
        if text in self._free_text:
            return self._free_text_mask.hidden(text)
        hidden = self._data_mask.hidden(text, "term")
        for start, end in (span for each in self._label_parts for span in find_phrase(fold(text), each)):
            hidden[start:end] = [False] * (end - start)
        return hidden


def _parts(value: Value, name: str, mask: RecordMask) -> Iterator[tuple[str, _Kind]]:
    """The field names and the values of a tool's result. A decision may rest on a value that is read."""
    if isinstance(value, dict):
        for key, item in value.items():
            if is_field_name(key, item):
                yield key, "key"
            yield from _parts(item, key, mask)
    elif isinstance(value, list):
        yield from (each for item in value for each in _parts(item, name, mask))
    else:
        yield str(value), "read" if mask.is_read(name, str(value)) else "unread"


def _kept_parts(text: str, mask: TextMask) -> Iterator[str]:
    if is_figure_or_code(text) or _MOMENT.fullmatch(text):
        yield text
    else:
        yield from (token[0] for token in TOKEN.finditer(text) if mask.is_word(token[0].lower()))


def _worded(text: str, playbook: Playbook) -> Iterator[str]:
    """A date or a moment, as a reply words it."""
    if is_figure_or_code(text) or _MOMENT.fullmatch(text):
        with suppress(ValueError):
            yield from (show_date(day, playbook.language) for day in _DAY.findall(text))
            yield from (show_time(clock, playbook.language) for clock in _CLOCK.findall(text))
