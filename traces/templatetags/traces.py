"""Template tags and filters that display trace records."""

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from pydantic_core import to_json

from traces import descriptions
from traces.correction_impact import repairs
from traces.highlights import HighlightedText
from traces.terms import CHECKS, SOURCES, UNCHECKED
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Compensation
from turns.core.values.numbering import count_listed, without_listed_choices
from turns.pipeline.dry_run.fakes import TranscriptLine
from turns.store.models import AttemptRecord, Input, Message, personal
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
def highlight(words: HighlightedText) -> SafeString:
    pieces = (
        (format_html("<mark>{}</mark>", text) if is_highlighted else text,)
        for text, is_highlighted in words.pieces()
    )
    return format_html_join("", "{}", pieces)


@register.filter
def raw(record: object) -> str:
    return to_json(record, indent=2).decode()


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


@register.filter
def is_text(value: Value) -> bool:
    return isinstance(value, str)


@register.filter
def as_lines(value: Value) -> list[str]:
    match value:
        case None:
            return []
        case list():
            return [f"– {descriptions.show(item)}" for item in value]
        case dict():
            return [f"{name}: {descriptions.show(item)}" for name, item in value.items()]
    return [descriptions.show(value)]


@register.filter
def as_one_line(output: dict[str, Value] | str) -> str:
    values = [output] if isinstance(output, str) else output.values()
    return " ".join(line for value in values for line in as_lines(value))


@register.simple_tag
def linked_sentences(message: Message, current: int | None = None, text: str = "") -> SafeString:
    """The message's text, or a `text` that begins it, with each sentence a link to why it was allowed."""
    text = text or message.text
    pieces: list[str] = []
    done = 0
    for index, sentence in enumerate(message.sentences):
        start, end = sentence.span
        if start >= len(text):
            break
        link = format_html(
            '<a class="sentence" href="{}" title="{}"{}>{}</a>',
            reverse("traces:why", args=[message.id, index]),
            _("Why was this sentence allowed?"),
            SafeString(' aria-current="true"' if index == current else ""),
            text[start:end],
        )
        pieces += [text[done:start], link]
        done = end
    return format_html_join("", "{}", ((piece,) for piece in [*pieces, text[done:]]))


@register.filter
def listed_choices(message: Message | TranscriptLine) -> int:
    return count_listed(message.text, message.choices)


@register.filter
def without_choices(message: Message | TranscriptLine) -> str:
    return without_listed_choices(message.text, message.choices)


@register.filter
def masked(text: str, conversation_id: str) -> str:
    """Mask text from a query annotation, which bypasses the masking of its column."""
    return personal.mask_stored(conversation_id, text)


@register.inclusion_tag("traces/reveal.html", takes_context=True)
def reveal_button(context: template.Context, conversation_id: str) -> dict[str, object]:
    """Returns to the page that it is on."""
    is_masked = personal.is_masked(conversation_id)
    page = context["request"].get_full_path() if context["request"].method == "GET" else ""
    return {"masked": is_masked, "conversation": conversation_id, "page": page}


@register.inclusion_tag("traces/repairs.html")
def repair_notices(conversation: str, turn: str) -> dict[str, object]:
    """Links between a turn and the compensations or correcting messages that repaired it."""
    repaired = repairs(conversation)
    own = {"conversation_id": conversation, "pk__in": repaired}
    turns = dict(Message.objects.filter(**own).values_list("pk", "turn"))
    turns |= dict(AttemptRecord.objects.filter(**own).values_list("pk", "turn"))
    return {
        "later": [
            _link(repair, repair.turn) for subject, repair in repaired.items() if turns.get(subject) == turn
        ],
        "earlier": [
            _link(repair, turns[subject])
            for subject, repair in repaired.items()
            if repair.turn == turn and subject in turns
        ],
    }


def _link(repair: Input, turn: str) -> tuple[bool, str]:
    return isinstance(repair.arrival.payload, Compensation), turn
