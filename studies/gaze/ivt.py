"""Finding fixations in raw samples by a velocity threshold (I-VT), with the defaults of Tobii's fixation filter."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.gaze.recording import Numbers, Samples, fixation_frame
from studies.gaze.settings import ReadingSettings

THRESHOLD_DEGREES_PER_SECOND = 30
VELOCITY_WINDOW_MS = 20
MERGE_WITHIN_MS, MERGE_WITHIN_DEGREES = 75, 0.5
SHORTEST_MS = 60


@dataclass
class _Run:
    """Slow samples in a row, or several such rows that were merged."""

    start: float
    end: float
    count: int
    centre: Numbers


def units_per_degree(settings: ReadingSettings, resolution: tuple[float, float] | None, in_fractions: bool) -> Numbers:
    """Across and down, at the screen's centre."""
    width, height = resolution or settings.resolution
    pixels = settings.distance_cm * math.tan(math.radians(1)) * width / settings.screen_width_cm
    return np.array([pixels / width, pixels / height] if in_fractions else [pixels, pixels])


def find_fixations(samples: Samples, per_degree: Numbers) -> pd.DataFrame:
    time, interval = samples.time, samples.interval
    degrees = _without_spikes(np.column_stack([samples.x, samples.y]) / per_degree)
    is_slow = _velocity(time, degrees, interval) < THRESHOLD_DEGREES_PER_SECOND
    edges = np.flatnonzero(np.diff(is_slow, prepend=False, append=False))
    runs: list[_Run] = []
    for first, after in edges.reshape(-1, 2).tolist():
        run = _Run(time[first], time[after - 1] + interval, after - first, degrees[first:after].mean(axis=0))
        if runs and _belong_together(last := runs[-1], run):
            last.centre = (last.centre * last.count + run.centre * run.count) / (last.count + run.count)
            last.end, last.count = run.end, last.count + run.count
        else:
            runs.append(run)
    kept = [run for run in runs if run.end - run.start >= SHORTEST_MS]
    x, y = (np.array([run.centre for run in kept]).reshape(-1, 2) * per_degree).T
    return fixation_frame(np.array([run.start for run in kept]), np.array([run.end - run.start for run in kept]), x, y)


def _without_spikes(points: Numbers) -> Numbers:
    """A moving median of three. Beside a gap, a sample stays as it is."""
    medians = points.copy()
    before, after = points[:-2], points[2:]
    # The median of three is the middle value, clipped to the range of its neighbours.
    medians[1:-1] = np.clip(points[1:-1], np.minimum(before, after), np.maximum(before, after))
    return np.where(np.isnan(medians), points, medians)


def _velocity(time: Numbers, degrees: Numbers, interval: float) -> Numbers:
    """Degrees a second over a window around each sample. NaN where the window reaches a lost or missing sample."""
    steps = max(1, round(VELOCITY_WINDOW_MS / interval))
    ahead, behind = steps // 2, steps - steps // 2
    velocity = np.full(len(time), np.nan)
    if len(time) > steps:
        elapsed = time[steps:] - time[:-steps]
        elapsed[(elapsed <= 0) | (elapsed > (steps + 1.5) * interval)] = np.nan
        distance = np.linalg.norm(degrees[steps:] - degrees[:-steps], axis=1)
        velocity[behind : len(time) - ahead] = 1000 * distance / elapsed
    return np.where(np.isnan(degrees.sum(axis=1)), np.nan, velocity)


def _belong_together(earlier: _Run, later: _Run) -> bool:
    is_soon = later.start - earlier.end < MERGE_WITHIN_MS
    return is_soon and math.dist(earlier.centre, later.centre) < MERGE_WITHIN_DEGREES
