import os

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from traces.labels import queue
from traces.labels.judge_status import judge_status
from traces.labels.models import Output
from turns.adapters.llm.judge import fingerprint_of
from turns.adapters.llm.settings import read_settings
from turns.pipeline.submit import operator_of
from turns.store.calibrations import MIN_LABELS, MIN_OF_EACH

PAGE = 25
_LABELS = {"good": True, "bad": False}

diagnosers_only = permission_required("turns.diagnose", raise_exception=True)


@require_safe
@login_required
@diagnosers_only
def outputs(request: HttpRequest) -> HttpResponse:
    settings = read_settings(os.environ)
    judge = fingerprint_of(settings.model) if settings else None
    page = Paginator(queue.labelled(), PAGE).get_page(request.GET.get("page"))
    page.object_list = list(page.object_list)  # load rows first, so masking needs only one query
    context = {
        "model": settings.model if settings else "",
        "statuses": [
            (judge_status(name, judge), queue.next_unlabelled(name))
            for name in queue.playbooks_with_outputs()
        ],
        "page": page,
        "min_labels": MIN_LABELS,
        "min_of_each": MIN_OF_EACH,
    }
    return render(request, "labels/outputs.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@diagnosers_only
def output(request: HttpRequest, output_id: int) -> HttpResponse:
    """The judge's verdict is left off this page, because it would bias the label."""
    shown = get_object_or_404(Output.objects.select_related("trace"), id=output_id)
    if request.method == "POST":
        return _save_label(request, shown, request.POST.get("label", ""))
    last = request.GET.get("last", "")
    context = {
        "output": shown,
        "specimen": shown.judged.specimen,
        "counts": queue.counts_of(shown.playbook),
        "last": last if last.isascii() and last.isdecimal() else "",
    }
    return render(request, "labels/output.html", context)


def _save_label(request: HttpRequest, shown: Output, given: str) -> HttpResponse:
    if given in _LABELS:
        queue.label(shown, _LABELS[given], operator_of(request.user))
    elif given != "skip":
        return HttpResponseBadRequest(_("A label is “good” or “bad”."), content_type="text/plain")
    if next_id := queue.next_unlabelled(shown.playbook, before=shown.id):
        return redirect(reverse("labels:output", args=[next_id], query={"last": shown.id}))
    messages.success(request, _("No older output is waiting for a label."))
    return redirect("labels:outputs")
