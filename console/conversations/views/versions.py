"""One stored state version, with a timeline of nearby versions."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from console.conversations.panel import Panel
from console.conversations.repairs import impact_of
from console.conversations.views.pages import readers_only
from console.conversations.views.responses import number_in
from traces.descriptions import describe_event, describe_input
from traces.state_diff import diff
from turns.core.contracts.inputs import Payload
from turns.store.models import Conversation, Input, Version

TIMELINE_RADIUS = 7  # versions on the timeline, to each side of the one shown


@login_required
@readers_only
@require_safe
def version(request: HttpRequest, id: str, number: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    versions = Version.objects.filter(conversation=conversation)
    shown = get_object_or_404(versions, number=number)
    against = number_in(request, "against")
    if against is None and number:
        against = number - 1
    other = None if against is None else get_object_or_404(versions, number=against)

    first = max(min(number - TIMELINE_RADIUS, conversation.version - 2 * TIMELINE_RADIUS), 0)
    near = versions.filter(number__range=(first, first + 2 * TIMELINE_RADIUS)).defer(
        "state_json", "events_json"
    )
    near = near.order_by("-number")
    inputs = Input.objects.filter(conversation=conversation, number__in=[each.input for each in near])
    causes: dict[int | None, Payload] = {row.number: row.arrival.payload for row in inputs}
    context = {
        "conversation": conversation,
        "version": shown,
        "panel": Panel(shown.state, live=False),
        "cause": causes.get(shown.input),
        "title": _title(shown, causes),
        "events": [(event, describe_event(event)) for event in shown.events],
        "against": against,
        "differences": diff(other.state, shown.state) if other else [],
        "timeline": [(each, _title(each, causes), causes.get(each.input)) for each in near],
        "older": first - 1 if first else None,
        "newer": first + 2 * TIMELINE_RADIUS + 1
        if first + 2 * TIMELINE_RADIUS < conversation.version
        else None,
        "raw": shown.state.model_dump_json(indent=2),
    }
    if any(event.type == "correct" for event in shown.events):
        context["impact"] = impact_of(conversation.state)
    return render(request, "conversations/version.html", context)


def _title(version: Version, causes: dict[int | None, Payload]) -> str:
    if version.input is not None:
        return describe_input(causes[version.input])
    return _("A write started") if version.number else _("The conversation began")
