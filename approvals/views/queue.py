"""The approval queue and card. htmx requests get only the part that is polled."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from approvals import customer, holds
from approvals.available_actions import Viewer
from approvals.card import card_details_of
from approvals.decision_result import decision_result_of, votes_on
from approvals.display import show
from approvals.edit_form import EditForm
from approvals.forms import VIEWS, CommentForm, FilterForm
from approvals.htmx import is_htmx
from approvals.queue import Filter, entry_of, listed, next_after, questions_on
from approvals.replacements import replacements_of
from approvals.submit import MessageForm
from approvals.views.permissions import readers_only, viewer_of
from approvals.votes import MAX_COMMENT, Reason
from turns.pipeline.ports import site_ports
from turns.store.models import ApprovalRecord
from turns.store.playbooks import playbook_of

PAGE_SIZE = 50


def filter_of(request: HttpRequest) -> Filter:
    form = FilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    return Filter(**form.cleaned_data)


def record_of(id: str) -> ApprovalRecord:
    return get_object_or_404(ApprovalRecord.objects.select_related("conversation", "claim__user"), id=id)


def card_url(record: ApprovalRecord, chosen: Filter) -> str:
    return reverse("approvals:detail", args=[record.id]) + chosen.query


@login_required
@readers_only
@require_safe
def queue_page(request: HttpRequest) -> HttpResponse:
    chosen, viewer, now = filter_of(request), viewer_of(request), site_ports().now()
    page = Paginator(listed(chosen, viewer, now), PAGE_SIZE).get_page(request.GET.get("page"))
    questions = questions_on(list(page))
    entries = [entry_of(record, viewer, now, questions.get(record.id, "")) for record in page]
    context = {"filter": chosen, "page": page, "entries": entries, "now": now}
    if is_htmx(request):
        return render(request, "approvals/queue_update.html", context)
    tools = listed(Filter(chosen.show), viewer, now).order_by().values_list("tool", flat=True).distinct()
    context |= {
        "tools": sorted({*tools, chosen.tool} - {""}),
        "tabs": [(label, Filter(show, chosen.tool)) for show, label in VIEWS],
    }
    return render(request, "approvals/queue.html", context)


@login_required
@readers_only
@require_safe
def detail(request: HttpRequest, id: str) -> HttpResponse:
    if is_htmx(request):
        return render(
            request, "approvals/card_update.html", _polled_context(record_of(id), viewer_of(request))
        )
    return card_page(request, record_of(id))


@login_required
@readers_only
@require_safe
def next_approval(request: HttpRequest, id: str) -> HttpResponse:
    return move_on(request, record_of(id))


def move_on(request: HttpRequest, record: ApprovalRecord) -> HttpResponse:
    chosen = filter_of(request)
    found = next_after(record, chosen, viewer_of(request), site_ports().now())
    return redirect(card_url(found, chosen) if found else reverse("approvals:queue") + chosen.query)


def card_page(request: HttpRequest, record: ApprovalRecord, status: int = 200, **extra: Any) -> HttpResponse:
    viewer = viewer_of(request)
    context = _polled_context(record, viewer)
    actions = customer.other_actions(record, context["now"])
    context |= {
        "filter": filter_of(request),
        "details": card_details_of(record),
        "actions": actions[: customer.EARLIER_ACTIONS],
        "more_actions": len(actions) > customer.EARLIER_ACTIONS,
        "reasons": Reason.choices,
        "max_comment": MAX_COMMENT,
        "edit_form": EditForm(record, viewer, context["now"]),
        "comment_form": CommentForm(prefix="edit"),
        "question_form": MessageForm(),
        "earlier_files": customer.earlier_messages_with_attachments(record.conversation_id),
    }
    return render(request, "approvals/card.html", context | extra, status=status)


def _polled_context(record: ApprovalRecord, viewer: Viewer) -> dict[str, Any]:
    """The parts of a card that can change while it is open."""
    now, playbook = site_ports().now(), playbook_of(record.playbook_id)
    return {
        "now": now,
        "record": record,
        "entry": entry_of(record, viewer, now, questions_on([record]).get(record.id, "")),
        "replacements": replacements_of(record),
        "counts_working_hours": playbook.working_hours is not None,
        "limit": "" if viewer.limit is None else show(str(viewer.limit), "money", playbook),
        "votes": votes_on(record),
        "result": decision_result_of(record, now),
        "later": customer.since_confirming(record),
        "holds": holds.shown_on(record),
        "transcript": customer.recent_messages(record.conversation_id),
    }
