"""How the pieces of a record are written on a page."""

from datetime import datetime

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from pydantic_core import to_json

from traces import descriptions
from traces.highlights import HighlightedText
from traces.terms import CHECKS, SOURCES, UNCHECKED
from turns.translation import translate_reason

register = template.Library()

for _describe in (
    descriptions.describe_action,
    descriptions.describe_call,
    descriptions.describe_event,
    descriptions.describe_reason,
    descriptions.readable,
    descriptions.show,
    descriptions.term,
):
    register.filter(_describe)

_TONES = {
    "ok": ("approved", "committed", "completed", "done", "ran", "success"),
    "warn": ("awaiting_approval", "blocked", "conflict", "expired", "refused", "stopped", "unknown"),
    "bad": ("crashed", "failed", "failure", "off_topic", "parked", "rejected", "vetoed"),
    "info": ("checking", "collecting", "confirming", "executing", "in_progress"),
}


@register.filter
def badge(status: str) -> SafeString:
    tone = next((tone for tone, statuses in _TONES.items() if status in statuses), "neutral")
    return format_html('<span class="badge {}">{}</span>', tone, descriptions.term(status))


@register.filter
def marked(words: HighlightedText) -> SafeString:
    pieces = ((format_html("<mark>{}</mark>", text) if lit else text,) for text, lit in words.pieces())
    return format_html_join("", "{}", pieces)


@register.filter
def raw(record: object) -> str:
    return to_json(record, indent=2).decode()


@register.filter
def moment(at: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), f"{at:%Y-%m-%d %H:%M:%S %Z}")


@register.filter
def duration(microseconds: int) -> str:
    return f"{microseconds / 1e6:.2f} s" if microseconds >= 1e6 else f"{microseconds / 1e3:.1f} ms"


@register.filter
def check_name(check: str) -> str:
    return str(CHECKS.get(check, check))


@register.filter
def source_name(kind: str) -> str:
    return str(SOURCES[kind])


@register.filter
def unchecked_name(what: str) -> str:
    return str(UNCHECKED.get(what) or translate_reason(what))


@register.filter
def pairs(mapping: dict[str, object]) -> list[tuple[str, object]]:
    """In a template, `mapping.items` would find an argument that happens to be called "items"."""
    return list(mapping.items())
