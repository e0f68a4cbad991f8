from django import template
from django.utils.html import format_html

from turns import translation

register = template.Library()


@register.filter
def translate_reason(text: str | None) -> str:
    """The English text stays as the tooltip, for whoever searches a log for it."""
    if not text:
        return ""
    translated = translation.translate_reason(text)
    return text if translated == text else format_html('<span title="{}">{}</span>', text, translated)
