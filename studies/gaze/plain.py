"""Any table with a time and a position in each row: fixations if it has their durations or ends, otherwise samples."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import numpy as np

from recommender.tabular import InputTable, parse_times
from studies.gaze.columns import MILLISECONDS, QUICKEST_SAMPLE_MS, Columns, Field, TrackerFormat
from studies.gaze.parsers import matching, numbers, time_of_day
from studies.gaze.recording import Clock, Numbers, Recording, Samples, click_frame, fixation_frame, onsets, typical_step
from studies.gaze.settings import GazeError, ReadingSettings

QUICKEST_FIXATION_MS = 20
SLOWEST_SAMPLE_MS = 101
DAY_MS = 86_400_000
YEARS_2001_TO_2096 = (1e12, 4e12)
LARGEST_FRACTION = 1.5
REMEDY = "A plain table needs time, x and y, and for fixations a duration. Choose each column by its header."


def _with_units(*names: str) -> list[str]:
    return [f"{name} {unit}" for name in names for unit in ("", "utc", *MILLISECONDS)]


def _position(axis: str) -> list[str]:
    names = (axis, f"gaze {axis}", f"{axis} gaze", f"gaze point {axis}", f"fixation {axis}", f"fix {axis}")
    others = (f"{axis} pos", f"pos {axis}", f"position {axis}", f"screen {axis}", f"norm {axis}", f"mean {axis}")
    return [f"{name} {unit}" for name in (*names, *others) for unit in ("", "px", "pixels", "norm")]


TIME = _with_units("start", "start time", "start timestamp", "onset", "fixation start", "time", "timestamp", "t")
TIME += _with_units("datetime", "unix time", "system time", "system timestamp", "utc")
WHOSE = [
    f"{owner} {label}" for owner in ("participant", "subject", "recording") for label in ("", "id", "name", "code")
]


def _fields(settings: ReadingSettings) -> dict[str, Field]:
    times = partial(_times, settings=settings)
    return {
        "time": Field(TIME, times),
        "x": Field(_position("x"), numbers),
        "y": Field(_position("y"), numbers),
        "duration": Field(_with_units("duration", "fixation duration", "dur"), numbers),
        "end": Field(_with_units("end", "end time", "end timestamp", "fixation end", "stop"), times),
        "invalid": Field(["valid", "is valid", "gaze valid"], matching(r"0([.,]0*)?|false|falsch|no|invalid")),
        "click": Field(["click", "mouse click", "mouse down"], matching(r"1([.,]0*)?|true|wahr|yes|left|down|click")),
        "mouse_x": Field(["mouse x", "click x", "cursor x"], numbers),
        "mouse_y": Field(["mouse y", "click y", "cursor y"], numbers),
        "date": Field(["date"]),
        "whose": Field(WHOSE),
    }


def _is_spelled(text: str) -> bool:
    return ":" in text


def _times(table: InputTable, name: str, settings: ReadingSettings) -> Numbers:
    """Numbers as they are. Dates with times, and times of day, in milliseconds."""
    cells = table.columns[name]
    first = next(filter(None, cells), "")
    if not _is_spelled(first):
        return numbers(table, name)
    if _is_time_of_day(first):
        clocks = map(time_of_day, cells)
        return np.array([np.nan if clock is None else 1000 * clock.total_seconds() for clock in clocks])
    pointed = [cell[:-7] + cell[-7:].replace(",", ".") for cell in cells]  # a decimal comma, as in 14:05:09,250
    times = parse_times(
        replace(table, columns={name: pointed}), name, date_order=settings.date_order, zone=settings.zone
    )
    if times.problems:
        raise GazeError(f"{times.problems[0]}.")
    seconds: Numbers = np.array(times.seconds, dtype=float)
    return 1000 * seconds


def _is_time_of_day(text: str) -> bool:
    return text.index(":") <= 2


def _plain(columns: Columns, settings: ReadingSettings) -> Recording:
    columns.require("time", "x", "y", remedy=REMEDY)
    has_fixations = "duration" in columns or "end" in columns
    duration = _durations(columns) if has_fixations else columns["duration"]
    clock, time = _clock(columns, settings, QUICKEST_FIXATION_MS if has_fixations else QUICKEST_SAMPLE_MS)
    x, y = columns["x"], columns["y"]
    if np.isnan(x + y).all():
        raise GazeError(
            f"{columns.head.file} has no row with both {columns.header('x')!r} and {columns.header('y')!r}."
        )
    # Many trackers write a lost sample as 0, 0 or as -1, -1.
    is_placeholder = (x == y) & np.isin(x, (0, -1))
    x = np.where((columns["invalid"] == 1) | is_placeholder, np.nan, x)
    clicks = click_frame(time, columns["mouse_x"], columns["mouse_y"], onsets(columns["click"] == 1))
    fixations, samples = fixation_frame(time, duration, x, y).drop_duplicates(ignore_index=True), None
    if not has_fixations:
        if not typical_step(time) < SLOWEST_SAMPLE_MS:
            raise GazeError(
                f"{columns.head.file} has too few rows a second for samples, and no durations for fixations. {REMEDY}",
                columns.head.outline,
            )
        samples = Samples.of_rows(time, x, y)
    found = np.abs(x[np.isfinite(x)])
    in_fractions = bool(len(found)) and bool(np.quantile(found, 0.9) <= LARGEST_FRACTION)
    span = np.nanmin(time), np.nanmax(time + np.nan_to_num(duration))
    tracker = "Table of fixations" if has_fixations else "Table of samples"
    incomplete = int(np.isnan(x + y + duration).sum()) if has_fixations else 0
    notes = [f"Rows left out for lack of a position or a duration: {incomplete:,}."] if incomplete else []
    return Recording(tracker, clock, *span, fixations, clicks, samples, has_fixations, in_fractions, notes=notes)


def _durations(columns: Columns) -> Numbers:
    if "duration" in columns:
        lengths, name = columns["duration"], "duration"
    else:
        lengths, name = columns["end"] - columns["time"], "end"
    if not (lengths > 0).any() or (lengths < 0).any():
        raise GazeError(f"{columns.head.file}: by {columns.header(name)!r}, fixations do not end after they start.")
    if _is_spelled(columns.fact(name)):
        return lengths
    as_column = replace(columns, arrays={name: lengths})
    return as_column.in_milliseconds(name, QUICKEST_FIXATION_MS, typical=float(np.nanmedian(lengths)))


def _clock(columns: Columns, settings: ReadingSettings, quickest_step_ms: float) -> tuple[Clock, Numbers]:
    first, time = columns.fact("time"), columns["time"]
    if not _is_spelled(first):
        time = columns.in_milliseconds("time", quickest_step_ms)
        is_unix_time = YEARS_2001_TO_2096[0] < np.nanmedian(time) < YEARS_2001_TO_2096[1]
        return "absolute" if is_unix_time else "elapsed", time
    if not _is_time_of_day(first):
        return "absolute" if _names_its_zone(first) else "local", time
    # Taken as less than half a day either way, so that a recording can run over midnight.
    since_first = (time - time[0] + DAY_MS / 2) % DAY_MS - DAY_MS / 2
    if "date" in columns:
        return "local", columns.moment("date", "time", settings.zone, settings) + since_first
    return "elapsed", since_first


def _names_its_zone(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).tzinfo is not None
    except ValueError:
        return False


PLAIN = TrackerFormat((), _fields, _plain)
