"""Repairs after a value has changed: compensating a write, or sending a correcting message."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from approvals.submit import submit_once
from console.conversations.repairs import compensation_for, impact_of, retraction_for
from console.conversations.views.responses import WAIT_SECONDS
from turns.core.contracts.inputs import Compensation, Retraction
from turns.pipeline.submit import operator_of
from turns.pipeline.wait import refusal_of, trace_of, wait_for_input
from turns.store.models import AttemptRecord, Conversation, Message
from turns.translation import translate_reason

supervisors_only = permission_required("turns.correct_state", raise_exception=True)


@login_required
@supervisors_only
@require_POST
def compensate(request: HttpRequest, id: str, key: str) -> HttpResponse:
    state = get_object_or_404(Conversation, id=id).state
    record = get_object_or_404(AttemptRecord, conversation_id=id, key=key)
    compensation = compensation_for(record, state, operator_of(request.user))
    if compensation is None:
        messages.error(request, _("This action has no receipt, so it cannot be compensated from here."))
    elif "outdated" in request.POST and not compensation.outdated:
        messages.info(request, _("The values that the action used stand again, so it needs no compensation."))
    else:
        return _submit(request, id, [compensation], _("Proposed. The customer is asked to confirm it."))
    return redirect("conversations:detail", id)


@login_required
@supervisors_only
@require_POST
def retract(request: HttpRequest, id: str, message: str) -> HttpResponse:
    state, by = get_object_or_404(Conversation, id=id).state, operator_of(request.user)
    get_object_or_404(Message, conversation_id=id, id=message)
    impact = impact_of(state)
    sentences = [each for each in impact.sentences if each.said.message.id == message]
    uncorrected = {(wrong.scope, wrong.name): wrong for each in sentences for wrong in each.uncorrected}
    if not uncorrected:
        followed = any(each.repair for each in sentences)
        messages.info(
            request, _("A correcting message followed.") if followed else _("There is nothing to correct.")
        )
        return redirect("conversations:detail", id)
    owed = [retraction_for(message, wrong, impact, by) for wrong in uncorrected.values()]
    return _submit(request, id, owed, _("The correcting message has been sent."))


def _submit(
    request: HttpRequest, id: str, repairs: Sequence[Compensation | Retraction], done: str
) -> HttpResponse:
    stored = [submit_once(id, repair, request.POST.get("token", "")[:32]) for repair in repairs]
    wait_for_input(stored[-1], WAIT_SECONDS)
    traces = [trace for each in stored if (trace := trace_of(each))]
    if len(traces) < len(stored):
        messages.warning(request, _("It is queued. Its result will appear here."))
    elif refusal := next(filter(None, map(refusal_of, traces)), None):
        messages.error(request, translate_reason(refusal.why))
    else:
        messages.success(request, done)
    return redirect("conversations:detail", id)
