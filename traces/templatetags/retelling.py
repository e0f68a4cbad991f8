"""Stored English on a page in any language."""

from django import template
from django.utils.html import format_html

from turns.stored_texts import retell, retell_audit_detail

register = template.Library()


@register.filter
def retold(stored: str | None) -> str:
    return _with_stored(retell(stored), stored) if stored else ""


@register.filter
def retold_audit_detail(stored: str) -> str:
    return _with_stored(retell_audit_detail(stored), stored)


def _with_stored(told: str, stored: str) -> str:
    """The stored words stay within reach, as the tooltip, for whoever searches a log for them."""
    return stored if told == stored else format_html('<span title="{}">{}</span>', stored, told)
