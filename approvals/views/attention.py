"""The Needs attention page, dismissing its items, and settling a write."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from approvals import attention
from approvals.card import argument_lines
from approvals.display import consequence_of
from approvals.forms import SettlementForm
from approvals.htmx import is_htmx
from approvals.models import Dismissal
from approvals.sources import sources_of
from approvals.unknown_writes import settlement_of, tries_of
from approvals.views.permissions import deciders_only, readers_only
from approvals.views.waiting import wait_for_refusal
from turns.core.contracts.inputs import Settlement
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of, submit
from turns.store.models import AttemptRecord
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests


@login_required
@readers_only
@require_safe
def needs_attention(request: HttpRequest) -> HttpResponse:
    now = site_ports().now()
    groups = attention.groups(now)
    total = sum(len(group.rows) + group.more for group in groups)
    template = "approvals/attention_update.html" if is_htmx(request) else "approvals/attention.html"
    return render(request, template, {"groups": groups, "now": now, "needing_attention": total})


@login_required
@deciders_only
@require_POST
def dismiss(request: HttpRequest, kind: str, subject: str) -> HttpResponse:
    if kind not in Dismissal.Kind.values:
        raise Http404
    attention.dismiss(kind, subject, operator_of(request.user), site_ports().now())
    return redirect("approvals:attention")


@login_required
@readers_only
@require_safe
def write(request: HttpRequest, key: str) -> HttpResponse:
    return _write_page(request, key, SettlementForm())


@login_required
@deciders_only
@require_POST
def settle(request: HttpRequest, key: str) -> HttpResponse:
    attempt, form = get_object_or_404(AttemptRecord, key=key), SettlementForm(request.POST)
    if not form.is_valid():
        return _write_page(request, key, form, 400)
    settlement = Settlement(
        key=key,
        happened=form.cleaned_data["happened"] == "yes",
        grounds=form.cleaned_data["grounds"],
        by=operator_of(request.user),
    )
    stored = submit(attempt.conversation_id, settlement, site_ports())
    if refusal := wait_for_refusal(request, stored):
        return _write_page(request, key, form, 409, refusal.code)
    return redirect("approvals:write", key)


def _write_page(
    request: HttpRequest, key: str, form: SettlementForm, status: int = 200, refusal: str = ""
) -> HttpResponse:
    attempt = get_object_or_404(AttemptRecord, key=key)
    playbook, arguments = playbook_of(attempt.playbook_id), attempt.write.arguments.values()
    sources = sources_of(attempt.conversation_id, (ref for each in arguments for ref in each.evidence))
    own = next(each for each in all_requests(attempt.conversation.state) if each.scope == attempt.scope)
    context = {
        "attempt": attempt,
        "consequence": consequence_of(attempt.write, playbook),
        "connection": playbook.tools[attempt.tool].connection,
        "arguments": argument_lines(attempt.write, playbook, sources, own),
        "tries": tries_of(attempt),
        "settled": settlement_of(attempt),
        "form": form,
        "refusal": refusal,
    }
    return render(request, "approvals/write.html", context, status=status)
