"""Find the header in a CSV file or spreadsheet and take the wanted columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from operator import itemgetter
from pathlib import Path

import chardet
import clevercsv
from python_calamine import CalamineError, CalamineWorkbook

from recommender.tabular.table import Problem, Table, TableError

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DELIMITERS = [",", ";", "\t", "|"]
HEADER_WITHIN_ROWS = 50
DIALECT_SAMPLE = 20_000

Synonyms = Mapping[str, Sequence[str]]
Rows = Iterator[tuple[int, list[str]]]

csv.field_size_limit(2**31 - 1)  # An article's text can exceed the default of 128 KiB.


def read_table(path: str | Path, synonyms: Synonyms, required: Collection[str] = ()) -> Table:
    """Read the file at `path`; see `parse_table`."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise TableError(f"{path}: {error.strerror}.") from error
    return parse_table(data, Path(path).name, synonyms, required)


def parse_table(data: bytes, file: str, synonyms: Synonyms, required: Collection[str] = ()) -> Table:
    """Take the columns named in `synonyms` from the contents of a file called `file`.

    `synonyms` maps each wanted column to the headers that it may have, best first; case, spaces and punctuation
    in a header do not matter. The header is the first row, on any sheet, that has all the `required` columns.
    """
    sheets = _sheets(data, file) if file.lower().endswith(SPREADSHEETS) else [_text_rows(data, file)]
    closest: tuple[int, list[str], dict[str, int]] | None = None
    for rows in sheets:
        for line, cells in islice((row for row in rows if any(map(str.strip, row[1]))), HEADER_WITHIN_ROWS):
            positions = match_headers(cells, synonyms)
            if positions and all(column in positions for column in required):
                return _take_columns(file, rows, positions, [cell.strip() for cell in cells])
            if closest is None or (len(positions), len(cells)) > (len(closest[2]), len(closest[1])):
                closest = line, cells, positions
    if closest is None:
        raise TableError(f"{file} is empty.")
    line, cells, positions = closest
    missing = [column for column in required or synonyms if column not in positions]
    wanted = "; ".join(f"{column} (headed {', '.join(synonyms[column][:5])})" for column in missing)
    found = ", ".join(repr(cell.strip()[:40]) for cell in cells[:15] if cell.strip())
    raise TableError(f"{file} has no column for {wanted}. Line {line} has {found}.")


def match_headers(cells: Sequence[str], synonyms: Synonyms) -> dict[str, int]:
    """The position among the header's cells of each wanted column that is there."""
    headers = [_plain(cell) for cell in cells]
    positions: dict[str, int] = {}
    for column, names in synonyms.items():
        matches = (headers.index(name) for name in map(_plain, names) if name in headers)
        position = next((match for match in matches if match not in positions.values()), None)
        if position is not None:
            positions[column] = position
    return positions


def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header[:200]).casefold())


def _take_columns(file: str, rows: Rows, positions: dict[str, int], header: list[str]) -> Table:
    width = len(header)
    lines, kept, problems = [], [], []
    pick = itemgetter(*positions.values(), 0)  # With one position, itemgetter would not give a tuple.
    for line, cells in rows:
        if not (cells and cells[0].strip()) and not any(map(str.strip, cells)):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                problems.append(Problem(file, line, f"{len(cells)} cells under a header of {width}; check the quotes"))
                continue
            cells += [""] * (width - len(cells))
        lines.append(line)
        kept.append(pick(cells))
    columns = {column: [row[index].strip() for row in kept] for index, column in enumerate(positions)}
    return Table(file, lines, columns, problems, header, {column: header[at] for column, at in positions.items()})


def decode_text(data: bytes, file: str) -> str:
    # By default chardet stops after 200 kB, and calls a file with a later accent ASCII.
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise TableError(f"{file} is not text. Save it as CSV or as an Excel workbook (.xlsx).")
    try:
        return unicodedata.normalize("NFC", data.decode(encoding)).replace("\0", "")
    except UnicodeDecodeError as error:
        raise TableError(f"{file} is not valid {encoding} at byte {error.start}. Save it as UTF-8.") from error


def _text_rows(data: bytes, file: str) -> Rows:
    text = decode_text(data, file)
    dialect = clevercsv.Detector().detect(text[:DIALECT_SAMPLE] or ",", delimiters=DELIMITERS)
    delimiter = dialect.delimiter if dialect and dialect.delimiter in DELIMITERS else ","
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="surrogatepass")), "utf-8", "surrogatepass", newline="")
    del text
    # Strict, or a quote that is never closed would silently swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f'{file}, line {line}: a quoted cell is not closed properly. Write a quote inside a cell as "".'
        ) from error


def _sheets(data: bytes, file: str) -> Iterable[Rows]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield enumerate(([_cell_text(cell) for cell in row] for row in rows), start=1)
    except CalamineError as error:
        raise TableError(f"{file} cannot be opened as a spreadsheet: {error}.") from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date):
        return cell.isoformat()
    return unicodedata.normalize("NFC", str(cell))
