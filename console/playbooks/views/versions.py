from collections import defaultdict

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from console.playbooks import history, open_requests
from console.playbooks.diff import diff, lines_of
from console.playbooks.forms import NewDraftForm
from console.playbooks.texts import Text, active_text, find_text
from console.playbooks.views.permissions import readers_only
from turns.core.playbook.schema import playbook_schema
from turns.pipeline.ports import site_ports


@require_safe
@cache_control(public=True, max_age=3600)
def schema(request: HttpRequest) -> HttpResponse:
    """Public, with CORS for browser-based editors: it describes the format, not this deployment."""
    headers = {"Access-Control-Allow-Origin": "*"}
    return JsonResponse(playbook_schema(), headers=headers, json_dumps_params={"indent": 2})


def schema_url(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("playbooks:schema"))


@login_required
@readers_only
@require_safe
def playbook_list(request: HttpRequest) -> HttpResponse:
    return list_page(request)


def list_page(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    context.setdefault("form", NewDraftForm())
    context |= {"playbooks": list(map(history.status_of, history.names())), "schema_url": schema_url(request)}
    context["has_encoder"] = site_ports().encoder is not None
    return render(request, "playbooks/list.html", context, status=status)


@login_required
@readers_only
@require_safe
def playbook(request: HttpRequest, name: str) -> HttpResponse:
    status, saves = history.status_of(name), history.recent_saves(name)
    if not status.newest and not saves:
        raise Http404
    context = {
        "name": name,
        "status": status,
        "draft": status.draft and Text.of(status.draft),
        "versions": history.version_rows(name),
        "saves": saves,
        "open": status.active and open_requests.outdated(name, status.active.digest),
    }
    return render(request, "playbooks/playbook.html", context)


@login_required
@readers_only
@require_safe
def text(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    found, active = find_text(name, ref), active_text(name)
    lines = lines_of(found.source) or [""]
    mistakes = defaultdict(list)
    for mistake in found.checked.mistakes:
        mistakes[min(mistake.line, len(lines))].append(mistake)
    context = {
        "name": name,
        "text": found,
        "active": active,
        "is_active": active and active.digest == found.digest,
        "first_mistake": min(mistakes, default=None),
        "lines": [(number, line, mistakes.get(number)) for number, line in enumerate(lines, 1)],
    }
    return render(request, "playbooks/text.html", context)


@login_required
@readers_only
@require_safe
def download(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    found = find_text(name, ref)
    disposition = content_disposition_header(True, f"{name}-{found.ref}.yaml") or ""
    headers = {"Content-Disposition": disposition}
    return HttpResponse(found.source, content_type="application/yaml; charset=utf-8", headers=headers)


@login_required
@readers_only
@require_safe
def compare(request: HttpRequest, name: str) -> HttpResponse:
    before, after = (find_text(name, request.GET.get(side, "")) for side in ("from", "to"))
    context = {
        "name": name,
        "before": before,
        "after": after,
        "choices": history.choices(name, before.ref, after.ref),
        "diff": diff(before.source, after.source),
    }
    return render(request, "playbooks/compare.html", context)
