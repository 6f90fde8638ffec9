"""Take the wanted columns from a table in any format."""

import io
from collections.abc import Callable, Collection, Iterator
from operator import itemgetter
from pathlib import Path
from typing import IO

from recommender.tabular.delimited import delimited_grids
from recommender.tabular.encodings import decode_text, encoding_of
from recommender.tabular.headers import Fit, Synonyms, Wanted, best_fit, is_blank
from recommender.tabular.json_tables import JSON_ENDINGS, JSON_START, json_grids
from recommender.tabular.parquet import parquet_grid
from recommender.tabular.table import AUTOMATIC, NO_HEADER, Grid, InputTable, Layout, Outline, Problem, Row, TableError
from recommender.tabular.workbooks import SIGNATURES, workbook_grids

BASE_CELLS, CELLS_PER_BYTE = 5_000_000, 20  # short rows under a very wide header cost a file next to nothing
ROWS_SHOWN, COLUMNS_SHOWN, CHARACTERS_SHOWN = 6, 30, 60


def parse_table(
    data: bytes,
    file: str,
    synonyms: Synonyms,
    required: Collection[str] = (),
    layout: Layout = AUTOMATIC,
    *,
    others: bool = False,
    most_rows: int | None = None,
) -> InputTable:
    """Take the columns named in `synonyms` from the contents of a file called `file`.

    `synonyms` maps each wanted column to the headers that it may have, best first; case, spaces and punctuation in a
    header do not matter. Where `layout` is silent, the sheet, delimiter and header row are those that have the
    `required` columns and the most of the rest. `others` keeps the remaining columns too. A file with more than
    `most_rows` is refused.
    """
    wanted = Wanted(synonyms, required, layout.columns)
    enough_to_refuse = most_rows + 1 if most_rows else None
    table = next(_parts(io.BytesIO(data), file, wanted, layout, others, enough_to_refuse))
    if most_rows and len(table.lines) + len(table.problems) > most_rows:
        raise TableError(f"{file} has more than {most_rows:,} rows, which is the limit. Split it.", table.outline)
    return table


def read_table(
    path: str | Path, synonyms: Synonyms, required: Collection[str] = (), layout: Layout = AUTOMATIC
) -> InputTable:
    """Read the file at `path`; see `parse_table`."""
    [table] = read_parts(path, synonyms, required, layout, rows=None)
    return table


def read_parts(
    path: str | Path,
    synonyms: Synonyms,
    required: Collection[str] = (),
    layout: Layout = AUTOMATIC,
    *,
    rows: int | None = 50_000,
) -> Iterator[InputTable]:
    """Like `read_table`, so many rows at a time. Delimited text and Parquet are never in memory whole."""
    try:
        with Path(path).open("rb") as stream:
            yield from _parts(stream, Path(path).name, Wanted(synonyms, required, layout.columns), layout, False, rows)
    except OSError as error:
        raise TableError(f"{path}: {error.strerror}.") from error


def outline_of(data: bytes, file: str, synonyms: Synonyms, required: Collection[str], layout: Layout) -> Outline:
    """How `parse_table` would read it, from its first rows."""
    return next(_parts(io.BytesIO(data), file, Wanted(synonyms, required, layout.columns), layout, False, 1)).outline


def rows_of_form(
    data: bytes, file: str, layout: Layout, has_form: Callable[[list[str]], bool]
) -> tuple[Iterator[Row], list[str]] | None:
    """For a published format with no header: the rows from the first that has its form, and notes on what is left out.

    None if no sheet or delimiter gives such a row near the start.
    """
    for grid in _grids(io.BytesIO(data), file, Wanted({}, (), {}), layout, False):
        first = next((line for line, cells in grid.head if has_form(cells)), None)
        if first and layout.sheet in ("", grid.sheet):
            rows = ((line, cells) for line, cells in grid.rows_from(first) if not is_blank(cells))
            return rows, [f"Left out what is above line {first}."] if first > grid.head[0][0] else []
    return None


