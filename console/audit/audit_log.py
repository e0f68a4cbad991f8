from collections.abc import Iterator

from django import forms
from django.contrib.auth.decorators import login_required, permission_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from console.audit.details import describe_detail, describe_subject
from console.site.csv_export import csv_response
from traces.search.time_range import TimeRangeForm
from turns.store.models import AuditEntry, Conversation

PAGE = 100
COLUMNS = ("at", "actor", "act", "subject", "conversation", "detail")

auditors_only = permission_required("turns.view_audit", raise_exception=True)


class Filter(TimeRangeForm):
    actor = forms.CharField(label=_("Who"), required=False, max_length=150)
    act = forms.ChoiceField(label=_("Act"), required=False, choices=[("", _("Any")), *AuditEntry.Act.choices])
    about = forms.CharField(label=_("Id"), required=False, max_length=150)
    before = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        found = AuditEntry.objects.filter(**{name: given[name] for name in ("actor", "act") if name in given})
        if about := given.get("about"):
            found = found.filter(Q(subject=about) | Q(conversation=about))
        if since := given.get("since"):
            found = found.filter(at__gte=since)
        if until := given.get("until"):
            found = found.filter(at__lt=until)
        if before := given.get("before"):
            found = found.filter(id__lt=before)
        return found.order_by("-id")


@login_required
@auditors_only
@require_safe
def audit_log(request: HttpRequest) -> HttpResponse:
    form = Filter(request.GET)
    entries = list(form.entries()[: PAGE + 1])
    existing = Conversation.objects.filter(id__in={entry.conversation for entry in entries})
    context = {
        "form": form,
        "existing": set(existing.values_list("id", flat=True)),
        "rows": [(entry, describe_detail(entry), describe_subject(entry)) for entry in entries[:PAGE]],
        "older": entries[PAGE - 1].id if len(entries) > PAGE else None,
    }
    return render(request, "audit/log.html", context, status=400 if form.errors else 200)


@login_required
@auditors_only
@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    form = Filter(request.GET)
    if not form.is_valid():
        return audit_log(request)
    return csv_response("audit.csv", _rows(form.entries()))


def _rows(entries: QuerySet[AuditEntry]) -> Iterator[tuple[str, ...]]:
    yield COLUMNS
    # In batches, not by cursor: a server may ask for the next line from another thread.
    batch = list(entries[:1000])
    while batch:
        yield from (
            (entry.at.isoformat(), *(getattr(entry, name) for name in COLUMNS[1:])) for entry in batch
        )
        batch = list(entries.filter(id__lt=batch[-1].id)[:1000])
