"""A tracker's recording, in one shape for every format. Times are milliseconds since 1970, or since its start."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from studies.gaze.settings import GazeError

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Clock = Literal["absolute", "local", "elapsed"]  # local times rest on a time zone that the file does not state
RESTART_MS = 1000  # a step back in time that is more than a row out of order


@dataclass(frozen=True)
class Samples:
    """In order of time. The position is NaN where the tracker had lost the eyes."""

    time: Numbers
    x: Numbers
    y: Numbers

    @classmethod
    def of_rows(cls, time: Numbers, x: Numbers, y: Numbers) -> Self:
        """Rows may be repeated, and in any order. But long runs of them over the same time are several recordings."""
        order = np.argsort(time, kind="stable")
        has_moved = np.diff(np.nan_to_num(x[order]), prepend=np.inf) != 0
        is_later = np.diff(time[order], prepend=-np.inf) > 0
        order = order[has_moved | is_later]
        restarts_before = np.cumsum(np.diff(time, prepend=-np.inf) < -RESTART_MS)
        # Runs of rows that cover the same time interleave once they are sorted.
        interleavings = np.count_nonzero(np.diff(restarts_before[order]))
        if interleavings > 10 * restarts_before.max(initial=0):
            raise GazeError(
                "The file's time starts again, so it seems to hold several recordings. Export one file for each, "
                "with its rows in order of time."
            )
        return cls(time[order], x[order], y[order])

    @property
    def interval(self) -> float:
        return typical_step(self.time)

    def tracked_ms(self, starts: Numbers, ends: Numbers) -> Numbers:
        """For how long in each span the eyes were found. Rows that the file leaves out count as lost."""
        steps = np.diff(self.time)
        lasting = np.where(steps > 2.5 * self.interval, self.interval, steps)
        has_position = np.isfinite(self.x + self.y)
        so_far = np.concatenate([[0], np.cumsum(lasting * has_position[:-1])])
        tracked: Numbers = np.interp(ends, self.time, so_far) - np.interp(starts, self.time, so_far)
        return tracked


@dataclass(frozen=True)
class Recording:
    tracker: str
    clock: Clock
    start: float
    end: float
    fixations: pd.DataFrame  # start, duration_ms, x, y
    clicks: pd.DataFrame  # time, x, y of each press of the left button; the position can be NaN
    samples: Samples | None  # None in a file of fixations
    has_own_fixations: bool
    in_fractions: bool = False  # of the screen; otherwise positions are in pixels
    resolution: tuple[float, float] | None = None
    notes: list[str] = field(default_factory=list)

    def shifted(self, milliseconds: float) -> Self:
        return replace(
            self,
            start=self.start + milliseconds,
            end=self.end + milliseconds,
            fixations=self.fixations.assign(start=self.fixations["start"] + milliseconds),
            clicks=self.clicks.assign(time=self.clicks["time"] + milliseconds),
            samples=self.samples and replace(self.samples, time=self.samples.time + milliseconds),
        )


def fixation_frame(start: Numbers, duration: Numbers, x: Numbers, y: Numbers) -> pd.DataFrame:
    frame = pd.DataFrame({"start": start, "duration_ms": duration, "x": x, "y": y}, dtype=float)
    return frame.dropna().sort_values("start", kind="stable", ignore_index=True)


def click_frame(time: Numbers, x: Numbers, y: Numbers, is_press: Flags) -> pd.DataFrame:
    return pd.DataFrame({"time": time[is_press], "x": x[is_press], "y": y[is_press]}, dtype=float)


def onsets(is_on: Flags) -> Flags:
    """The first row of each run."""
    return is_on & np.diff(is_on, prepend=False)


def typical_step(times: Numbers) -> float:
    """NaN if there are not two different times."""
    steps = np.diff(np.sort(times))
    steps = steps[steps > 0]
    return float(np.median(steps)) if len(steps) else np.nan
