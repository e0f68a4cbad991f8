"""Editing an approval's arguments, and asking the customer a question."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from approvals.edit_form import EditForm
from approvals.forms import CommentForm
from approvals.htmx import is_htmx
from approvals.submit import MessageForm, submit_once
from approvals.views.permissions import deciders_only, viewer_of
from approvals.views.queue import card_page, card_url, filter_of, record_of
from approvals.views.waiting import wait_for_refusal
from approvals.votes import OVER_LIMIT
from turns.core.contracts.inputs import Edit, OperatorReply
from turns.pipeline.operator_replies import warning_for
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of, submit


@login_required
@deciders_only
@require_POST
def edit(request: HttpRequest, id: str) -> HttpResponse:
    """An htmx request only previews the edit: it returns the button label and the differences."""
    record, viewer, now = record_of(id), viewer_of(request), site_ports().now()
    url, form = card_url(record, filter_of(request)), EditForm(record, viewer, now, request.POST)
    if is_htmx(request):
        return render(request, "approvals/card/edit_preview.html", {"edit_form": form, "typing": True})
    comment = CommentForm(request.POST, prefix="edit")
    again = partial(card_page, request, edit_form=form, comment_form=comment)
    available = viewer.available(record, now)
    if not available.edit:
        return again(record, 409 if available.obstacle == "ended" else 403, not_applied=True)
    if not (form.is_valid() and comment.is_valid()):
        return again(record, 400)
    by, note = operator_of(request.user), comment.cleaned_data["comment"]
    limit = None if viewer.limit is None else str(viewer.limit)
    change = Edit(approval=id, values=form.changes, by=by, comment=note, limit=limit)
    if refusal := wait_for_refusal(request, submit(record.conversation_id, change, site_ports())):
        if refusal.code not in ("EDIT_BLOCKED", "INVALID_CHANGE", OVER_LIMIT):
            return again(record_of(id), 409, not_applied=True)
        form.add_refusal(refusal)
        return again(record_of(id), 422)
    return redirect(url)


@login_required
@deciders_only
@require_POST
def ask(request: HttpRequest, id: str) -> HttpResponse:
    record, now, form = record_of(id), site_ports().now(), MessageForm(request.POST)
    url, again = card_url(record, filter_of(request)), partial(card_page, request, question_form=form)
    if not viewer_of(request).available(record, now).ask:
        return again(record, 409, not_applied=True)
    if not form.is_valid():
        return again(record, 400)
    text = form.cleaned_data["text"]
    if warning := warning_for(text, request.POST.get("anyway", ""), record.conversation.state, now):
        return card_page(request, record, 422, question_form=form, **warning)
    question = OperatorReply(text=text, by=operator_of(request.user), approval=id)
    if wait_for_refusal(request, submit_once(record.conversation_id, question, form.idempotency_token)):
        return again(record_of(id), 409, not_applied=True, question_form=form.with_new_token())
    return redirect(url)