def first_characters(data: bytes) -> str:
    """Enough to tell the format in any encoding: the zero bytes are UTF-16's, the others are byte order marks."""
    return data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")


def _parts(
    stream: IO[bytes], file: str, wanted: Wanted, layout: Layout, others: bool, rows: int | None
) -> Iterator[InputTable]:
    if unknown := wanted.chosen.keys() - wanted.synonyms.keys():
        raise TableError(f"There is no column {min(unknown)!r} to choose. There are: {', '.join(wanted.synonyms)}.")
    most_cells = BASE_CELLS + CELLS_PER_BYTE * stream.seek(0, io.SEEK_END)
    stream.seek(0)
    grids = _grids(stream, file, wanted, layout, others)
    outline = Outline(sheets=[grid.sheet for grid in grids if grid.sheet])
    try:
        fit = _choose(grids, file, wanted, layout, outline)
        yield from _take(fit, _rows_below(fit, file, most_cells), file, outline, others, rows)
    except TableError as error:
        error.outline = outline
        raise


def _grids(stream: IO[bytes], file: str, wanted: Wanted, layout: Layout, others: bool) -> list[Grid]:
    start, name = stream.read(20_000), file.lower()
    stream.seek(0)
    if start.startswith(b"PAR1") or name.endswith(".parquet"):
        return [parquet_grid(stream, file, wanted, others)]
    if start.startswith(SIGNATURES):  # not by its name, since many programs call delimited text .xls
        return workbook_grids(stream.read(), file, layout)
    if not (JSON_START.match(first_characters(start)) or name.endswith(JSON_ENDINGS)):
        return delimited_grids(stream, file, layout)
    encoding = encoding_of(stream, file, layout.encoding)
    stream.seek(0)
    grids = json_grids(decode_text(stream.read(), file, encoding), file, wanted, layout)
    for grid in grids:
        grid.encoding = encoding
    return grids


def _choose(grids: list[Grid], file: str, wanted: Wanted, layout: Layout, outline: Outline) -> Fit:
    """Fills in the outline as it goes, so that a refusal can show how far it got."""
    if layout.sheet and layout.sheet not in outline.sheets:
        raise TableError(f"{file} has no sheet or list {layout.sheet!r}. It has {_quoted(outline.sheets) or 'none'}.")
    offered = [grid for grid in grids if layout.sheet in ("", grid.sheet)]
    fits = [fit for grid in offered if (fit := best_fit(grid, wanted, layout.header_row))]
    if not fits:
        outline.header_row = layout.header_row or NO_HEADER
        has_rows = any(grid.head for grid in offered)
        raise TableError(f"{file} has no header in line {layout.header_row}." if has_rows else f"{file} is empty.")
    fit = max(fits, key=Fit.as_table)
    grid = fit.grid
    outline.sheet, outline.delimiter, outline.encoding = grid.sheet, grid.delimiter, grid.encoding
    outline.header_row, outline.header = fit.line, fit.header
    outline.headed = {column: fit.header[at] for column, at in fit.positions.items() if wanted.chosen.get(column) != ""}
    outline.first_rows = [
        (line, [cell[:CHARACTERS_SHOWN] for cell in cells[:COLUMNS_SHOWN]])
        for line, cells in grid.head
        if line > (fit.line or 0)
    ][:ROWS_SHOWN]
    if not fit.header:
        raise TableError(f"{min(grid.problems)}." if grid.problems else f"{file} is empty.")
    if missing := fit.missing or [column for column in wanted.required if column not in outline.headed]:
        raise TableError(_lacking(file, missing, fit, wanted))
    outline.notes = list(_notes(fit, fits, layout))
    return fit


