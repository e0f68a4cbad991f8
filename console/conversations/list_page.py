"""The paginated conversation list, built with a constant number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django import forms
from django.db.models import F, OuterRef, Q, Subquery, Window
from django.db.models.functions import RowNumber
from django.utils.translation import gettext_lazy as _

from approvals.badges import Badge
from console.conversations.badges import request_badge
from console.conversations.labels import customer_of, task_label
from traces.search.filters import query_field
from traces.search.queries import find_conversations
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import ControlMode
from turns.store.models import ClosedRequest, Conversation, Message
from turns.store.playbooks import active_names, playbook_of

PAGE = 50
REQUESTS_PER_ROW = 3


class ListFilter(forms.Form):
    q = query_field()
    playbook = forms.ChoiceField(
        label=_("Playbook"),
        required=False,
        choices=lambda: [("", _("All playbooks")), *((name, name) for name in active_names())],
    )
    person = forms.BooleanField(label=_("With a person"), required=False)
    # Pagination cursor: the last row of the previous page.
    before = forms.DateTimeField(label=_("Page"), required=False)
    after = forms.SlugField(label=_("Page"), required=False)


@dataclass(frozen=True)
class Row:
    conversation: Conversation
    customer: str
    requests: list[tuple[str, Badge]]
    more_requests: int
    last_message: Message | None
    has_agent: bool


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    last: Conversation | None = None  # set if older ones follow
    total: int | None = None  # only a search is counted
    omits_older_matches: bool = False


def page_of_rows(q: str, playbook: str, person: bool, before: datetime | None, after: str) -> Page:
    found = Conversation.objects.order_by("-updated_at", "id")
    if playbook:
        found = found.filter(playbook=playbook)
    if person:
        found = found.filter(control=ControlMode.PERSON)
    total, omits_older_matches = None, False
    if q:
        ids, omits_older_matches = find_conversations(q)
        found = found.filter(id__in=ids)
        total = found.count()
    if before:
        found = found.filter(Q(updated_at__lt=before) | Q(id__gt=after), updated_at__lte=before)
    last = Message.objects.filter(conversation=OuterRef("id"), number=OuterRef("message_count"))
    page = list(found.annotate(last_message=Subquery(last.values("id")))[: PAGE + 1])
    messages = Message.objects.in_bulk([each.last_message for each in page if each.last_message])
    closed = _recently_closed([each.id for each in page])
    rows = [_row(each, closed[each.id], messages.get(each.last_message)) for each in page[:PAGE]]
    return Page(rows, rows[-1].conversation if len(page) > PAGE else None, total, omits_older_matches)


def _recently_closed(ids: list[str]) -> dict[str, list[Request]]:
    age = Window(RowNumber(), partition_by=F("conversation"), order_by=("-version", "-id"))
    rows = ClosedRequest.objects.filter(conversation_id__in=ids).annotate(age=age)
    closed = defaultdict(list)
    for row in rows.filter(age__lte=REQUESTS_PER_ROW).order_by("-version", "-id"):
        closed[row.conversation_id].append(row.request)
    return closed


def _row(conversation: Conversation, closed: list[Request], last_message: Message | None) -> Row:
    state = conversation.state
    playbook = playbook_of(state.playbook)
    requests = [*reversed(state.requests), *closed][:REQUESTS_PER_ROW]
    return Row(
        conversation=conversation,
        customer=customer_of(state, playbook),
        requests=[(task_label(playbook, request.task), request_badge(request)) for request in requests],
        more_requests=state.opened - len(requests),
        last_message=last_message,
        has_agent=state.agent is not None,
    )
