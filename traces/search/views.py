from django import forms
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from traces.search.filters import Filter, FilterForm
from traces.search.menus import menus_for
from traces.search.neighbours import turn_url
from traces.search.queries import MAX_COUNTED, Cursor, count_matches, find
from traces.search.rows import rows_of

PAGE = 50


class CursorField(forms.Field):
    def to_python(self, value: str | None) -> Cursor | None:
        try:
            return Cursor.parse(value) if value else None
        except ValueError:
            raise forms.ValidationError(_("This link is not a valid page of the list.")) from None


class PageForm(FilterForm):
    older = CursorField(label=_("Page"), required=False)
    newer = CursorField(label=_("Page"), required=False)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def turns(request: HttpRequest) -> HttpResponse:
    form = PageForm(request.GET)
    valid = form.is_valid()
    filters = form.to_filter()
    context = {
        "form": form,
        "words": request.GET.get("q", "").replace("\0", ""),
        "menus": menus_for(filters),
        "filtered": form.has_changed(),
    }
    if valid:
        context |= _page(filters, form.cleaned_data["older"], form.cleaned_data["newer"])
    return render(request, "traces/search.html", context, status=200 if valid else 400)


def _page(filters: Filter, older: Cursor | None, newer: Cursor | None) -> dict[str, object]:
    found = find(filters, PAGE + 1, newer or older, newer=bool(newer))
    entries, more = found[:PAGE], len(found) > PAGE
    if not entries:
        return {}
    if newer:
        entries.reverse()
    has_newer, has_older = (more, True) if newer else (bool(older), more)
    return {
        "total": count_matches(filters) if has_newer or has_older else len(entries),
        "max_counted": MAX_COUNTED,
        "rows": [(row, turn_url(row.entry, filters)) for row in rows_of(entries, filters.words)],
        "newer_url": has_newer and filters.url(newer=str(Cursor.of(entries[0]))),
        "older_url": has_older and filters.url(older=str(Cursor.of(entries[-1]))),
    }
