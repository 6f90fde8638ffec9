"""The data exports of Tobii Pro Lab and Tobii Studio 3."""

import re
from datetime import UTC

import numpy as np
import pandas as pd

from studies.gaze.columns import QUICKEST_SAMPLE_MS, Columns, Field, TrackerFormat
from studies.gaze.parsers import matching, whole_numbers
from studies.gaze.recording import Clock, Flags, Numbers, Recording, Samples, click_frame, fixation_frame, typical_step
from studies.gaze.settings import ReadingSettings

REMEDY = "Export the recording again with all its columns."
SCROLLED_PIXELS = 20  # a fixation's point and the mean of its samples are otherwise closer than this
MOUSE_ROW_WITHIN_MS = 50
POINT, MEAN = ["fixation_x", "fixation_y"], ["x", "y"]


def _timed(name: str) -> list[str]:
    return [name, *(f"{name} [{unit}]" for unit in ("ms", "μs", "us"))]


def _pixels(name: str) -> list[str]:
    return [f"{name} [DACS px]", f"{name} [px]", name]


PRO_LAB_FIELDS = {
    "time": Field(_timed("Recording timestamp"), whole_numbers),
    "x": Field(_pixels("Gaze point X"), whole_numbers),
    "y": Field(_pixels("Gaze point Y"), whole_numbers),
    "is_sample": Field(["Sensor"], matching("eye ?tracker")),
    "is_event": Field(["Event"], matching(".+")),
    "is_press": Field(["Event value"], matching(r"down, ?left")),
    "mouse_x": Field(_pixels("Mouse position X"), whole_numbers),
    "mouse_y": Field(_pixels("Mouse position Y"), whole_numbers),
    "is_fixation": Field(["Eye movement type"], matching("fixation")),
    "index": Field(["Eye movement type index"], whole_numbers),
    "duration": Field([*_timed("Eye movement event duration"), *_timed("Gaze event duration")], whole_numbers),
    "fixation_x": Field(_pixels("Fixation point X"), whole_numbers),
    "fixation_y": Field(_pixels("Fixation point Y"), whole_numbers),
    "utc_date": Field(["Recording date UTC"]),
    "utc_start": Field(["Recording start time UTC"]),
    "date": Field(["Recording date"]),
    "start": Field(["Recording start time"]),
    "width": Field(_pixels("Recording resolution width")),
    "height": Field(_pixels("Recording resolution height")),
    "whose": Field(["Recording name", "Participant name"]),
}
STUDIO_FIELDS = {
    "time": Field(["RecordingTimestamp"], whole_numbers),
    "x": Field(["GazePointX (ADCSpx)"], whole_numbers),
    "y": Field(["GazePointY (ADCSpx)"], whole_numbers),
    "is_sample": Field(["GazePointIndex", "ValidityLeft", "EyeTrackerTimestamp"], matching(".+")),
    "is_event": Field(["MouseEvent"], matching(".+")),
    "mouse_x": Field(["MouseEventX (ADCSpx)"], whole_numbers),
    "mouse_y": Field(["MouseEventY (ADCSpx)"], whole_numbers),
    "is_fixation": Field(["GazeEventType"], matching("fixation")),
    "index": Field(["FixationIndex"], whole_numbers),
    "duration": Field(["GazeEventDuration"], whole_numbers),
    "fixation_x": Field(["FixationPointX (MCSpx)"], whole_numbers),
    "fixation_y": Field(["FixationPointY (MCSpx)"], whole_numbers),
    "media_x": Field(["MediaPosX (ADCSpx)"], whole_numbers),
    "media_y": Field(["MediaPosY (ADCSpx)"], whole_numbers),
    "date": Field(["RecordingDate"]),
    "local_time": Field(["LocalTimeStamp"]),
    "resolution": Field(["RecordingResolution"]),
    "whose": Field(["RecordingName", "ParticipantName"]),
}


def _pro_lab(columns: Columns, settings: ReadingSettings) -> Recording:
    columns.require("time", remedy=REMEDY)
    clock: Clock = "elapsed"
    zero = 0.0
    if "utc_date" in columns and "utc_start" in columns:
        clock, zero = "absolute", columns.moment("utc_date", "utc_start", UTC, settings)
    elif "date" in columns and "start" in columns:
        clock, zero = "local", columns.moment("date", "start", settings.zone, settings)
    time = zero + columns.in_milliseconds("time", QUICKEST_SAMPLE_MS)
    found = _labelled(columns, time, columns["is_fixation"] == 1)
    if len(found) and "duration" in columns:
        # A duration that names no unit is in milliseconds, even beside timestamps in microseconds.
        duration = columns.in_milliseconds("duration", 10, typical=float(found["duration"].median()))
        found["duration"] = duration[found["row"]]
    resolution = _resolution(f"{columns.fact('width')} x {columns.fact('height')}")
    clicks = click_frame(time, *_pointer(columns, time), columns["is_press"] == 1)
    return _recording("Tobii Pro Lab", clock, columns, time, _fixations(found), clicks, resolution)


