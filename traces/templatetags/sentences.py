from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from turns.store.models import Message

register = template.Library()


@register.simple_tag
def linked_sentences(message: Message, current: int | None = None) -> SafeString:
    """The message's text, with each of the assistant's sentences a link to why it was allowed."""
    pieces: list[str] = []
    done = 0
    for index, sentence in enumerate(message.sentences):
        start, end = sentence.span
        link = format_html(
            '<a class="sentence" href="{}" title="{}"{}>{}</a>',
            reverse("traces:why", args=[message.id, index]),
            _("Why was this sentence allowed?"),
            SafeString(' aria-current="true"' if index == current else ""),
            message.text[start:end],
        )
        pieces += [message.text[done:start], link]
        done = end
    return format_html_join("", "{}", ((piece,) for piece in [*pieces, message.text[done:]]))
