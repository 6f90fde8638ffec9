"""Read a column of dates and times, in whichever way it is spelled, without guessing."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from statistics import median_low
from typing import Literal

from dateutil import parser

from recommender.tabular.table import InputTable, Problem, TableError
from recommender.tabular.zones import zone_called

DateOrder = Literal["dmy", "mdy"]

NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
DAY_AND_CLOCK = re.compile(r"([^:]+?),? (\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s?([ap]m)?", re.IGNORECASE)
COMPACT_DATE = re.compile(r"(19|20)\d\d(0\d|1[0-2])[0-3]\d(\d{4}|\d{6})?")  # 20240131, perhaps with a clock
SERIAL_ORIGIN = datetime.fromisoformat("1899-12-30")
SERIAL_DAYS = (20_000, 80_000)  # 1954 to 2119
EPOCH_SECONDS = (1e8, 1e10)  # 1973 to 2286
YEARS_1700_TO_2286 = (-8.5e9, 1e10)
# What dateutil would misread or refuse, and what to give it instead.
RESPELLINGS = [
    (re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)"), ""),  # it takes GMT+2 for two hours west, in the POSIX way
    (re.compile(r"(?<=\d\d) ?\([^()]*\)$(?<!\([A-Z]{3}\))(?<!\([A-Z]{4}\))"), ""),  # JavaScript spells the zone out
    (re.compile(r"^[^\W\d]{2,3}\.?, (?=\d\d? [^\W\d]+\.? \d)"), ""),  # a weekday: "Mar" is Tuesday in Italian
    (re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]"), r"\1-\2-\3 "),
    (re.compile(r"(?<= [+-]\d{4}) [A-Z]{3,5}$"), ""),  # Go names the zone after its offset
    (re.compile(r" Uhr\b"), ""),
]


@dataclass
class Times:
    """Seconds since 1970 for each row: None where the cell is empty, or unreadable and listed in `problems`."""

    seconds: list[float | None]
    problems: list[Problem]

    def moments(self) -> list[datetime | None]:
        return [None if second is None else datetime.fromtimestamp(second, UTC) for second in self.seconds]


def parse_times(
    table: InputTable,
    column: str,
    *,
    date_order: DateOrder | None = None,
    zone: tzinfo = UTC,
    elapsed: bool = False,
    option: str = "--date-order",
) -> Times:
    """Read ISO dates, Unix time (s, ms, µs, ns), spreadsheet serials, 31/01/2024, 31 Jan 2024 and the like.

    A time without an offset is in `zone`. `elapsed` also accepts seconds counted from an arbitrary start. If nothing
    in the column shows whether the day or the month comes first, a `TableError` tells the user to set `option`.
    """
    cells = table.columns[column]
    from_number = _number_reader(cells, zone, elapsed)
    order = date_order
    times = Times([], [])
    for line, cell in zip(table.lines, cells, strict=True):
        if order is None and DAY_AND_MONTH.match(cell):
            order = _date_order(table, column, option)
        second = None
        try:
            if cell:
                second = from_number(cell) if NUMBER.fullmatch(cell) else _seconds(_moment(cell, order), zone)
                if not YEARS_1700_TO_2286[0] < second < YEARS_1700_TO_2286[1]:
                    raise ValueError(cell)
        except (ValueError, OverflowError):
            second = None
            message = f"{column} {cell[:60]!r} is not a date; write it like 2024-01-31 14:05"
            times.problems.append(Problem(table.file, line, message))
        times.seconds.append(second)
    return times


def _seconds(moment: datetime, zone: tzinfo) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def _number_reader(cells: Sequence[str], zone: tzinfo, elapsed: bool) -> Callable[[str], float]:
    """Numbers get their unit from the column's typical size, so that one stray value is reported, not reinterpreted."""
    sample = cells[:: len(cells) // 1000 + 1]
    numbers = [float(cell.replace(",", ".")) for cell in sample if NUMBER.fullmatch(cell)]
    typical = median_low(numbers) if numbers else EPOCH_SECONDS[0]
    counts_from_zero = elapsed and sum(number < SERIAL_DAYS[0] for number in numbers) > 1
    compact = not counts_from_zero and COMPACT_DATE.fullmatch(f"{typical:.0f}")
    serial = not counts_from_zero and SERIAL_DAYS[0] < typical < SERIAL_DAYS[1]
    from_any_start = elapsed and typical < EPOCH_SECONDS[0]
    thousands_too_large = math.ceil(math.log(max(typical, 1) / EPOCH_SECONDS[1], 1000))  # 1 for ms, 2 for µs
    per_second: int = 1000 ** max(0, thousands_too_large)

    def read(cell: str) -> float:
        number = float(cell.replace(",", "."))
        if compact:
            digits = f"{number:.0f}"
            return _seconds(datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}"), zone)
        if serial:
            if not SERIAL_DAYS[0] < number < SERIAL_DAYS[1]:
                raise ValueError(cell)
            return _seconds(SERIAL_ORIGIN + timedelta(seconds=round(number * 86400)), zone)
        if not from_any_start and number / per_second < EPOCH_SECONDS[0]:
            raise ValueError(cell)
        return number / per_second

    return read


def _date_order(table: InputTable, column: str, option: str) -> DateOrder:
    shown_by: dict[DateOrder, str] = {}
    doubtful = ""
    for line, cell in zip(table.lines, table.columns[column], strict=True):
        if match := DAY_AND_MONTH.match(cell):
            first, second = int(match[1]), int(match[3])
            if second <= 12 < first <= 31 or (match[2] == "." and second <= 12):  # Dotted dates put the day first.
                shown_by.setdefault("dmy", f"line {line}: {cell!r}")
            elif first <= 12 < second <= 31:
                shown_by.setdefault("mdy", f"line {line}: {cell!r}")
            elif first != second and max(first, second) <= 12:
                doubtful = doubtful or f"line {line}: {cell!r}"
    if len(shown_by) == 2:
        raise TableError(
            f"{table.file}, {shown_by['dmy']} has the day first, but {shown_by['mdy']} has the month first. "
            "Write the dates in one way, such as 2024-01-31."
        )
    if doubtful and not shown_by:
        raise TableError(
            f"{table.file}, {doubtful} could have the day or the month first. "
            f"Set {option} to dmy or mdy, or write the dates like 2024-01-31."
        )
    return next(iter(shown_by), "dmy")


def _moment(cell: str, order: DateOrder | None) -> datetime:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        match = DAY_AND_CLOCK.fullmatch(cell)
    if not match:
        return _spelled(cell, order)
    # dateutil is slow, and a log repeats its days: give it each day once and add the clock here.
    day, hours, minutes, seconds, half = match.groups()
    hour = int(hours)
    if half and hour <= 12:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return _spelled(day, order).replace(hour=hour, minute=int(minutes)) + timedelta(seconds=float(seconds or 0))


@lru_cache(maxsize=4096)
def _spelled(text: str, order: DateOrder | None) -> datetime:
    if match := DAY_AND_MONTH.match(text):
        day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
        year = int(match[4])
        if len(match[4]) == 2:
            year += 1900 if year >= 69 else 2000
        text = f"{datetime(year, int(month), int(day), tzinfo=UTC):%Y-%m-%d} {text[match.end() :]}"
    text = text[:100]
    for pattern, replacement in RESPELLINGS:
        text = pattern.sub(replacement, text)
    # dateutil fills what is missing from a default, so a date is complete only if two defaults agree.
    first, second = (
        parser.parse(text, default=datetime.fromisoformat(default), tzinfos=_offset)
        for default in ("2000-01-01", "2004-03-03")
    )
    if first != second:
        raise ValueError(text)
    return first


def _offset(name: str | None, seconds: int | None) -> tzinfo | int | None:
    return seconds if seconds is not None or name is None else zone_called(name)
