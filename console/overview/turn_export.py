"""The turns that match a filter, as rows for a spreadsheet. They hold ids and codes, and no text."""

from collections.abc import Iterator
from itertools import chain

from django.contrib.auth.decorators import login_required, permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from console.site.csv_export import csv_response
from traces.models import Entry
from traces.search.filters import Filter, FilterForm
from traces.search.queries import Cursor, find
from traces.search.tag_names import KINDS, STAGES
from traces.search.views import turns
from traces.tags import TOKENS_IN, TOKENS_OUT, TagKind, amounts_in, split, tag, tags_in

BATCH = 1000
_KINDS = [kind for kind in KINDS if kind not in (TagKind.STAGE, TagKind.SLOW)]

Row = tuple[str | float, ...]


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def export(request: HttpRequest) -> HttpResponseBase:
    form = FilterForm(request.GET)
    if not form.is_valid():
        return turns(request)
    filters = form.to_filter()
    # Their searches for words are audited as reveals, which a response that streams would escape.
    if filters.words and not request.user.has_perm("turns.see_personal"):
        raise PermissionDenied
    return csv_response("warrant-turns.csv", chain([_header()], _rows(filters)))


def _header() -> Row:
    return (
        *(_("Turn"), _("Conversation"), _("Started (UTC)")),
        *(str(KINDS[kind]) for kind in _KINDS),
        *(_("Approval wait (s)"), _("Input tokens"), _("Output tokens")),
        *(f"{label} (ms)" for label in STAGES.values()),
    )


def _rows(filters: Filter) -> Iterator[Row]:
    """In batches, not by cursor: a server may ask for the next line from another thread."""
    batch = find(filters, BATCH)
    while batch:
        amounts = dict(
            Entry.objects.filter(id__in=[entry.id for entry in batch]).values_list("id", "amounts")
        )
        yield from (_row(entry, amounts[entry.id]) for entry in batch if entry.id in amounts)
        batch = find(filters, BATCH, Cursor.of(batch[-1])) if len(batch) == BATCH else []


def _row(entry: Entry, pairs: str) -> Row:
    tags, amounts = sorted(map(split, tags_in(entry.terms))), amounts_in(pairs)
    stages = (amounts.get(tag(TagKind.STAGE, stage)) for stage in STAGES)
    return (
        *(entry.turn, entry.conversation_id, f"{entry.started_at:%Y-%m-%d %H:%M:%S}"),
        *(" ".join(value for of, value in tags if of == kind) for kind in _KINDS),
        amounts.get(tag(TagKind.WAIT, "decided"), ""),
        *(
            sum(n for name, n in amounts.items() if split(name)[0] == kind)
            for kind in (TOKENS_IN, TOKENS_OUT)
        ),
        *("" if microseconds is None else microseconds / 1000 for microseconds in stages),
    )
