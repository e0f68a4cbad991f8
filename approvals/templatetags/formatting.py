import json
from datetime import datetime

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def moment(at: datetime) -> SafeString:
    """Format in the site's time zone, with its name. approvals.js converts it to the user's."""
    shown = formats.date_format(timezone.localtime(at), "Y-m-d H:i T")
    return format_html('<time datetime="{}" data-moment>{}</time>', at.isoformat(), shown)


@register.filter
def indented(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")
