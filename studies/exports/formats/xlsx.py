"""An Excel workbook, with a sheet for each table. Text is written as text, so it needs no apostrophe.

The library wants every sheet at once, so each is first streamed into an Arrow file.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from rustpy_xlsxwriter import write_worksheets

from studies.exports.formats import Content
from studies.exports.formats.csv import each_distinct, iso_times
from studies.exports.tables.schema import Column

SHEET_ROWS = 1_048_575  # under the header
CELL_UNITS = 32_767  # Excel counts UTF-16 units
PIECE = 16_000  # characters, each of which can be two units
CONTINUED = " [continued on the sheet “long cells”]"
LONG_CELLS = (
    Column("sheet", "string", "Sheet of the cell"),
    Column("row", "integer", "Its row"),
    Column("column", "string", "Its column"),
    Column("part", "integer", "Part of its text, from 2"),
    Column("text", "string", "That part"),
)
# Excel's own times have no zone, and its truth values are not the 1 and 0 of the other formats.
TYPES = {
    "string": pa.string(),
    "datetime": pa.string(),
    "integer": pa.int64(),
    "boolean": pa.int64(),
    "number": pa.float64(),
}

Overflow = tuple[str, int, str, int, str]  # text that a cell cannot hold, as a row of LONG_CELLS


def write(path: Path, *contents: Content) -> None:
    with TemporaryDirectory(dir=path.parent) as scratch, ExitStack() as files:
        overflow: list[Overflow] = []
        names = [name for content in contents for name in _spool(Path(scratch), content, overflow)]
        if overflow:
            frame = pd.DataFrame(overflow, columns=[column.name for column in LONG_CELLS])
            names += _spool(Path(scratch), Content("long cells", "", LONG_CELLS, {}, lambda: iter([frame])), [])
        sheets = [(name, pa.ipc.open_stream(files.enter_context(Path(scratch, name).open("rb")))) for name in names]
        widths: Any = {name: [max(len(column) + 2, 12) for column in rows.schema.names] for name, rows in sheets}
        write_worksheets(
            sheets,
            files.enter_context(path.open("wb")),
            bold_headers=True,
            freeze_panes={"general": {"row": 1}},
            column_widths=widths,
            inf_value="inf",
        )


def _spool(folder: Path, content: Content, overflow: list[Overflow]) -> list[str]:
    """Returns the names of its sheets, which are also those of their files."""
    schema = pa.schema([(column.name, TYPES[column.type]) for column in content.columns])
    names: list[str] = []
    with ExitStack() as files:
        for rows_above, batch in _within_sheets(content.batches()):
            if not rows_above:
                names.append(f"{content.name} {len(names) + 1}" if names else content.name)
                sheet = files.enter_context(pa.ipc.new_stream(str(folder / names[-1]), schema))
            first_row = rows_above + 2  # Excel counts from 1, which is the header
            overflow += sorted(_overflow(names[-1], first_row, content, batch), key=itemgetter(1))
            sheet.write_table(pa.table([_cells(each, batch[each.name]) for each in content.columns], schema=schema))
    return names


def _within_sheets(batches: Iterator[pd.DataFrame]) -> Iterator[tuple[int, pd.DataFrame]]:
    """Batches cut where a sheet is full, each with the rows above it on its sheet. An empty table gives one."""
    written, batch = 0, pd.DataFrame()
    for batch in batches:
        while len(batch):
            rows_above = written % SHEET_ROWS
            fitting, batch = batch.iloc[: SHEET_ROWS - rows_above], batch.iloc[SHEET_ROWS - rows_above :]
            yield rows_above, fitting
            written += len(fitting)
    if not written:
        yield 0, batch


def _cells(column: Column, values: "pd.Series[Any]") -> Any:
    if column.type == "datetime":
        return pa.array(each_distinct(values, iso_times), pa.string())
    if column.type == "string" and _long_ones(values):
        values = values.map(lambda text: _pieces(text)[0])
    return pa.array(values, from_pandas=True).cast(TYPES[column.type])


def _overflow(sheet: str, first_row: int, content: Content, batch: pd.DataFrame) -> Iterator[Overflow]:
    for name in (column.name for column in content.columns if column.type == "string"):
        for at in _long_ones(batch[name]):
            for part, text in enumerate(_pieces(batch[name].iloc[at])[1:], 2):
                yield sheet, first_row + at, name, part, text


def _long_ones(texts: "pd.Series[Any]") -> list[int]:
    return list(np.flatnonzero(texts.str.len() > PIECE).tolist())


def _pieces(text: str) -> list[str]:
    if len(text.encode("utf-16-le")) <= 2 * CELL_UNITS:
        return [text]
    first, *rest = (text[at : at + PIECE] for at in range(0, len(text), PIECE))
    return [first + CONTINUED, *rest]
