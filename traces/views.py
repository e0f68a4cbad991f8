from django.contrib.auth.decorators import login_required, permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from traces.diagnosis.forms import FlagForm
from traces.diagnosis.models import Flag
from traces.search.neighbours import neighbours_in_list
from traces.turn.build import build_report, load_turn
from traces.turn.queries import TurnRecords
from traces.why.build import explain
from turns.store.models import Message


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def why(request: HttpRequest, message_id: str, index: int) -> HttpResponse:
    return why_page(request, get_object_or_404(Message, id=message_id), index, FlagForm())


def why_page(request: HttpRequest, message: Message, index: int, form: FlagForm) -> HttpResponse:
    chains = explain(message).sentences
    if index >= max(len(chains), 1):
        raise Http404
    context = {
        "message": message,
        "chain": chains[index] if chains else None,
        "flag": Flag.objects.filter(message=message, sentence=index).first(),
        "form": form,
    }
    return render(request, "traces/why.html", context, status=400 if form.errors else 200)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def turn(request: HttpRequest, turn_id: str) -> HttpResponse:
    records = _load_or_404(request, turn_id)
    report = build_report(records)
    context = {
        "report": report,
        "replies": [message for message in records.messages if message.role == Message.Role.ASSISTANT],
        "opened": request.GET.get("open", report.first_block),
        "neighbours": neighbours_in_list(report.conversation, report.id, request.GET),
    }
    return render(request, "traces/turn.html", context)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def export(request: HttpRequest, turn_id: str) -> HttpResponse:
    report = build_report(_load_or_404(request, turn_id))
    headers = {"Content-Disposition": content_disposition_header(True, f"{report.id}.json")}
    return HttpResponse(report.model_dump_json(indent=2), content_type="application/json", headers=headers)


def _load_or_404(request: HttpRequest, turn_id: str) -> TurnRecords:
    if records := load_turn(turn_id, tracebacks=request.user.has_perm("turns.diagnose")):
        return records
    raise Http404
