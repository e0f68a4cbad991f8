"""Keeps a customer out of a playbook's examples, which all staff can read and erasure does not reach."""

import re
from collections.abc import Collection
from dataclasses import replace

from turns.core.playbook.model import Playbook
from turns.core.values.text import narrow
from turns.privacy.text_mask import TextMask, runs_of
from turns.privacy.vocabulary import playbook_vocabulary

_ID_OR_NUMBER = re.compile(r"_|[0-9].*[0-9].*[0-9]")
_SENTENCE_START = re.compile(r"(?:^|[.!?。])\s*$")


class ExampleCheck:
    """Stricter than a page's mask, since an order number or a city leads back to the customer too."""

    def __init__(self, playbook: Playbook, personal: Collection[str]) -> None:
        self.mask = TextMask(replace(playbook_vocabulary(playbook), id_patterns=()), personal)

    def identifying(self, text: str) -> list[str]:
        """Personal values, ids, and words that are capitalised like a name."""
        spans = set(self.mask.personal_spans(narrow(text)))
        for run in runs_of(self.mask.hidden(text)):
            word = narrow(text[slice(*run)])
            is_name = word[0].isupper() and not _SENTENCE_START.search(text[: run[0]])
            if is_name or _ID_OR_NUMBER.search(word):
                spans.add(run)
        return list(dict.fromkeys(text[start:end] for start, end in sorted(spans)))

    def unknown(self, text: str) -> list[str]:
        """Only a person can tell whether such a word is a name."""
        return list(dict.fromkeys(text[start:end] for start, end in runs_of(self.mask.hidden(text))))
