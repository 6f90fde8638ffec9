"""Gazepoint's files of all gaze and of fixations."""

import re

import numpy as np
import pandas as pd

from recommender.tabular import InputTable, parse_times
from studies.gaze.columns import Columns, Field, TrackerFormat
from studies.gaze.parsers import numbers, whole_numbers
from studies.gaze.recording import Clock, Numbers, Recording, Samples, click_frame, fixation_frame, onsets
from studies.gaze.settings import GazeError, ReadingSettings

LEFT_BUTTON_DOWN = 1
TICKS_PER_SECOND = 10_000_000
FIELDS = {
    "time": Field(["TIME"], numbers),
    "tick": Field(["TIMETICK", "TIME_TICK"], whole_numbers),
    "medium": Field(["MEDIA_ID"], whole_numbers),
    "index": Field(["FPOGID"], whole_numbers),
    "start": Field(["FPOGS"], numbers),
    "duration": Field(["FPOGD"], numbers),
    "fixation_x": Field(["FPOGX"], numbers),
    "fixation_y": Field(["FPOGY"], numbers),
    "is_fixation": Field(["FPOGV"], numbers),
    "x": Field(["BPOGX"], numbers),
    "y": Field(["BPOGY"], numbers),
    "valid": Field(["BPOGV"], numbers),
    "mouse_x": Field(["CX"], numbers),
    "mouse_y": Field(["CY"], numbers),
    "button": Field(["CS"], numbers),
}
REMEDY = "Export the recording again with all its fields."


def _gazepoint(columns: Columns, settings: ReadingSettings) -> Recording:
    columns.require("time", remedy=REMEDY)
    clock, zero = _zero(columns, settings)
    time = zero + 1000 * _seconds(columns)
    fixations = _own_fixations(columns, time)
    if fixations.empty:
        columns.require("x", "y", remedy=REMEDY)
    samples = None
    # A file of fixations keeps one sample of each, which says nothing of how much gaze was lost.
    if "x" in columns and columns.rows > 2 * len(fixations):
        samples = Samples.of_rows(time, np.where(columns["valid"] == 0, np.nan, columns["x"]), columns["y"])
    # A file of fixations also misses the moments when a button went down.
    is_down = (columns["button"] == LEFT_BUTTON_DOWN) & (samples is not None)
    clicks = click_frame(time, columns["mouse_x"], columns["mouse_y"], onsets(is_down))
    return Recording(
        "Gazepoint", clock, zero, np.nanmax(time), fixations, clicks, samples, not fixations.empty, in_fractions=True
    )


def _zero(columns: Columns, settings: ReadingSettings) -> tuple[Clock, float]:
    """The wall clock is in a header: TIME(2022/09/19 13:34:49.156)."""
    stated = re.search(r"\((.+)\)", columns.header("time"))
    if not stated:
        return "elapsed", 0.0
    header = InputTable(columns.head.file, [1], {"TIME": [stated[1].replace(",", ".")]})
    [seconds] = parse_times(header, "TIME", date_order=settings.date_order, zone=settings.zone).seconds
    if seconds is None:
        raise GazeError(f"{columns.head.file}: the header {columns.header('time')!r} holds no date and time.")
    return "local", 1000 * seconds


def _seconds(columns: Columns) -> Numbers:
    """TIME starts again with each medium, and the ticks do not."""
    time, ticks = columns["time"], columns["tick"]
    distinct_ticks = len(np.unique(ticks[np.isfinite(ticks)]))
    distinct_moments = len(np.unique(np.column_stack([ticks, time]), axis=0))
    if distinct_ticks == distinct_moments:  # so no tick is missing or rounded
        stated = re.search(r"f=([1-9]\d*)", columns.header("tick"))
        frequency = int(stated[1]) if stated else TICKS_PER_SECOND
        first = np.argmin(ticks)
        seconds: Numbers = time[first] + (ticks - ticks[first]) / frequency
        return seconds
    if (np.diff(time) < 0).any():
        raise GazeError(
            f"{columns.head.file}: TIME starts again, and TIMETICK is missing or was rounded by a spreadsheet. "
            "Import the tracker's own file."
        )
    return time


def _own_fixations(columns: Columns, time: Numbers) -> pd.DataFrame:
    """A fixation's last row has its whole duration."""
    keys = pd.DataFrame({"medium": columns["medium"], "index": columns["index"], "start": columns["start"]})
    keys = keys[columns["is_fixation"] == 1] if "is_fixation" in columns else keys
    identity = ["medium", "index"] if "index" in columns else ["medium", "start"]
    in_order = keys.iloc[np.argsort(time[keys.index], kind="stable")]
    rows = in_order.drop_duplicates(identity, keep="last").index.to_numpy()
    duration = 1000 * columns["duration"][rows]
    so_far = 1000 * (columns["time"] - columns["start"])[rows] if "start" in columns else duration
    return fixation_frame(time[rows] - so_far, duration, columns["fixation_x"][rows], columns["fixation_y"][rows])


GAZEPOINT = TrackerFormat(
    ["FPOGX", "BPOGX"], lambda _: FIELDS, _gazepoint, {"time": r"TIME ?\(.*", "tick": r"TIMETICK ?\(.*"}
)
