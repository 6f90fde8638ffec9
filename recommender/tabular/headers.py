"""Choose the sheet, delimiter and header row that best fit the wanted columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from recommender.tabular.table import NO_HEADER, Grid, Layout, Row

HEADER_WITHIN_ROWS = 50
RECBOLE_TYPE = re.compile(r":(?:token|float)(?:_seq)?$")

Synonyms = Mapping[str, Sequence[str]]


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
    folded = unicodedata.normalize("NFKC", RECBOLE_TYPE.sub("", header[:200].strip())).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded or " "  # a header of signs alone, such as #, stays as it is


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def head_of(rows: Iterable[Row], layout: Layout) -> list[Row]:
    head: list[Row] = []
    for line, cells in rows:
        if len(head) >= HEADER_WITHIN_ROWS and line > (layout.header_row or 0):
            break
        if not is_blank(cells):
            head.append((line, cells))
    return head


@dataclass(frozen=True)
class Wanted:
    synonyms: Synonyms
    required: Collection[str]
    chosen: Mapping[str, str]

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        """The user's own choices come first, so that a synonym of another column cannot claim their header."""
        positions = {}
        for column, name in self.chosen.items():
            if name and name in header:
                positions[column] = header.index(name)
            elif name.isdecimal() and 0 < int(name[:9]) <= len(header):
                positions[column] = int(name) - 1
            elif name:
                positions |= match_headers(header, {column: [name]})
        free = ["" if at in positions.values() else cell for at, cell in enumerate(header)]
        usual = {column: names for column, names in self.synonyms.items() if not self.chosen.get(column)}
        return positions | match_headers(free, usual)

    def missing(self, positions: Mapping[str, int]) -> list[str]:
        needed = dict.fromkeys([*(column for column, name in self.chosen.items() if name), *self.required])
        if not needed and not positions:  # nothing is required, but a table must have some wanted column
            return list(self.synonyms)
        return [column for column in needed if column not in positions]

    def numbered(self) -> set[str]:
        return {column for column, name in self.chosen.items() if name.isdecimal()}


@dataclass
class Fit:
    """One row of one grid, tried as the header."""

    grid: Grid
    line: int | None  # NO_HEADER, or None where the format names the columns
    header: list[str]
    positions: dict[str, int]
    missing: list[str]

    def as_header(self) -> tuple[float, ...]:
        """A title above the table, or a row of a codebook, may name a column too, but the header names more."""
        is_label = any(cell.endswith(":") for cell in self.header[:1])
        has_several_cells = sum(map(bool, self.header)) > 1
        return not self.missing, not self.grid.hidden, len(self.positions), not is_label, has_several_cells

    def as_table(self) -> tuple[float, ...]:
        """Between equal headers, the rows below decide: more than a template has, and as wide as the header."""
        below = [cells for line, cells in self.grid.head if line > (self.line or 0)]
        even_share = sum(len(cells) == len(self.header) for cells in below) / max(len(below), 1)
        return *self.as_header(), even_share, len(below) > 2, len(self.header)


def best_fit(grid: Grid, wanted: Wanted, header_row: int | None) -> Fit | None:
    """Of equal ones, the first."""

    def fit(line: int | None, cells: Sequence[str]) -> Fit:
        header = [cell.strip() for cell in cells]
        if _has_row_names(grid, line):
            header.insert(0, "")
        positions = wanted.positions(header)
        return Fit(grid, line, header, positions, wanted.missing(positions))

    if grid.header is not None:
        return fit(None, grid.header)
    if not grid.head:
        return None
    if header_row is None and wanted.numbered():
        first = fit(*grid.head[0])
        if first.positions.keys() - wanted.numbered():
            return first
        header_row = NO_HEADER  # columns were chosen by number, and the first row names none
    if header_row == NO_HEADER:
        widths = Counter(len(cells) for _, cells in grid.head)
        width = max(widths, key=lambda width: (widths[width], width))
        return fit(NO_HEADER, [str(number) for number in range(1, width + 1)])
    fits = [fit(line, cells) for line, cells in grid.head if header_row in (None, line)]
    return max(fits, key=Fit.as_header, default=None)


def _has_row_names(grid: Grid, line: int | None) -> bool:
    """R's write.table numbers the rows in a first column, and leaves that column out of the header."""
    if not grid.delimiter or len(grid.head) < 2 or line != grid.head[0][0]:
        return False
    header, *rows = (cells for _, cells in grid.head)
    is_numbered = all(cells[0] == str(number) for number, cells in enumerate(rows, 1))
    return is_numbered and all(len(cells) == len(header) + 1 and cells[-1] for cells in rows)
