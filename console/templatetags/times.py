from datetime import UTC, datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def local_time(at: datetime, precision: str = "minutes") -> SafeString:
    """In UTC, which times.js converts to the reader's zone. `precision` may be "seconds"."""
    shown = _in_utc(at, precision)
    return format_html('<time datetime="{}" data-precision="{}">{}</time>', at.isoformat(), precision, shown)


@register.filter
def utc_time(at: datetime) -> SafeString:
    """For a list that is chosen by days in UTC, where a local time could show a day outside them."""
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), _in_utc(at, "minutes"))


def _in_utc(at: datetime, precision: str) -> str:
    return f"{at.astimezone(UTC).replace(tzinfo=None).isoformat(' ', precision)} UTC"
