"""CSV that a spreadsheet opens with its accents intact and without running anyone's text as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import IO

from django.http import HttpResponse
from django.utils.http import content_disposition_header

ENCODING = "utf-8-sig"  # without the byte order mark, Excel assumes the computer's own code page
# Apostrophes already in front of a formula get one more, so that dropping the first always gives the original.
FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)'*\s*[=+\-@]")


def as_text(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def encode_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows whose text has been through `as_text`."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode()


def write_header(file: IO[bytes] | HttpResponse, header: Sequence[str]) -> None:
    file.write("".encode(ENCODING) + encode_rows([map(as_text, header)]))


def csv_response(filename: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    """A small download. Truth values become 1 and 0, times UTC, and None an empty cell."""
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers={"Cache-Control": "no-store"})
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    write_header(response, header)
    response.write(encode_rows(map(_cell, row) for row in rows))
    return response


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return as_text(value) if isinstance(value, str) else value