def _studio(columns: Columns, settings: ReadingSettings) -> Recording:
    columns.require("time", remedy=REMEDY)
    clock: Clock = "elapsed"
    time = columns["time"]
    if "date" in columns and "local_time" in columns:
        clock, time = "local", time - time[0] + columns.moment("date", "local_time", settings.zone, settings)
    is_fixation = columns["is_fixation"] == 1 if "is_fixation" in columns else np.isfinite(columns["index"])
    found = _labelled(columns, time, is_fixation)
    if settings.on_screen:
        found[POINT] = _on_screen(found)
    clicks = click_frame(time, columns["mouse_x"], columns["mouse_y"], columns["is_event"] == 1)
    resolution = _resolution(columns.fact("resolution"))
    return _recording("Tobii Studio", clock, columns, time, _fixations(found), clicks, resolution)


def _on_screen(found: pd.DataFrame) -> Numbers:
    """Studio's points, moved from the stimulus to the screen. NaN where the page was scrolled by an unknown amount."""
    points = found[POINT].to_numpy() + found[["media_x", "media_y"]].fillna(0).to_numpy()
    is_scrolled = (np.abs(points - found[MEAN].to_numpy()) > SCROLLED_PIXELS).any(axis=1)
    return np.where(is_scrolled[:, None], np.nan, points)


def _is_sample(columns: Columns) -> Flags:
    """The rows of events and of the mouse repeat the labels of the samples around them."""
    is_sample: Flags = columns["is_sample"] == 1
    return is_sample if is_sample.any() else (columns["is_event"] != 1) & np.isnan(columns["mouse_x"])


def _labelled(columns: Columns, time: Numbers, is_fixation: Flags) -> pd.DataFrame:
    """A row for each of Tobii's own fixations, with the mean of its samples as x and y."""
    is_sample = _is_sample(columns)
    rows = np.flatnonzero(is_fixation & is_sample)
    # Without Tobii's numbers, a fixation is its samples in a row.
    runs = np.cumsum(np.diff(is_fixation[is_sample], prepend=False))[is_fixation[is_sample]]
    keys = columns["index"][rows] if "index" in columns else runs

    def of_each(values: Numbers, how: str) -> "pd.Series[float]":
        """A column at a time, since a frame of a million rows would double the memory that an import takes."""
        return pd.Series(values[rows]).groupby(keys).agg(how)

    firsts = ("duration", *POINT, "media_x", "media_y")
    found = {name: of_each(columns[name], "first") for name in firsts}
    found |= {name: of_each(columns[name], "mean") for name in MEAN}
    found["time"] = of_each(time, "min")
    if "duration" not in columns:
        found["duration"] = of_each(time, "max") - found["time"] + typical_step(time[is_sample])
    return pd.DataFrame(found | {"row": pd.Series(rows).groupby(keys).first()})


def _fixations(found: pd.DataFrame) -> pd.DataFrame:
    """At Tobii's own point, or else at the mean of the samples."""
    points = np.where(found[POINT].isna(), found[MEAN], found[POINT])
    return fixation_frame(found["time"].to_numpy(), found["duration"].to_numpy(), points[:, 0], points[:, 1])


def _pointer(columns: Columns, time: Numbers) -> tuple[Numbers, Numbers]:
    """At every row. Pro Lab writes a press and the pointer's place in rows of their own."""
    known = np.flatnonzero(np.isfinite(columns["mouse_x"]))
    if not len(known):
        return columns["mouse_x"], columns["mouse_y"]
    known = known[np.argsort(time[known], kind="stable")]
    latest = known[np.maximum(np.searchsorted(time[known], time + 1, side="right") - 1, 0)]
    is_known = time[latest] <= time + MOUSE_ROW_WITHIN_MS
    return np.where(is_known, columns["mouse_x"][latest], np.nan), columns["mouse_y"][latest]


def _resolution(text: str) -> tuple[float, float] | None:
    size = re.fullmatch(r"([1-9]\d+) ?x ?([1-9]\d+)", text)
    return (float(size[1]), float(size[2])) if size else None


def _recording(
    tracker: str,
    clock: Clock,
    columns: Columns,
    time: Numbers,
    fixations: pd.DataFrame,
    clicks: pd.DataFrame,
    resolution: tuple[float, float] | None,
) -> Recording:
    if fixations.empty:
        columns.require("x", "y", remedy=REMEDY)
    rows = _is_sample(columns)
    samples = Samples.of_rows(time[rows], columns["x"][rows], columns["y"][rows])
    gaze = samples if "x" in columns else None
    span = np.nanmin(time), np.nanmax(time)
    return Recording(tracker, clock, *span, fixations, clicks, gaze, not fixations.empty, resolution=resolution)


PRO_LAB = TrackerFormat(PRO_LAB_FIELDS["time"].headers, lambda _: PRO_LAB_FIELDS, _pro_lab)
STUDIO = TrackerFormat(
    ["LocalTimeStamp", "GazePointX (ADCSpx)", "FixationPointX (MCSpx)", "StudioVersionRec"],
    lambda _: STUDIO_FIELDS,
    _studio,
)
