"""From a column's text to numbers, as trackers write them and as spreadsheets save them again."""

import re
from collections.abc import Callable
from datetime import timedelta

import numpy as np

from recommender.tabular import InputTable
from studies.gaze.recording import Numbers
from studies.gaze.settings import GazeError

NO_VALUE = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
# With a mark between the thousands, as in 1,234,567.8.
GROUPED = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[.,'’\s])\d{3}(?:(?P=mark)\d{3})*(?P<decimals>(?!(?P=mark))[.,]\d+)?")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
CLOCK = re.compile(r"(?:.*[ T])?(\d\d?)[:.](\d\d)[:.](\d\d(?:[.,]\d+)?)\s*([ap]m)?", re.IGNORECASE)

Parser = Callable[[InputTable, str], Numbers]


def numbers(table: InputTable, name: str) -> Numbers:
    """With a decimal point or comma."""
    try:
        values = np.array([float(cell.replace(",", ".")) if cell else np.nan for cell in table.columns[name]])
    except ValueError:
        values = _unusual_numbers(table, name, whole=False)
    _refuse_doubtful_marks(table, name)
    return np.where(np.isfinite(values), values, np.nan)


def _refuse_doubtful_marks(table: InputTable, name: str) -> None:
    """1,250 is a decimal only where the rest of its column has decimals, and has them with a comma."""
    cells = table.columns[name]
    text = "".join(cells)
    if "," not in text and "." not in text:
        return
    has_both_marks = "," in text and "." in text
    has_no_decimals = all(THOUSANDS.fullmatch(cell) or cell.isdecimal() for cell in cells if cell)
    is_among_whole_numbers = has_no_decimals and any(map(str.isdecimal, cells))
    if not has_both_marks and not is_among_whole_numbers:
        return
    if doubtful := next(filter(THOUSANDS.fullmatch, cells), None):
        raise GazeError(
            f"{table.file}, line {table.lines[cells.index(doubtful)]}: in {table.outline.headed[name]} {doubtful!r}, "
            "the mark could be for decimals or for thousands. Save the numbers with no mark for thousands."
        )


def whole_numbers(table: InputTable, name: str) -> Numbers:
    """For a column that its tracker writes without decimals, so that a spreadsheet's 1,234 is over a thousand."""
    try:
        return np.array([int(cell) if cell else np.nan for cell in table.columns[name]], dtype=float)
    except ValueError:
        return _unusual_numbers(table, name, whole=True)


def _unusual_numbers(table: InputTable, name: str, *, whole: bool) -> Numbers:
    values = []
    for line, cell in zip(table.lines, table.columns[name], strict=True):
        text = _without_thousands_marks(cell.replace("−", "-"), whole=whole)
        try:
            values.append(np.nan if text.casefold() in NO_VALUE else float(text.replace(",", ".")))
        except ValueError:
            header = table.outline.headed[name]
            raise GazeError(f"{table.file}, line {line}: {header} is {cell[:40]!r}, not a number.") from None
    return np.array(values, dtype=float)


def _without_thousands_marks(text: str, *, whole: bool) -> str:
    if not (grouped := GROUPED.fullmatch(text)):
        return text
    mark = grouped["mark"]
    could_be_decimal = not whole and mark in ".," and text.count(mark) == 1 and not grouped["decimals"]
    return text if could_be_decimal else text.replace(mark, "")


def matching(pattern: str) -> Parser:
    """1 where a cell is like this, and otherwise 0."""
    like = re.compile(pattern, re.IGNORECASE)

    def parse(table: InputTable, name: str) -> Numbers:
        cells = table.columns[name]
        wanted = {cell for cell in set(cells) if like.fullmatch(cell)}
        return np.array([cell in wanted for cell in cells], dtype=float)

    return parse


def time_of_day(text: str) -> timedelta | None:
    if not (clock := CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds, half_of_day = clock.groups()
    hour = int(hours)
    if half_of_day:
        hour = hour % 12 + (12 if half_of_day.lower() == "pm" else 0)
    return timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds.replace(",", ".")))
