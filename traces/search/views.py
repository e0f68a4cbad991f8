from django import forms
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from traces.search.filters import Filter, FilterForm, typed
from traces.search.menus import menus_for
from traces.search.neighbours import turn_url
from traces.search.queries import Place, find
from traces.search.rows import rows_of

PAGE = 50


class PlaceField(forms.Field):
    def to_python(self, value: str | None) -> Place | None:
        try:
            return Place.parse(value) if value else None
        except ValueError:
            raise forms.ValidationError(_("This link names no page of the list.")) from None


class PageForm(FilterForm):
    older = PlaceField(label=_("Page"), required=False)
    newer = PlaceField(label=_("Page"), required=False)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def turns(request: HttpRequest) -> HttpResponse:
    form = PageForm(request.GET)
    valid = form.is_valid()
    chosen = form.chosen()
    context = {
        "form": form,
        "words": request.GET.get("q", "").replace("\0", ""),
        "since": typed(chosen.since),
        "until": typed(chosen.until),
        "menus": menus_for(chosen),
        "filtered": form.has_changed(),
    }
    if valid:
        context |= _page(chosen, form.cleaned_data["older"], form.cleaned_data["newer"])
    return render(request, "traces/search.html", context, status=200 if valid else 400)


def _page(chosen: Filter, older: Place | None, newer: Place | None) -> dict[str, object]:
    found = find(chosen, PAGE + 1, newer or older, newer=bool(newer))
    entries, more = found[:PAGE], len(found) > PAGE
    if not entries:
        return {}
    if newer:
        entries.reverse()
    has_newer, has_older = (more, True) if newer else (bool(older), more)
    return {
        "rows": [(row, turn_url(row.entry, chosen)) for row in rows_of(entries, chosen.words)],
        "newer_url": has_newer and chosen.url(newer=str(Place.of(entries[0]))),
        "older_url": has_older and chosen.url(older=str(Place.of(entries[-1]))),
    }
