"""CSV that a spreadsheet opens with its accents intact and without running anyone's text as a formula."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from studies.formula_guard import guarded

ENCODING = "utf-8-sig"  # without the byte order mark, Excel assumes the computer's own code page
QUOTED = re.compile(r'[",;\t\r\n]')


def text_cell(text: str) -> str:
    """Quoting a cell at a time lets a large table do it once for each distinct value, unlike the csv module."""
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if QUOTED.search(text) else text


def header_line(names: Iterable[str]) -> bytes:
    return "".encode(ENCODING) + lines([map(text_cell, names)])


def lines(rows: Iterable[Iterable[str]]) -> bytes:
    """From cells that are ready to be written."""
    return "\r\n".join([*map(",".join, rows), ""]).encode()


def csv_response(filename: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    """A small download. Truth values become 1 and 0, times UTC, and None an empty cell."""
    content = header_line(header) + lines(map(_cell, row) for row in rows)
    headers = {"Cache-Control": "no-store", "Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, int | float):
        return str(value)
    return "" if value is None else text_cell(str(value))
