"""CSV that a spreadsheet opens as it was written."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def csv_response(name: str, rows: Iterable[Iterable[str | float]]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(csv_lines(rows), "text/csv; charset=utf-8", headers=headers)


def csv_lines(rows: Iterable[Iterable[str | float]]) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    yield codecs.BOM_UTF8
    for row in rows:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_escape_formula, row))
        yield line.getvalue().encode()


def _escape_formula(cell: str | float) -> str | float:
    """Quotes don't stop a formula, and some spreadsheets read a full-width sign as one too."""
    is_formula = isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip().startswith(
        tuple("=+-@")
    )
    return f"'{cell}" if is_formula else cell
