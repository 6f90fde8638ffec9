"""An Excel workbook, streamed, with a sheet for each table. Text is written as text, so it needs no apostrophe.

XlsxWriter makes the workbook and its headers. The rows are put in afterwards, each distinct value encoded once, because
its cell-by-cell writing takes ten times as long.
"""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from math import isfinite
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

from studies.exports.formats import Content
from studies.exports.formats.csv import each_distinct, iso_times
from studies.exports.tables.schema import Column, Type

SHEET_ROWS = 1_048_575  # under the header
CELL_UNITS = 32_767  # Excel counts UTF-16 units
PIECE = 16_000  # characters, each of which can be two units
CONTINUED = " [continued on the sheet “long cells”]"
EMPTY = "/>"
BUFFER = 2**20
LONG_CELLS = (
    Column("sheet", "string", "Sheet of the cell"),
    Column("row", "integer", "Its row"),
    Column("column", "string", "Its column"),
    Column("part", "integer", "Part of its text, from 2"),
    Column("text", "string", "That part"),
)
# What XML cannot hold is written as _x0001_, and so is the underscore of text that looks like that.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}[_\x00-\x08\x0b-\x1f\ufffe\uffff])")


@dataclass
class Sheet:
    name: str
    columns: Sequence[Column]
    file: Path  # of its rows' XML
    rows: int = 0


def write(path: Path, *contents: Content) -> None:
    with TemporaryDirectory(dir=path.parent) as scratch:
        overflow: list[tuple[Any, ...]] = []
        sheets = [sheet for content in contents for sheet in _fill(Path(scratch), content, overflow)]
        if overflow:
            rests = pd.DataFrame(overflow, columns=[column.name for column in LONG_CELLS])
            sheets += _fill(Path(scratch), Content("long cells", "", LONG_CELLS, {}, lambda: iter([rests])), [])
        _assemble(path, contents[0].title, sheets)


def _fill(folder: Path, content: Content, overflow: list[tuple[Any, ...]]) -> list[Sheet]:
    sheets: list[Sheet] = []

    def add_sheet() -> None:
        name = f"{content.name} {len(sheets) + 1}" if sheets else content.name
        sheets.append(Sheet(name, content.columns, folder / name))
        sheets[-1].file.touch()

    add_sheet()
    for batch in content.batches():
        while len(batch):
            if sheets[-1].rows == SHEET_ROWS:
                add_sheet()
            room = SHEET_ROWS - sheets[-1].rows
            _append(sheets[-1], batch.iloc[:room], overflow)
            batch = batch.iloc[room:]
    return sheets


def _append(sheet: Sheet, batch: pd.DataFrame, overflow: list[tuple[Any, ...]]) -> None:
    first = sheet.rows + 2  # Excel counts from 1, which is the header
    starts = (f'<c r="{xl_col_to_name(place)}{{0}}"{{{place + 1}}}' for place in range(len(sheet.columns)))
    row = '<row r="{0}">' + "".join(starts) + "</row>"
    cells = (each_distinct(batch[column.name], CELLS[column.type], missing=EMPTY) for column in sheet.columns)
    with sheet.file.open("a", encoding="utf-8", newline="", buffering=BUFFER) as file:
        file.writelines(map(row.format, map(str, count(first)), *cells))
    sheet.rows += len(batch)
    rests = [
        (sheet.name, first + at, column.name, part, text)
        for column in sheet.columns
        if column.type == "string"
        for at in np.flatnonzero(batch[column.name].str.len() > PIECE).tolist()
        for part, text in enumerate(_pieces(batch[column.name].iloc[at])[1:], 2)
    ]
    overflow += sorted(rests, key=itemgetter(1))


def _pieces(text: str) -> list[str]:
    if len(text.encode("utf-16-le")) <= 2 * CELL_UNITS:
        return [text]
    first, *rest = (text[at : at + PIECE] for at in range(0, len(text), PIECE))
    return [first + CONTINUED, *rest]


def _text(text: str) -> str:
    """A cell's XML from after its address. An inline string is never read as a formula, a number or a link."""
    if not text:
        return EMPTY
    safe = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", _pieces(text)[0] if len(text) > PIECE else text)
    space = ' xml:space="preserve"' if safe[0].isspace() or safe[-1].isspace() else ""
    return f' t="inlineStr"><is><t{space}>{escape(safe)}</t></is></c>'


def _numbers(numbers: "pd.Index[Any]") -> list[str]:
    return [f"><v>{each:.16G}</v></c>" if isfinite(each) else _text(str(each)) for each in numbers.tolist()]


CELLS: "dict[Type, Callable[[pd.Index[Any]], list[str]]]" = {
    "string": lambda texts: list(map(_text, texts.tolist())),
    "integer": _numbers,
    "number": _numbers,
    "boolean": _numbers,
    "datetime": lambda times: list(map(_text, iso_times(times))),
}


def _assemble(path: Path, title: str, sheets: Sequence[Sheet]) -> None:
    by_member = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with ZipFile(_headers_only(title, sheets)) as frame, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as workbook:
        for name in frame.namelist():
            if not (sheet := by_member.pop(name, None)):
                workbook.writestr(name, frame.read(name))
                continue
            extent = xl_range(0, 0, sheet.rows, len(sheet.columns) - 1)
            xml = re.sub(r'(?<=<dimension ref=")[^"]*', extent, frame.read(name).decode(), count=1)
            head, end, tail = xml.rpartition("</sheetData>")
            is_huge = 1.05 * (sheet.file.stat().st_size + len(xml)) > ZIP64_LIMIT  # zipfile's own margin
            with workbook.open(name, "w", force_zip64=is_huge) as member, sheet.file.open("rb") as rows:
                member.write(head.encode())
                shutil.copyfileobj(rows, member, BUFFER)
                member.write((end + tail).encode())
    assert not by_member


def _headers_only(title: str, sheets: Sequence[Sheet]) -> BytesIO:
    with Workbook(file := BytesIO(), {"constant_memory": True}) as workbook:
        workbook.set_properties({"title": title})
        bold = workbook.add_format({"bold": True})
        for sheet in sheets:
            worksheet = workbook.add_worksheet(sheet.name)
            worksheet.freeze_panes(1, 0)
            for place, column in enumerate(sheet.columns):
                worksheet.set_column(place, place, max(len(column.name) + 2, 12))
                worksheet.write_string(0, place, column.name, bold)
    return file
