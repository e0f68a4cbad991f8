from django.contrib.auth.decorators import login_required, permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from console.overview import chart_layout
from console.overview.conversations import needs_reindex
from console.overview.figures import CHARTS, Chart, Overview
from console.overview.period import PRESETS, PeriodForm
from console.site.csv_export import csv_lines
from turns.pipeline.ports import site_ports


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def overview(request: HttpRequest) -> HttpResponse:
    form = period_form(request)
    if not form.is_valid():
        return refuse(request, form)
    period = form.period
    figures = Overview(period, site_ports().now())
    context = {
        "form": form,
        "period": period,
        "first": period.first.isoformat(),
        "last": period.last.isoformat(),
        "needs_reindex": needs_reindex(),
        "presets": PRESETS,
        "preset": period.days if period.last == form.today else None,
    }
    if figures.turn_count:
        charts = {name: draw(figures) for name, draw in CHARTS.items()}
        turns = charts.pop("turns")
        columns, lines = chart_layout.columns(turns)
        context |= {
            "headlines": figures.headlines(),
            "turns": turns,
            "columns": columns,
            "lines": lines,
            "charts": [(name, chart, chart_layout.bars(chart)) for name, chart in charts.items()],
        }
    return render(request, "overview/overview.html", context)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def export(request: HttpRequest, name: str) -> HttpResponse:
    if name not in CHARTS:
        raise Http404
    form = period_form(request)
    if not form.is_valid():
        return refuse(request, form)
    period = form.period
    disposition = content_disposition_header(True, f"warrant-{name}-{period.first}-{period.last}.csv")
    return HttpResponse(
        as_csv(CHARTS[name](Overview(period, site_ports().now()))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def period_form(request: HttpRequest) -> PeriodForm:
    return PeriodForm(request.GET, site_ports().now().date())


def refuse(request: HttpRequest, form: PeriodForm) -> HttpResponse:
    typed = {name: request.GET.get(name, "") for name in ("first", "last")}
    return render(request, "overview/overview.html", {"form": form, "presets": PRESETS, **typed}, status=400)


def as_csv(chart: Chart) -> bytes:
    rows: list[tuple[str | float, ...]] = [(_("Code"), _("Name"), chart.unit or _("Turns"), *chart.columns)]
    for figure in chart.figures:
        # A spreadsheet would parse the axis label "12-19" as a date, guessing the year.
        name = figure.code if chart.is_timeline else figure.label
        rows.append((figure.code, name, figure.turns, *figure.more))
    return b"".join(csv_lines(rows))
