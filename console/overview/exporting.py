"""A chart as a CSV file that a spreadsheet opens as it was written."""

import csv
import io
import unicodedata

from django.utils.translation import gettext as _

from console.overview.figures import Chart


def as_csv(chart: Chart) -> bytes:
    rows: list[tuple[str | float, ...]] = [(_("Code"), _("Name"), _("Turns"), *chart.columns)]
    rows += [(figure.code, figure.label, figure.turns, *figure.more) for figure in chart.figures]
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_defused, row) for row in rows)
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    return out.getvalue().encode("utf-8-sig")


def _defused(cell: str | float) -> str | float:
    """Quotes don't stop a formula, and some spreadsheets read a full-width sign as one too."""
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip().startswith(
        ("=", "+", "-", "@")
    ):
        return f"'{cell}"
    return cell
