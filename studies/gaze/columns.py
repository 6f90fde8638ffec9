"""A tracker's file as arrays. It is read in parts, so that its text is never in memory whole."""

import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recommender.tabular import InputTable, Layout, parse_times, read_parts
from studies.gaze.parsers import Parser, time_of_day
from studies.gaze.recording import Numbers, Recording, typical_step
from studies.gaze.settings import GazeError, ReadingSettings

ROWS_AT_ONCE = 10_000
QUICKEST_SAMPLE_MS = 0.4
MILLISECONDS = {"s": 1000.0, "sec": 1000.0, "seconds": 1000.0, "ms": 1.0, "us": 1e-3, "μs": 1e-3, "ns": 1e-6}
UNIT = re.compile(rf"[\W_]({'|'.join(MILLISECONDS)})\W*$")


class Field(NamedTuple):
    headers: Sequence[str]
    parse: Parser | None = None  # None for a fact of the whole recording, which is taken from the first row


@dataclass(frozen=True)
class Columns:
    """A column that the file lacks is all NaN."""

    head: InputTable  # the first rows, as text
    arrays: Mapping[str, Numbers]
    rows: int
    notes: list[str]

    def __contains__(self, name: str) -> bool:
        return name in self.head.columns

    def __getitem__(self, name: str) -> Numbers:
        return self.arrays[name] if name in self.arrays else np.broadcast_to(np.nan, self.rows)

    def header(self, name: str) -> str:
        return self.head.outline.headed.get(name, "")

    def fact(self, name: str) -> str:
        return next(filter(None, self.head.columns.get(name, ())), "")

    def require(self, *names: str, remedy: str) -> None:
        if missing := [name for name in names if name not in self]:
            raise GazeError(f"{self.head.file} has no column for {' or '.join(missing)}. {remedy}", self.head.outline)

    def in_milliseconds(self, name: str, at_least_ms: float, typical: float | None = None) -> Numbers:
        """Converts by the unit in the header, or else by the one unit that makes the `typical` value plausible.

        Plausible is from `at_least_ms` to a thousand times that. By default, `typical` is the step between rows.
        """
        if stated := UNIT.search(self.header(name).casefold()):
            return self[name] * MILLISECONDS[stated[1]]
        typical = typical_step(self[name]) if typical is None else typical
        for factor in MILLISECONDS.values():
            if at_least_ms <= typical * factor < 1000 * at_least_ms:
                return self[name] * factor
        raise GazeError(
            f"{self.head.file} does not show the unit of {self.header(name)!r}. Add it to the header: “{name} ms”."
        )

    def moment(self, day: str, clock: str, zone: tzinfo, settings: ReadingSettings) -> float:
        """Milliseconds since 1970, from the first row's date and time of day."""
        table = InputTable(self.head.file, self.head.lines[:1], {day: [self.fact(day)]})
        [date] = parse_times(table, day, date_order=settings.date_order).moments()
        since_midnight = time_of_day(self.fact(clock))
        if date is None or since_midnight is None:
            raise GazeError(
                f"{self.head.file}: {self.fact(day)!r} and {self.fact(clock)!r} are not a date and a time of day. "
                "If a spreadsheet has changed them, import the tracker's own file."
            )
        midnight = datetime.combine(date.astimezone(UTC).date(), datetime.min.time(), zone)
        return (midnight + since_midnight).timestamp() * 1000


class TrackerFormat(NamedTuple):
    marks: Sequence[str]  # headers, of which any one shows that a file is of this format
    fields: Callable[[ReadingSettings], Mapping[str, Field]]
    recording: Callable[[Columns, ReadingSettings], Recording]
    headed_like: Mapping[str, str] = {}  # a pattern, for a field whose header differs from file to file


def read_columns(path: Path, fields: Mapping[str, Field], layout: Layout) -> Columns:
    """Rows with no `time` are left out. `whose` must not change, since several recordings would be misread as one."""
    # These grow in place, where joining the parts at the end would need the memory twice.
    parts: dict[str, array[float]] = {}
    head, rows, owners, notes = None, 0, set[str](), []
    for table in read_parts(path, {name: each.headers for name, each in fields.items()}, (), layout, rows=ROWS_AT_ONCE):
        if table.problems:
            raise GazeError(f"{min(table.problems)}.", table.outline)
        if head is None:
            first_rows = {name: cells[:100] for name, cells in table.columns.items()}
            head, notes = replace(table, lines=table.lines[:100], columns=first_rows), table.outline.notes
        owners.update(table.columns.get("whose", ()))
        if len(owners - {""}) > 1:
            raise GazeError(
                f"{table.file} holds several recordings: its column {table.outline.headed['whose']!r} changes. "
                "Export one file for each."
            )
        rows += len(table.lines)
        for name in table.columns:
            if parse := fields[name].parse:
                parts.setdefault(name, array("d")).frombytes(parse(table, name).tobytes())
    if head is None or not rows:
        raise GazeError(f"{path.name} has a header but no rows.")
    is_timed = np.isfinite(np.frombuffer(parts["time"])) if "time" in parts else np.ones(rows, dtype=bool)
    if not is_timed.any():
        raise GazeError(f"{path.name} has no times in its column {head.outline.headed['time']!r}.")
    arrays = {name: np.frombuffer(parts.pop(name))[is_timed] for name in list(parts)}
    return Columns(head, arrays, int(is_timed.sum()), notes)
