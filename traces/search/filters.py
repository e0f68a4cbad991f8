"""The search query and filters, parsed from the URL and written back to it."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from traces.index.tokenizer import terms_of_query
from traces.search.tag_names import KINDS, VALUES
from traces.tags import MAX_VALUE, TagKind, tag

MAX_QUERY = 200
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
LATEST = datetime(3000, 1, 1, tzinfo=UTC)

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


def datetime_input_value(at: datetime | None) -> str:
    """The format of an HTML datetime-local input."""
    return at.astimezone(UTC).replace(tzinfo=None).isoformat().removesuffix(":00") if at else ""


def _datetime_field(label: Any) -> forms.DateTimeField:
    out_of_range = _("Choose a year from 2000 to 2999.")
    return forms.DateTimeField(
        label=label,
        required=False,
        validators=[MinValueValidator(EARLIEST, out_of_range), MaxValueValidator(LATEST, out_of_range)],
    )


def query_field() -> forms.CharField:
    return forms.CharField(
        label=_("Search"), required=False, max_length=MAX_QUERY, validators=[_require_terms]
    )


def _require_terms(words: str) -> None:
    # Validators all run, so one that is too long comes here too.
    if len(words) <= MAX_QUERY and not (Filter(words).terms or Filter(words).ids):
        raise forms.ValidationError(_("Type a word, a number or an id. Punctuation is not searched."))


class FilterForm(forms.Form):
    q = query_field()
    since = _datetime_field(_("From (UTC)"))
    until = _datetime_field(_("Before (UTC)"))

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for kind, label in KINDS.items():
            self.fields[kind] = (
                forms.ChoiceField(label=label, required=False, choices=list(VALUES[kind].items()))
                if kind in VALUES
                else forms.CharField(label=label, required=False, max_length=MAX_VALUE, strip=False)
            )

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until <= since:
            self.add_error("until", _("The end must come after the start."))

    def to_filter(self) -> Filter:
        """A filter made from the valid fields. Call `is_valid` first."""
        given = self.cleaned_data
        tags = {kind: given[kind] for kind in KINDS if given.get(kind)}
        return Filter(given.get("q", ""), tags, given.get("since"), given.get("until"))
