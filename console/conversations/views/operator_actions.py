"""Starting a task for the customer, retrying a step, and closing a request that was handled elsewhere."""

import secrets

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from approvals.attention import dismiss
from approvals.display import shown
from approvals.forms import NoteField
from approvals.models import Dismissal
from approvals.slot_form import SlotForm
from approvals.submit import submit_once
from console.conversations.labels import task_label
from console.conversations.views.takeover import operators_only, refusal_after
from traces.descriptions import describe_reason
from turns.core.contracts.inputs import CloseRequest, Payload, Refusal, StartTask
from turns.core.contracts.state import Request
from turns.pipeline.ports import site_ports
from turns.pipeline.retry_step import retry_of
from turns.pipeline.submit import operator_of
from turns.store.models import Conversation
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests
from turns.translation import translate_reason


class CloseForm(forms.Form):
    note = NoteField(
        label=gettext_lazy("How it was handled"),
        help_text=gettext_lazy("For colleagues. The customer never sees it."),
        error_messages={"required": gettext_lazy("Say how it was handled.")},
    )


@login_required
@operators_only
@require_http_methods(["GET", "POST"])
def start_task(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    state, data = conversation.state, request.POST if request.method == "POST" else None
    playbook = playbook_of(state.playbook)
    task = request.GET.get("task") or next(iter(playbook.offered_tasks))
    if task not in playbook.offered_tasks:
        raise Http404
    form = SlotForm(playbook, playbook.task_slots[task], site_ports().now(), data)
    known = {name: slot.value for name, slot in state.slots.items() if slot.value is not None}
    for name in known.keys() & form.fields.keys():
        value = shown(playbook, name, known[name])
        form.fields[name].help_text = _("Left empty, it stays %(value)s.") % {"value": value}
    if form.is_valid():
        # Skip unchanged values, so that they keep the customer's message as their evidence.
        values = {name: value for name, value in form.given.items() if value != known.get(name)}
        if _applied(request, id, StartTask(task=task, values=values, by=operator_of(request.user)), form):
            return redirect("conversations:detail", id)
    tasks = [(name, each.label) for name, each in playbook.offered_tasks.items()]
    return _page(request, "start_task", conversation, form, task=task, tasks=tasks)


@login_required
@operators_only
@require_http_methods(["GET", "POST"])
def close_request(request: HttpRequest, id: str, scope: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    closing = _request_or_404(conversation, scope)
    form = CloseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        close = CloseRequest(scope=scope, note=form.cleaned_data["note"], by=operator_of(request.user))
        if _applied(request, id, close, form):
            return redirect("conversations:detail", id)
    label = task_label(playbook_of(conversation.state.playbook), closing.task)
    return _page(request, "close_request", conversation, form, label=label, scope=scope)


@login_required
@operators_only
@require_POST
def retry_step(request: HttpRequest, id: str, scope: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    stopped = _request_or_404(conversation, scope)
    retry = retry_of(id, scope, operator_of(request.user))
    # A double click sends the same version twice, so it is one retry even if the step fails again at once.
    seen = request.POST.get("version") or secrets.token_hex()
    if refusal := refusal_after(submit_once(id, retry, seen, sent=f"retry {scope} {retry.by.id}")):
        messages.error(request, _describe_refusal(refusal))
    elif stopped.attempt:
        # Needs attention says that a failed write will not be tried again.
        dismiss(Dismissal.Kind.FAILED, stopped.attempt.key, retry.by, site_ports().now())
    return redirect("conversations:detail", id)


def _request_or_404(conversation: Conversation, scope: str) -> Request:
    for each in all_requests(conversation.state):
        if each.scope == scope:
            return each
    raise Http404


def _applied(request: HttpRequest, id: str, payload: Payload, form: forms.Form) -> bool:
    token = request.POST.get("token") or secrets.token_hex()
    sent = f"{request.get_full_path()} {form.cleaned_data}"
    refusal = refusal_after(submit_once(id, payload, token, sent=sent))
    if refusal:
        form.add_error(None, _describe_refusal(refusal))
    return refusal is None


def _describe_refusal(refusal: Refusal) -> str:
    return (
        translate_reason(refusal.why) if refusal.code == "INVALID_CHANGE" else describe_reason(refusal.code)
    )


def _page(
    request: HttpRequest, name: str, conversation: Conversation, form: forms.Form, **context: object
) -> HttpResponse:
    context |= {"conversation": conversation, "form": form, "token": secrets.token_hex()}
    status = 409 if form.non_field_errors() else 400 if form.errors else 200
    return render(request, f"conversations/{name}.html", context, status=status)
