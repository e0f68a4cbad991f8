"""The range of whole days (UTC) that the overview covers."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from traces.search.filters import Filter
from traces.search.time_range import EARLIEST, LATEST
from traces.tags import TagKind
from traces.totals.queries import midnight

DAY = timedelta(days=1)
MAX_DAYS = 366
DEFAULT_DAYS = 7
PRESETS = {1: _("Today"), 7: _("7 days"), 30: _("30 days"), 90: _("90 days")}


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def bounds(self) -> tuple[datetime, datetime]:
        """The start, and the first moment after the end."""
        return midnight(self.first), midnight(self.last + DAY)

    @property
    def query(self) -> str:
        return urlencode({"first": self.first, "last": self.last})

    def turns_url(self, tags: dict[TagKind, str]) -> str:
        return Filter("", tags, *self.bounds).url()


def _day(label: Any) -> forms.DateField:
    out_of_range = _("Choose a year from 2000 to 2999.")
    return forms.DateField(
        label=label,
        required=False,
        validators=[
            MinValueValidator(EARLIEST.date(), out_of_range),
            MaxValueValidator(LATEST.date() - DAY, out_of_range),
        ],
    )


class PeriodForm(forms.Form):
    """Either a first and last day, or a number of days up to the last day (default: today)."""

    days = forms.IntegerField(label=_("Days"), required=False, min_value=1, max_value=MAX_DAYS)
    first = _day(_("First day"))
    last = _day(_("Last day"))
    period: Period

    def __init__(self, data: QueryDict, today: date) -> None:
        super().__init__(data)
        self.today = today

    def clean(self) -> None:
        given = self.cleaned_data
        last = given.get("last") or self.today
        first = given.get("first") or last - DAY * ((given.get("days") or DEFAULT_DAYS) - 1)
        self.period = Period(max(first, EARLIEST.date()), last)
        if self.errors:
            return
        if first > last:
            self.add_error("last", _("The last day cannot come before the first."))
        elif self.period.days > MAX_DAYS:
            self.add_error("last", _("Choose at most %(limit)d days.") % {"limit": MAX_DAYS})
