import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from console.playbooks.mistakes import sentences_of

register = template.Library()


@register.filter
def as_code(text: str) -> SafeString:
    """Render the backticks in a playbook mistake, which are meant for a terminal, as <code>."""
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))


register.filter(sentences_of)


@register.filter
def visible(text: str) -> str:
    """Show invisible characters, such as unusual spaces, line breaks and bidi controls, as code points."""
    return "".join(char if char.isprintable() else f"⟨U+{ord(char):04X}⟩" for char in text)
