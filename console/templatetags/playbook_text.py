import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def as_code(text: str) -> SafeString:
    """A mistake quotes the playbook's words in backticks, for a terminal."""
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def visible(text: str) -> str:
    """Spells out what a reviewer could not see: an odd space, a turn of direction, a rare line break."""
    return "".join(char if char.isprintable() else f"⟨U+{ord(char):04X}⟩" for char in text)
