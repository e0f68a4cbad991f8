"""Taking a conversation over, replying by hand, and handing it back."""

from typing import Literal

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from approvals.htmx import is_htmx
from approvals.submit import MessageForm, submit_once
from console.conversations.transcript import Transcript
from console.conversations.views.responses import CHANGED, WAIT_SECONDS, composer_status, sent, show
from turns.core.contracts.inputs import ControlChange, OperatorReply, Refusal
from turns.pipeline.operator_replies import warning_for
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of, submit
from turns.pipeline.wait import refusal_of, trace_of, wait_for_input
from turns.store.models import Conversation, Input
from turns.translation import translate_reason

operators_only = permission_required("turns.take_over", raise_exception=True)


@login_required
@operators_only
@require_POST
def change_control(request: HttpRequest, id: str, kind: Literal["take_over", "hand_back"]) -> HttpResponse:
    get_object_or_404(Conversation, id=id)
    refusal = refusal_after(submit(id, ControlChange(kind=kind, by=operator_of(request.user)), site_ports()))
    if not is_htmx(request):
        if refusal:
            messages.error(request, translate_reason(refusal.why))
        return redirect("conversations:detail", id)
    if refusal:
        return HttpResponse(
            translate_reason(refusal.why), status=409, content_type="text/plain; charset=utf-8"
        )
    return trigger_client_event(HttpResponse(status=204), CHANGED)


@login_required
@operators_only
@require_POST
def reply(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    form = MessageForm(request.POST)
    if not form.is_valid():
        return _not_sent(request, conversation, form, 400)
    text = form.cleaned_data["text"]
    if warning := warning_for(text, request.POST.get("anyway", ""), conversation.state, site_ports().now()):
        return _not_sent(request, conversation, form, 422, **warning)
    stored = submit_once(id, OperatorReply(text=text, by=operator_of(request.user)), form.idempotency_token)
    if refusal := refusal_after(stored):
        again = form.with_new_token()
        in_control = _(
            "The assistant is in control of this conversation. Take it over, then send this again."
        )
        again.add_error(
            None, in_control if refusal.code == "ASSISTANT_IN_CONTROL" else translate_reason(refusal.why)
        )
        return _not_sent(request, conversation, again, 409)
    return sent(request) if is_htmx(request) else redirect("conversations:detail", id)


def refusal_after(stored: Input) -> Refusal | None:
    """Wait for the input's refusal. None if it is still queued: the transcript shows its result later."""
    wait_for_input(stored, WAIT_SECONDS)
    trace = trace_of(stored)
    return refusal_of(trace) if trace else None


def _not_sent(
    request: HttpRequest, conversation: Conversation, form: MessageForm, status: int, **context: object
) -> HttpResponse:
    if is_htmx(request):
        return composer_status(request, form, status, **context)
    return show(request, "detail", Transcript.up_to(conversation), status, form=form, **context)
