"""Deciding and claiming. The approval id is in the URL, so a form can affect no other approval."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from approvals import claims
from approvals.decision_result import decision_result_of
from approvals.forms import DecisionForm
from approvals.submit import submit_once
from approvals.views import waiting
from approvals.views.permissions import deciders_only, viewer_of
from approvals.views.queue import card_page, card_url, filter_of, move_on, record_of
from approvals.votes import submit_decision
from turns.core.contracts.inputs import Decision, Refusal, WithdrawVote
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn


@login_required
@deciders_only
@require_POST
def decide(request: HttpRequest, id: str) -> HttpResponse:
    record, chosen, form = record_of(id), filter_of(request), DecisionForm(request.POST)
    if not form.is_valid():
        return card_page(request, record, 400, form=form)
    decision = Decision(
        approval=record.id,
        approve=form.cleaned_data["decision"] == "approve",
        by=operator_of(request.user),
        reason=form.cleaned_data["reason"],
        comment=form.cleaned_data["comment"],
        read_through=form.cleaned_data["read_through"] or 0,
    )
    submitted = submit_decision(record, decision)
    if isinstance(submitted, Refusal):
        return _refuse(request, id, form, submitted)
    wait_for_turn(submitted, waiting.WAIT_SECONDS)
    trace = trace_of(submitted)
    if trace is None:
        # Stay on the card, which polls, because the vote may still be refused.
        messages.warning(request, _("Your decision is stored, but no worker has processed it yet."))
        return redirect(card_url(record, chosen))
    if refusal := refusal_of(trace):
        return _refuse(request, id, form, refusal)
    if not form.cleaned_data["move_on"]:
        return redirect(card_url(record, chosen))
    record = record_of(id)
    result = decision_result_of(record, site_ports().now())
    message = render_to_string("approvals/decided.html", {"record": record, "result": result})
    messages.add_message(request, messages.DEFAULT_LEVELS[result.tone.upper()], message)
    return move_on(request, record)


@login_required
@deciders_only
@require_POST
def withdraw(request: HttpRequest, id: str) -> HttpResponse:
    record, by = record_of(id), operator_of(request.user)
    # The vote is the token, so a double click is one input, and a later vote can be taken back too.
    if vote := next((each for each in record.approval.votes if each.by.id == by.id), None):
        stored = submit_once(record.conversation_id, WithdrawVote(approval=id, by=by), vote.evidence)
        if waiting.wait_for_refusal(request, stored):
            return card_page(request, record_of(id), 409, not_applied=True)
    return redirect(card_url(record, filter_of(request)))


@login_required
@deciders_only
@require_POST
def claim(request: HttpRequest, id: str) -> HttpResponse:
    """For htmx the redirect returns only the polled part, so a half-typed comment is kept."""
    record, viewer, now = record_of(id), viewer_of(request), site_ports().now()
    if "release" in request.POST:
        claims.release(record, viewer.id)
    elif viewer.available(record, now).reject:
        claims.claim(record, viewer.id, now)
    return redirect(card_url(record, filter_of(request)))


def _refuse(request: HttpRequest, id: str, form: DecisionForm, refusal: Refusal) -> HttpResponse:
    status = 409 if refusal.code in ("NOT_PENDING", "INPUT_PARKED", "MESSAGE_UNREAD") else 403
    record = record_of(id)
    voted = any(vote.by.id == str(request.user.pk) for vote in record.approval.votes)
    return card_page(request, record, status, form=form, refusal=refusal, voted_before=voted)
