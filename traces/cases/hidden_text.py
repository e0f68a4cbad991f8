"""Finds what a case must not contain: whatever pages would mask in the same text."""

import re
from collections.abc import Iterable, Iterator

from traces.cases.personal_values import PersonalValues
from turns.core.contracts.base import Span, Value
from turns.core.playbook.model import Playbook
from turns.core.values.field_names import is_field_name
from turns.core.values.masking import is_figure_or_code
from turns.core.values.places import US_STATES
from turns.core.values.text import fold
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask, runs_of
from turns.privacy.vocabulary import TOKEN, playbook_vocabulary

# All that remains of an address once its street, city and zip code have been replaced.
_REGIONS = "|".join(
    [*US_STATES, *US_STATES.values(), "united states", "of america", "usa?", "in", "zip", "code"]
)
_REGION = re.compile(rf"\W*(?:(?:{_REGIONS.lower()})\b\W*)*")
_ZIP = re.compile(r"(?<![0-9])[0-9]{5}(?![0-9])")
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T\S+")


class HiddenText:
    def __init__(self, personal: PersonalValues, playbook: Playbook) -> None:
        self.vocabulary = playbook_vocabulary(playbook)
        read = _read_by_playbook(personal.results, "", TextMask(self.vocabulary))
        self._mask = TextMask(self.vocabulary, personal.known, {*personal.harmless, *read}, personal.messages)
        self._messages = [text for is_customers, text in personal.messages if is_customers]

    def spans(self, text: str, replaced: Iterable[Span]) -> list[Span]:
        hidden = self._hidden(text)
        for start, end in replaced:
            hidden[start:end] = [False] * (end - start)
        runs = runs_of(hidden)
        # Outside an address or a field of its own, "Virginia" is as likely a name.
        keeps_region = _ZIP.search(text) or _REGION.fullmatch(fold(text))
        return [span for span in runs if not (keeps_region and _REGION.fullmatch(fold(text[slice(*span)])))]

    def _hidden(self, text: str) -> list[bool]:
        """A quote is hidden as it is in its message, so that it still stands there afterwards."""
        quote = re.compile(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])")
        for message in self._messages:
            if found := quote.search(message):
                return self._mask.hidden(message)[slice(*found.span())]
        return self._mask.hidden(text)


def _read_by_playbook(value: Value, name: str, mask: TextMask) -> Iterator[str]:
    """The figures and known words of fields that decisions rest on. They must stay wherever they appear."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from [key] if is_field_name(key, item) else ()  # a pick's label may show it
            yield from _read_by_playbook(item, key, mask)
    elif isinstance(value, list):
        yield from (each for item in value for each in _read_by_playbook(item, name, mask))
    elif RecordMask(mask).is_read(name):
        text = str(value)
        if is_figure_or_code(text) or _MOMENT.fullmatch(text):
            yield text
        else:
            yield from (token[0] for token in TOKEN.finditer(text) if mask.is_word(token[0].lower()))
