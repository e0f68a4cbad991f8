from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from traces.diagnosis.layers import VERDICTS, Defect
from traces.diagnosis.models import Drill

register = template.Library()

_BADGES = {
    # A cross-check
    "differs": ("bad", _("differs")),
    "doubt": ("warn", _("in doubt")),
    "unchecked": ("neutral", _("unchecked")),
    "agrees": ("ok", _("agrees")),
    # A layer
    "wrong": ("bad", _("wrong")),
    "asking": ("info", _("waiting for an answer")),
    "open": ("neutral", _("not judged by a person")),
    "right": ("ok", _("nothing found")),
    "unjudged": ("warn", _("could not be judged")),
    "idle": ("neutral", _("not involved")),
}


@register.filter
def diagnosis_badge(status: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', *_BADGES[status])


@register.filter
def verdict_name(verdict: str) -> str:
    return str(VERDICTS[verdict])


@register.filter
def defect_name(defect: str) -> str:
    return str(Defect(defect).label)


@register.simple_tag
def drills_among(rows: Iterable[Any]) -> set[str]:
    """Which of these rows' conversations are drills, in one query."""
    drills = Drill.objects.filter(conversation__in=[row.conversation for row in rows])
    return set(drills.values_list("conversation", flat=True))


@register.inclusion_tag("traces/drill.html")
def drill_notice(conversation: str) -> dict[str, bool]:
    return {"is_drill": Drill.objects.filter(conversation_id=conversation).exists()}
