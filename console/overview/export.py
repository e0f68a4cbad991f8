"""A chart as a CSV file that a spreadsheet opens as it was written."""

from django.utils.translation import gettext as _

from console.overview.figures import Chart
from console.site.csv_export import csv_lines


def as_csv(chart: Chart) -> bytes:
    rows: list[tuple[str | float, ...]] = [(_("Code"), _("Name"), _("Turns"), *chart.columns)]
    for figure in chart.figures:
        # A spreadsheet would read the axis's "12-19" as a date of its own choosing.
        name = figure.code if chart.is_timeline else figure.label
        rows.append((figure.code, name, figure.turns, *figure.more))
    return b"".join(csv_lines(rows))
