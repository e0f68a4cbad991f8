"""Lists the conversations or ratings behind one figure, on a page and as CSV."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_required, permission_required
from django.core.paginator import Paginator
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from console.overview.conversations import OUTCOMES, RATINGS, Conversations
from console.overview.views import period_form, refuse
from console.site.csv_export import csv_response
from turns.pipeline.ports import site_ports
from turns.store.models import Conversation, Message

PAGE = 50
BATCH = 1000
# These are explained by the last message. For the rest that is mostly "yes", and the first says more.
_SHOW_LAST_MESSAGE = ("not_understood", "abandoned")


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def rows(request: HttpRequest, name: str, as_csv: bool = False) -> HttpResponseBase:
    label = (OUTCOMES | RATINGS).get(name)
    if label is None:
        raise Http404
    form = period_form(request)
    if not form.is_valid():
        return refuse(request, form)
    period = form.period
    found = _rows(Conversations(period, site_ports().now()), name)
    if as_csv:
        header = (_("Conversation"), _("Playbook"), _("Time (UTC)"), _("Code"))
        return csv_response(f"warrant-{name}-{period.first}-{period.last}.csv", _lines(header, found, name))
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    messages = _messages(list(page), name)
    listed = [
        (row, messages.get(row["message_id"] if name in RATINGS else row["conversation_key"])) for row in page
    ]
    context = {"name": name, "label": label, "is_rating": name in RATINGS, "period": period, "page": page}
    return render(
        request,
        "overview/rows.html",
        context | {"rows": listed, "shows_last_message": name in _SHOW_LAST_MESSAGE},
    )


def _rows(conversations: Conversations, name: str) -> QuerySet[Any, Any]:
    found: QuerySet[Any, Any]
    if name in RATINGS:
        found = conversations.ratings(name).values(
            "pk",
            "created_at",
            "message_id",
            conversation_key=F("conversation"),
            playbook_name=F("conversation__playbook"),
        )
    else:
        found = conversations.with_outcome(name).values(
            "pk", "created_at", conversation_key=F("id"), playbook_name=F("playbook")
        )
    return found.order_by("-created_at", "-pk")


def _messages(listed: list[dict[str, Any]], name: str) -> dict[str, Message]:
    """The reply that was rated, by its id; or one of the customer's messages, by its conversation."""
    if name in RATINGS:
        return Message.objects.in_bulk([row["message_id"] for row in listed])
    written = Message.objects.filter(conversation=OuterRef("id"), role=Message.Role.CUSTOMER)
    chosen = Conversation.objects.filter(id__in=[row["conversation_key"] for row in listed]).values_list(
        Subquery(written.order_by("-number" if name in _SHOW_LAST_MESSAGE else "number").values("id")[:1])
    )
    return {message.conversation_id: message for message in Message.objects.filter(id__in=chosen)}


def _lines(header: tuple[str, ...], found: QuerySet[Any, Any], name: str) -> Iterator[tuple[str, ...]]:
    yield header
    # In batches, not by cursor: a server may ask for the next line from another thread.
    batch = list(found[:BATCH])
    while batch:
        yield from (
            (row["conversation_key"], row["playbook_name"], f"{row['created_at']:%Y-%m-%d %H:%M:%S}", name)
            for row in batch
        )
        at, pk = batch[-1]["created_at"], batch[-1]["pk"]
        batch = list(found.filter(Q(created_at__lt=at) | Q(pk__lt=pk), created_at__lte=at)[:BATCH])
