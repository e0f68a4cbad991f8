"""The start and end of a list's filter.

The URL holds them in UTC, so that a link means the same to everyone. times.js shows them, and takes them, in
the zone in which it shows the rows.
"""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
LATEST = datetime(3000, 1, 1, tzinfo=UTC)


def datetime_input_value(at: datetime | None) -> str:
    """The format of an HTML datetime-local input."""
    return at.astimezone(UTC).replace(tzinfo=None).isoformat().removesuffix(":00") if at else ""


class _TimeField(forms.DateTimeField):
    def __init__(self, label: Any) -> None:
        out_of_range = _("Choose a year from 2000 to 2999.")
        super().__init__(
            label=label,
            required=False,
            validators=[MinValueValidator(EARLIEST, out_of_range), MaxValueValidator(LATEST, out_of_range)],
            widget=forms.DateTimeInput({"type": "datetime-local", "data-utc": True}),
        )

    def prepare_value(self, value: Any) -> str:
        """A link may give a bare date or an offset, which the input cannot show."""
        with suppress(forms.ValidationError, OverflowError):
            return datetime_input_value(self.to_python(value))
        return ""


class TimeRangeForm(forms.Form):
    since = _TimeField(pgettext_lazy("time filter", "From"))
    until = _TimeField(pgettext_lazy("time filter", "Before"))  # exclusive

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until <= since:
            self.add_error("until", _("The end must come after the start."))
