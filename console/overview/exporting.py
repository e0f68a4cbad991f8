"""A chart as a CSV file that a spreadsheet opens as it was written."""

from django.utils.translation import gettext as _

from console.overview.figures import Chart
from console.spreadsheets import csv_lines


def as_csv(chart: Chart) -> bytes:
    rows: list[tuple[str | float, ...]] = [(_("Code"), _("Name"), _("Turns"), *chart.columns)]
    rows += [(figure.code, figure.label, figure.turns, *figure.more) for figure in chart.figures]
    return b"".join(csv_lines(rows))
