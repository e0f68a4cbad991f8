"""The search query and filters, parsed from the URL and written back to it."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from traces.index.tokenizer import terms_of_query
from traces.search.tag_names import KINDS, VALUES
from traces.search.time_range import TimeRangeForm, datetime_input_value
from traces.tags import MAX_VALUE, TagKind, tag

MAX_QUERY = 200

# These ids are looked up in their own tables. Approval ids and write keys are indexed as words.
_ID = re.compile(r"(?<![a-z0-9])(?:cnv|trn|msg)_[a-z0-9_-]+")


@dataclass(frozen=True)
class Filter:
    words: str = ""
    tags: dict[TagKind, str] = field(default_factory=dict)
    since: datetime | None = None
    until: datetime | None = None  # exclusive

    @property
    def ids(self) -> list[str]:
        return _ID.findall(self._folded)

    @property
    def terms(self) -> list[str]:
        words = terms_of_query(_ID.sub(" ", self._folded))
        return [*sorted(words), *(tag(kind, value) for kind, value in self.tags.items())]

    @property
    def _folded(self) -> str:
        return unicodedata.normalize("NFKC", self.words).lower()

    def query(self, **more: str) -> str:
        values = {
            "q": self.words,
            **self.tags,
            "since": datetime_input_value(self.since),
            "until": datetime_input_value(self.until),
            **more,
        }
        return urlencode({name: value for name, value in values.items() if value}, safe=":")

    def url(self, **more: str) -> str:
        return f"{reverse('search:turns')}?{self.query(**more)}".removesuffix("?")


def query_field() -> forms.CharField:
    return forms.CharField(
        label=_("Search"), required=False, max_length=MAX_QUERY, validators=[_require_terms]
    )


def _require_terms(words: str) -> None:
    # Validators all run, so one that is too long comes here too.
    if len(words) <= MAX_QUERY and not (Filter(words).terms or Filter(words).ids):
        raise forms.ValidationError(_("Type a word, a number or an id. Punctuation is not searched."))


class FilterForm(TimeRangeForm):
    q = query_field()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for kind, label in KINDS.items():
            self.fields[kind] = (
                forms.ChoiceField(label=label, required=False, choices=list(VALUES[kind].items()))
                if kind in VALUES
                else forms.CharField(label=label, required=False, max_length=MAX_VALUE, strip=False)
            )

    def to_filter(self) -> Filter:
        """A filter made from the valid fields. Call `is_valid` first."""
        given = self.cleaned_data
        tags = {kind: given[kind] for kind in KINDS if given.get(kind)}
        return Filter(given.get("q", ""), tags, given.get("since"), given.get("until"))