def _lacking(file: str, missing: list[str], fit: Fit, wanted: Wanted) -> str:
    found = _quoted([cell[:40] for cell in fit.header if cell][:15])
    found = f"Line {fit.line} has {found}." if fit.line else f"It has {found}."
    if chosen := wanted.chosen.get(missing[0]):
        return f"{file} has no column headed {chosen!r}. {found}"
    usual = "; ".join(f"{column} (headed {', '.join(wanted.synonyms[column][:5])})" for column in missing)
    no_header = " If that line is data, say that there is no header (--header-row none)." if fit.line else ""
    return f"{file} has no column for {usual}. {found} Choose the column by its header or its number.{no_header}"


def _notes(fit: Fit, fits: list[Fit], layout: Layout) -> Iterator[str]:
    grid = fit.grid
    kind = "sheet" if grid.header is None else "list"
    left = [other for other in fits if other.grid.sheet not in ("", grid.sheet)]
    if alike := [other.grid.sheet for other in left if not other.missing and len(other.positions) > 1]:
        yield (
            f"Only the {kind} {grid.sheet!r} was read. To have {_quoted(alike)} too, "
            f"read the file again and choose that {kind} (--{kind} on the command line)."
        )
    if rest := [other.grid.sheet for other in left if other.grid.sheet not in alike and grid.sheet]:
        yield f"Read the {kind} {grid.sheet!r}, and left out {_quoted(rest[:10])}."
    if above := [cells for line, cells in grid.head if line < (fit.line or 0)]:
        start = " ".join(" ".join(above[0]).split())[:60]
        yield f"The header is in line {fit.line}. Left out what is above it, which starts {start!r}."
    if fit.line == NO_HEADER and layout.header_row is None:
        yield "The first row names no column, so it was read as data."
    if grid.encoding and not grid.encoding.startswith("utf") and not layout.encoding:
        yield f"The file is not in UTF-8, and was read as {grid.encoding}. Check its accents."


def _quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _rows_below(fit: Fit, file: str, most_cells: int) -> Iterator[Row]:
    """Without blank rows, and without the header, which files that were joined repeat."""
    header, width, cells_read = fit.header, len(fit.header), 0
    for line, cells in fit.grid.rows_from(fit.line or 1):
        if line == fit.line or (fit.line and width > 1 and cells == header):
            continue
        has_first_cell = cells and cells[0].strip()  # spares most rows the slower check
        if not has_first_cell and fit.grid.header is None and is_blank(cells):
            continue
        cells_read += width
        if cells_read > most_cells:
            raise TableError(f"{file} has {width:,} columns, too many for its rows. Delete those that are not needed.")
        yield line, cells


def _take(
    fit: Fit, rows: Iterator[Row], file: str, outline: Outline, others: bool, most: int | None
) -> Iterator[InputTable]:
    header, width = fit.header, len(fit.header)
    taken = {column: fit.positions[column] for column in outline.headed}
    rest = [at for at in range(width) if others and header[at] and at not in fit.positions.values()]
    positions = [*taken.values(), *rest]
    outline.unused = [cell for at, cell in enumerate(header) if cell and at not in positions]
    pick = itemgetter(*positions, 0, 0)  # With one position, itemgetter would not give a tuple.

    def part() -> InputTable:
        cells = [[row[index].strip() for row in kept] for index in range(len(positions))]
        named = [(header[at], column) for at, column in zip(rest, cells[len(taken) :], strict=True)]
        return InputTable(file, lines, dict(zip(taken, cells, strict=False)), problems, outline, named)

    lines: list[int] = []
    kept: list[tuple[str, ...]] = []
    problems, is_first = list(fit.grid.problems), True
    for line, cells in rows:
        if len(cells) > width and not is_blank(cells[width:]):
            problems.append(Problem(file, line, f"{len(cells)} cells under a header of {width}; check the quotes"))
        else:
            lines.append(line)
            kept.append(pick(cells if len(cells) >= width else cells + [""] * (width - len(cells))))
        if most and len(lines) + len(problems) >= most:
            yield part()
            lines, kept, problems, is_first = [], [], [], False
    if is_first or lines or problems:
        yield part()
