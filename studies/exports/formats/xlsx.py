"""An Excel workbook, streamed, with a sheet for each table. Text is written as text, so it needs no apostrophe."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from studies.exports.formats import Content
from studies.exports.formats.csv import each_distinct, iso_times

SHEET_ROWS = 1_048_575  # under the header
CELL_UNITS = 32_767  # Excel counts UTF-16 units
PIECE = 16_000  # characters, each of which can be two units
CONTINUED = " [continued on the sheet “long cells”]"


def write(path: Path, *contents: Content) -> None:
    with Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent}) as workbook:
        workbook.set_properties({"title": contents[0].title})
        overflow: list[tuple[Any, ...]] = []
        for content in contents:
            header, rows = [column.name for column in content.columns], _rows(content)
            first = list(islice(rows, 1))
            for part in count(1):
                sheet = _add_sheet(workbook, content.name if part == 1 else f"{content.name} {part}", header)
                _fill(sheet, 1, iter(first), header, overflow)
                _fill(sheet, 2, islice(rows, SHEET_ROWS - 1), header, overflow)
                if not (first := list(islice(rows, 1))):
                    break
        if overflow:
            header = ["sheet", "row", "column", "part", "text"]
            _fill(_add_sheet(workbook, "long cells", header), 1, iter(overflow), header, [])


def _rows(content: Content) -> Iterator[tuple[Any, ...]]:
    for batch in content.batches():
        cells = (
            each_distinct(batch[column.name], iso_times if column.type == "datetime" else lambda found: found.tolist())
            for column in content.columns
        )
        yield from zip(*cells, strict=True)


def _add_sheet(workbook: Workbook, name: str, header: Sequence[str]) -> Any:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for index, title in enumerate(header):
        sheet.set_column(index, index, max(len(title) + 2, 12))
    sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
    return sheet


def _fill(
    sheet: Any, start: int, rows: Iterator[tuple[Any, ...]], header: Sequence[str], overflow: list[tuple[Any, ...]]
) -> None:
    for row, values in enumerate(rows, start):
        for column, value in enumerate(values):
            if not isinstance(value, str):
                sheet.write_number(row, column, float(value))
            elif len(value) > PIECE and len(value.encode("utf-16-le")) > 2 * CELL_UNITS:
                first, *rest = (value[at : at + PIECE] for at in range(0, len(value), PIECE))
                _write_text(sheet, row, column, first + CONTINUED)
                overflow += [(sheet.name, row + 1, header[column], part, text) for part, text in enumerate(rest, 2)]
            elif value:
                _write_text(sheet, row, column, value)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the sheet as raw XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
