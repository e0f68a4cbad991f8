from datetime import UTC, datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def local_time(at: datetime, precision: str = "minutes") -> SafeString:
    """In UTC, which times.js converts to the reader's zone. `precision` may be "seconds"."""
    shown = at.astimezone(UTC).replace(tzinfo=None).isoformat(" ", precision)
    return format_html(
        '<time datetime="{}" data-precision="{}">{} UTC</time>', at.isoformat(), precision, shown
    )
